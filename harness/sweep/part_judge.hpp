#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "harness/sweep/curve.hpp"
#include "harness/sweep/examiner.hpp"
#include "harness/sweep/field_ranges.hpp"

namespace glparity::sweeps {

using Words = std::span<const std::uint32_t>;

/// Judges all results in a part of a grid, for several backends at once, on one thread.
///
/// Vector loops accept what is provably inside the allowed range or the tolerance. The rest goes to an Examiner.
class PartJudge {
 public:
  PartJudge(const Question& question, const Grid& grid, std::span<const Subject> subjects);

  /// What `cpu` has to compute beside the backends, if anything: a result equal to that needs no further look.
  static const Subject* yardstick(const Question& question);
  /// False if results are only compared with the yardstick's, and so have no error figures.
  static bool measures(const Question& question);

  /// Takes the results of each subject, and gives its figures. `run_yardstick` is empty if there is none, and is called
  /// at most once.
  std::vector<model::SweepFigures> judge(std::size_t part, std::span<const Words> results,
                                         std::function<Words()> run_yardstick);

 private:
  /// What is known of a subject's ranges without asking the model for each input.
  struct Shortcuts {
    std::optional<FieldRanges> fields;
    double share = 0;  ///< of a proportional call: each range holds all within this share of the exact value
    double reach = 0;  ///< beyond this argument, some grouping of its factors may overflow
  };

  /// The results of one backend on one tile.
  struct Sheet {
    Examiner& examiner;
    const Subject& subject;
    const Shortcuts& shortcuts;
    const Tile& tile;
    std::span<const float> results;
    Spread spread{};
    double ulp = 0;  ///< the least of the tile, in the subject's format
  };

  Words yardstick_words();
  const Shortcuts& shortcuts_of(std::size_t subject);
  void compare_words(Examiner& examiner, const Shortcuts& shortcuts, Run run, Words results);
  void judge_tile(Sheet sheet);
  void judge_overflow(const Sheet& sheet);
  void examine_each(const Sheet& sheet);
  void measure(const Sheet& sheet);
  void hold_to_tolerance(const Sheet& sheet);
  void hold_to_range(const Sheet& sheet);
  void hold_to_formula(const Sheet& sheet, double neighbourly);
  void hold_to_yardstick(const Sheet& sheet);
  void judge_above(const Sheet& sheet, double limit);
  [[nodiscard]] Point point_at(const Tile& tile, std::uint32_t i) const;
  /// The first argument, which must be a float.
  [[nodiscard]] double input_at(const Tile& tile, std::uint32_t i) const;
  [[nodiscard]] Observation observe(const Sheet& sheet, std::size_t i) const;
  [[nodiscard]] std::span<const float> errors(const Sheet& sheet) const { return {errors_.data(), sheet.tile.count}; }

  const Question& question_;
  const Grid& grid_;
  std::span<const Subject> subjects_;
  exact::ExactFunction exact_;
  Curve curve_;
  std::vector<Examiner> examiners_;
  std::vector<std::optional<Shortcuts>> shortcuts_;  ///< by subject, once it has been judged
  std::size_t part_ = 0;
  std::function<Words()> run_yardstick_;
  Words yardstick_;  ///< empty until it has run
  alignas(64) std::array<float, tile_size> errors_{};
};

}  // namespace glparity::sweeps
