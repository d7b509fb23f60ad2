#include <algorithm>
#include <bit>
#include <utility>

#include "harness/backends/cpu/cpu_backend.hpp"
#include "harness/base/parallel.hpp"
#include "harness/data/random.hpp"
#include "harness/data/samples.hpp"
#include "harness/sweep/examiner.hpp"
#include "harness/sweep/figures.hpp"
#include "harness/sweep/method.hpp"

namespace glparity::sweeps {

using numeric::Number;

namespace {

constexpr std::uint64_t part_size = 1U << 16;
/// What one thread examines at a time.
constexpr std::size_t share_size = 1U << 12;
/// Each round looks around the worst points so far, at a sixteenth of the distance of the round before.
constexpr int search_rounds = 6;
constexpr std::size_t search_centres = 8;
constexpr std::size_t search_size = 1024;

struct Find {
  double ulp;
  Point point;

  friend auto operator<=>(const Find&, const Find&) = default;
};

/// What is known of one contestant on one part.
struct Record {
  model::SweepFigures figures;
  std::vector<Find> worst;

  void add(const Record& other) {
    add_figures(figures, other.figures);
    worst.insert(worst.end(), other.worst.begin(), other.worst.end());
    keep_worst();
  }

  void keep_worst() {
    std::ranges::sort(worst, std::greater());
    worst.erase(std::unique(worst.begin(), worst.end()), worst.end());
    worst.resize(std::min(worst.size(), search_centres));
  }
};

class Sampled final : public Method {
 public:
  explicit Sampled(const Question& question) : question_(question) {
    for (const Axis& axis : question.axes) {
      const auto [first, last] = ranks_.emplace_back(axis.ranks());
      data::SampleDomain domain{axis.type, axis.precision};
      if (axis.range) domain.bounds = {axis.value(axis.pattern_of_rank(first)), axis.value(axis.pattern_of_rank(last))};
      combinations_ *= std::max<std::size_t>(samplers_.emplace_back(domain).specials().size(), 1);
    }
  }

  [[nodiscard]] std::size_t part_count() const override {
    return (question_.sweep.samples + part_size - 1) / part_size;
  }
  [[nodiscard]] bool has_reference() const override { return true; }

  void run(std::span<const Contestant> contestants, std::span<const Subject> subjects,
           std::span<const std::size_t> parts, const Collect& collect) override {
    for (const std::size_t part : parts) {
      std::vector<Point> points(std::min(part_size, question_.sweep.samples - (part * part_size)));
      for (std::size_t i = 0; i < points.size(); ++i) points[i] = sample((part * part_size) + i);
      std::vector<Record> records = examine(contestants, subjects, points);
      std::vector<model::SweepFigures> figures;
      for (std::size_t i = 0; i < records.size(); ++i) {
        for (int round = 0; round < search_rounds && !records[i].worst.empty(); ++round) {
          const std::vector<Point> near = around(records[i].worst, round, part);
          records[i].add(examine(contestants.subspan(i, 1), subjects.subspan(i, 1), near).front());
        }
        figures.push_back(std::move(records[i].figures));
      }
      collect(part, figures);
    }
  }

 private:
  /// Of every four samples, two lie in a cell of their own of a grid over all values, so that every combination of
  /// exponents is met. One is of the kinds that function cases draw, and one combines special values.
  [[nodiscard]] Point sample(std::uint64_t index) const {
    const int cell_bits = std::max<int>(static_cast<int>(std::bit_width(question_.sweep.samples)) - 2, 0);
    const int bits_per_axis = cell_bits / static_cast<int>(question_.axes.size());
    // A prime step reaches every combination once, and in a short sweep a spread of them.
    std::uint64_t combination = index / 4 * 1'000'003 % combinations_;
    Point point{};
    for (std::size_t i = 0; i < question_.axes.size(); ++i) {
      const std::uint64_t random = data::random_bits(data::random_bits(question_.sweep.seed, i), index);
      const data::Sampler& sampler = samplers_[i];
      if (index % 2 == 0 || sampler.specials().empty()) {
        const std::uint64_t cell = (index / 2 >> (i * bits_per_axis)) & ((std::uint64_t{1} << bits_per_axis) - 1);
        const long double share = std::ldexp(cell + (random * 0x1p-64L), -bits_per_axis);
        const std::uint64_t span = ranks_[i].second - ranks_[i].first;
        point.at(i) = at_rank(i, ranks_[i].first + std::min(span, static_cast<std::uint64_t>(share * (span + 1.0L))));
      } else if (index % 4 == 1 && index / 4 < combinations_) {
        point.at(i) = sampler.specials()[combination % sampler.specials().size()].bits;
        combination /= sampler.specials().size();
      } else {
        point.at(i) = sampler.draw(index / 4, random).bits;
      }
    }
    return point;
  }

  [[nodiscard]] std::uint64_t at_rank(std::size_t input, std::uint64_t rank) const {
    const Axis& axis = question_.axes[input];
    return axis.value(axis.pattern_of_rank(rank)).bits;
  }

  [[nodiscard]] std::vector<Point> around(const std::vector<Find>& centres, int round, std::size_t part) const {
    std::vector<Point> points(search_size);
    const std::uint64_t seed = data::random_bits(data::random_bits(~question_.sweep.seed, part), round);
    for (std::size_t n = 0; n < points.size(); ++n) {
      for (std::size_t i = 0; i < question_.axes.size(); ++i) {
        const Axis& axis = question_.axes[i];
        const std::uint64_t rank = axis.rank_of({axis.type, centres[n % centres.size()].point.at(i)});
        const std::uint64_t reach = std::uint64_t{1} << std::max(axis.bits() - 10 - (4 * round), 2);
        const Number low = Number::of(rank - std::min(reach, rank - ranks_[i].first));
        const Number high = Number::of(rank + std::min(reach, ranks_[i].second - rank));
        points[n].at(i) =
            at_rank(i, data::uniform_number(data::random_bits(seed, (n * max_inputs) + i), low, high).bits);
      }
    }
    return points;
  }

  /// Runs the points on every contestant, and computes each reference once.
  [[nodiscard]] std::vector<Record> examine(std::span<const Contestant> contestants, std::span<const Subject> subjects,
                                            std::span<const Point> points) const {
    std::vector<std::vector<Number>> results;
    results.reserve(subjects.size());
    for (std::size_t i = 0; i < subjects.size(); ++i)
      results.push_back(subjects[i].run(*contestants[i].backend, points));
    std::vector<Record> records(subjects.size());
    std::vector<std::vector<Record>> shares((points.size() + share_size - 1) / share_size);
    base::for_each_index(shares.size(), 0, [&](std::size_t i) {
      shares[i] =
          examine_share(subjects, results, points.first(std::min((i + 1) * share_size, points.size())), i * share_size);
    });
    for (const std::vector<Record>& share : shares) {
      for (std::size_t i = 0; i < records.size(); ++i) records[i].add(share[i]);
    }
    return records;
  }

  [[nodiscard]] std::vector<Record> examine_share(std::span<const Subject> subjects,
                                                  const std::vector<std::vector<Number>>& results,
                                                  std::span<const Point> points, std::size_t first) const {
    exact::ExactFunction exact = question_.exact;
    std::vector<Examiner> examiners;
    for (const Subject& subject : subjects) examiners.emplace_back(question_, subject, exact);
    std::vector<Record> records(subjects.size());
    std::vector<Exact> exacts;
    for (std::size_t n = first; n < points.size(); ++n) {
      const std::span<const Exact> reference = examiners.front().exact_at(points[n]);
      exacts.assign(reference.begin(), reference.end());
      for (std::size_t i = 0; i < examiners.size(); ++i) {
        ++examiners[i].tally.counts.inputs;
        for (std::uint32_t c = 0; c < exacts.size(); ++c) {
          const Observation seen = examiners[i].observe(points[n], c, results[i][(n * exacts.size()) + c], exacts[c]);
          if (examiners[i].examine(seen)) records[i].worst.push_back({seen.ulp, seen.point});
        }
      }
    }
    for (std::size_t i = 0; i < records.size(); ++i) {
      records[i].figures = examiners[i].finish();
      records[i].keep_worst();
    }
    return records;
  }

  const Question& question_;
  std::vector<std::pair<std::uint64_t, std::uint64_t>> ranks_;
  std::vector<data::Sampler> samplers_;
  std::uint64_t combinations_ = 1;  ///< of special values
};

}  // namespace

std::unique_ptr<Method> sampled(const Question& question) { return std::make_unique<Sampled>(question); }

}  // namespace glparity::sweeps
