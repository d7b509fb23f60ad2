#include "harness/run/snapshots.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "harness/base/errors.hpp"
#include "harness/base/files.hpp"
#include "harness/data/view_arrays.hpp"
#include "harness/judge/rounding.hpp"
#include "harness/judge/sameness.hpp"
#include "harness/report/output_file.hpp"

namespace glparity::run {

using judge::Facts;
using judge::Symptom;
using numeric::Number;
using numeric::Scalar;

namespace {

constexpr std::size_t max_snapshot_bytes = runtime::max_memory_bytes + 65536;

bool is_there(const std::filesystem::path& file) {
  std::error_code ignored;
  return std::filesystem::exists(file, ignored);
}

/// The files of one check: NAME.npy for each array, and NAME.spread with the radius of each value's rounding.
class Snapshot {
 public:
  Snapshot(const model::Plan& plan, const model::Check& check, judge::Analysis& analysis,
           const SnapshotOptions& options)
      : plan_(plan),
        check_(check),
        analysis_(analysis),
        options_(options),
        scalars_(check.view),
        arrays_(data::arrays_of(check.view)),
        result_(analysis.repeatable_result()->memories[check.view.memory]->read()),
        spread_file_(check.snapshot.value() / (data::file_stem_of(check.view) + ".spread")) {}

  void update(Facts& facts) const {
    const auto is_current = [this](const data::ViewArray& array) {
      return is_there(file_of(array)) && base::read_file(file_of(array), max_snapshot_bytes) == array.to_npy(result_);
    };
    if (std::ranges::all_of(arrays_, is_current)) return;
    report::write_file(spread_file_, spread_npy());
    for (const data::ViewArray& array : arrays_) {
      report::write_file(file_of(array), array.to_npy(result_));
      facts.result.advice.push_back(
          fmt::format("wrote {}; look it over, and commit its folder", file_of(array).string()));
    }
  }

  void compare(Facts& facts) const {
    std::vector<std::byte> bytes(result_.begin(), result_.end());
    for (const data::ViewArray& array : arrays_) {
      if (const std::optional<std::string> misfit = load(array, bytes)) {
        facts.complain(Symptom::outdated, *misfit, {"to record what cpu gives now, " + options_.how_to_update});
        return;
      }
    }
    const judge::Earlier earlier{
        .name = "its snapshot", .bytes = bytes, .radii = [this] { return recorded_radii(); }, .holds_accuracy = true};
    judge::Sameness sameness = judge::compare_versions(plan_, check_, analysis_, earlier, Symptom::outdated);
    for (judge::Complaint& complaint : sameness.complaints) {
      complaint.text = "on cpu, " + complaint.text;
      complaint.advice.insert(complaint.advice.end(), sameness.result.advice.begin(), sameness.result.advice.end());
      complaint.advice.push_back("if the change is meant, " + options_.how_to_update);
      facts.complaints.push_back(std::move(complaint));
    }
    std::ranges::move(sameness.result.advice, std::back_inserter(facts.result.advice));
    if (sameness.complaints.empty() && sameness.result.unjudged > 0) {
      facts.result.advice.push_back(
          fmt::format("{} values of `{}` differ from its snapshot where rounding is too wide to tell",
                      sameness.result.unjudged, check_.view.name));
    }
  }

 private:
  [[nodiscard]] std::filesystem::path file_of(const data::ViewArray& array) const {
    return spread_file_.parent_path() / (array.name + ".npy");
  }

  [[nodiscard]] data::NpyArray read(const std::filesystem::path& file) const {
    try {
      return {base::read_file(file, max_snapshot_bytes), file.string()};
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}. It is part of a snapshot: restore it, or remove it and {}", error.what(),
                                   options_.how_to_update));
    }
  }

  /// Says why not, if the file does not hold such an array.
  std::optional<std::string> load(const data::ViewArray& array, std::span<std::byte> bytes) const {
    const std::filesystem::path file = file_of(array);
    if (!is_there(file)) return fmt::format("`{}` has no snapshot: there is no {}", array.name, file.string());
    const data::NpyArray recorded = read(file);
    if (recorded.size() != array.size()) {
      return fmt::format("`{}` has {} values, but its snapshot {} has {}", array.name, array.size(), file.string(),
                         recorded.size());
    }
    if (array.size() > 0 && recorded.type() != (array.type == Scalar::boolean ? Scalar::u32 : array.type)) {
      return fmt::format("`{}` holds {}, but its snapshot {} holds {}", array.name, numeric::glsl_name(array.type),
                         file.string(), numeric::glsl_name(recorded.type()));
    }
    array.fill(bytes, recorded);
    return std::nullopt;
  }

  [[nodiscard]] std::string spread_npy() const {
    const bool has_doubles = std::ranges::count(arrays_, Scalar::f64, &data::ViewArray::type) > 0;
    const Scalar type = has_doubles ? Scalar::f64 : Scalar::f32;
    std::string bytes = data::npy_header(type, std::array{scalars_.size()});
    for (const double radius : judge::Rounding(analysis_, check_.view.memory).radii(scalars_)) {
      const Number number = Number::from_double(type, radius);
      bytes.append(reinterpret_cast<const char*>(&number.bits), numeric::size_of(type));
    }
    return bytes;
  }

  [[nodiscard]] std::vector<double> recorded_radii() const {
    if (!is_there(spread_file_)) return {};
    const data::NpyArray recorded = read(spread_file_);
    if (recorded.size() != scalars_.size()) return {};
    std::vector<double> radii(recorded.size());
    for (std::size_t i = 0; i < radii.size(); ++i) radii[i] = std::fmax(recorded.at(i).to_double(), 0);
    return radii;
  }

  const model::Plan& plan_;
  const model::Check& check_;
  judge::Analysis& analysis_;
  const SnapshotOptions& options_;
  judge::ViewScalars scalars_;
  std::vector<data::ViewArray> arrays_;
  std::span<const std::byte> result_;
  std::filesystem::path spread_file_;
};

}  // namespace

Facts check_snapshots(const model::Plan& plan, judge::Analysis& analysis, const SnapshotOptions& options) {
  Facts facts;
  if (analysis.repeatable_result() == nullptr) {
    facts.complain(analysis.hit_limit() ? Symptom::limit : Symptom::undecided,
                   "a snapshot is what cpu gives, and cpu cannot run this: " + analysis.obstacle());
    return facts;
  }
  for (const model::Check& check : plan.checks) {
    if (!check.snapshot) continue;
    const Snapshot snapshot(plan, check, analysis, options);
    options.update ? snapshot.update(facts) : snapshot.compare(facts);
  }
  return facts;
}

}  // namespace glparity::run
