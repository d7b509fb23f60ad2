#include "harness/explore/search.hpp"

#include <algorithm>
#include <map>

#include "harness/base/errors.hpp"
#include "harness/explore/climb.hpp"
#include "harness/explore/mutator.hpp"

namespace glparity::explore {
namespace {

/// More findings than this mostly have one cause.
constexpr std::size_t max_findings = 20;
constexpr std::size_t max_kept_scalars = std::size_t{32} << 20;
/// For the first climb to a goal; each further one gets as many more.
constexpr std::size_t climb_runs = 40;

class Search {
 public:
  Search(InputSpace& space, const Examiner& examiner, std::uint64_t seed,
         const std::function<bool(const Harvest&)>& is_over)
      : space_(space),
        examiner_(examiner),
        is_over_(is_over),
        dice_(seed),
        probe_(!space.subject().uniforms.empty() || !space.subject().lengths.empty()),
        mutator_(space, probe_.constants(), dice_),
        reached_(examiner.first().reached()) {
    std::size_t scalars = 1;
    for (const std::vector<double>& values : space.first().values) scalars += values.size();
    room_ = std::max<std::size_t>(max_kept_scalars / scalars / 2, 2);
  }

  Harvest run() && {
    note(space_.first(), examiner_.first());
    harvest_.runs = 1;
    corpus_.push_back({space_.first(), probe_.run(space_.first().job(), examiner_.cpu(), std::nullopt).reached});
    is_new(corpus_.front().reached);
    if (space_.first().values.empty() && space_.subject().lengths.empty()) return std::move(harvest_);
    while (!is_over_(harvest_)) {
      const std::uint64_t before = harvest_.runs;
      if (const std::optional<Goal> goal = next_goal()) approach(*goal);
      // A mutation is also examined, which takes longer.
      for (std::uint64_t i = 4 + ((harvest_.runs - before) / 2); i > 0; --i)
        observe(mutator_.mutated(dice_.pick(corpus_).input), std::nullopt);
    }
    return std::move(harvest_);
  }

 private:
  struct Entry {
    Input input;
    std::vector<bool> reached;  ///< by goal
  };

  bool is_new(const std::vector<bool>& reached) {
    goals_.resize(std::max(goals_.size(), reached.size()));
    attempts_.resize(goals_.size());
    bool any = false;
    for (Goal goal = 0; goal < reached.size(); ++goal) {
      any = any || (reached[goal] && !goals_[goal]);
      if (reached[goal]) goals_[goal] = true;
    }
    return any;
  }

  /// Of those whose condition has been computed, the one with the fewest attempts.
  [[nodiscard]] std::optional<Goal> next_goal() const {
    std::optional<Goal> next;
    for (Goal goal = 0; goal < goals_.size(); ++goal) {
      if (goals_[goal] || !goals_[goal ^ 1]) continue;
      if (!next ||
          std::pair(attempts_[goal], !probe_.steers(goal)) < std::pair(attempts_[*next], !probe_.steers(*next)))
        next = goal;
    }
    return next;
  }

  void approach(Goal goal) {
    std::vector<const Input*> starts;
    for (const Entry& entry : corpus_) {
      if (goal < entry.reached.size() && entry.reached[goal ^ 1]) starts.push_back(&entry.input);
    }
    // Most conditions inside builtins and most indices cannot turn, so they wait longer for their next attempt.
    const std::size_t attempt = attempts_[goal];
    attempts_[goal] += probe_.steers(goal) ? 1 : 3;
    if (starts.empty()) return;
    const auto nearest = nearest_.find(goal);
    Input start = nearest != nearest_.end() && dice_.one_in(2) ? nearest->second
                  : attempt == 0                               ? *starts.front()
                                                               : *dice_.pick(starts);
    const auto observer = [this](const Input& input, const Aim& aim) { return observe(input, aim); };
    Input end = climb(std::move(start), goal, climb_runs * (attempt + 1), observer, dice_);
    if (nearest_.size() >= room_) nearest_.clear();
    nearest_.insert_or_assign(goal, std::move(end));
  }

  std::optional<Observation> observe(const Input& input, const std::optional<Aim>& aim) {
    if (is_over_(harvest_)) return std::nullopt;
    ++harvest_.runs;
    const runtime::Job job = input.job();
    std::optional<Observation> seen;
    try {
      seen = probe_.run(job, examiner_.cpu(), aim);
    } catch (const LimitExceeded&) {  // NOLINT(bugprone-empty-catch): counted below
    } catch (const Unsupported&) {    // NOLINT(bugprone-empty-catch): likewise
    }
    bool is_worth_keeping = seen && is_new(seen->reached);
    if (seen && aim && !is_worth_keeping) return seen;
    const std::optional<Examination> examined = seen ? examiner_.examine(input.layout->plan, job) : std::nullopt;
    if (!examined) {
      ++harvest_.abandoned;
      return seen;
    }
    is_worth_keeping |= note(input, *examined);
    if (is_worth_keeping)
      (corpus_.size() < room_ ? corpus_.emplace_back() : corpus_[1 + dice_.below(room_ - 1)]) = {input, seen->reached};
    return seen;
  }

  /// Gives whether the input reaches new lines.
  bool note(const Input& input, const Examination& examined) {
    merge(harvest_.coverage, examined.coverage, analysis::Counts::largest);
    std::set<Reach> lines;
    std::ranges::set_difference(examined.reached(), reached_, std::inserter(lines, lines.end()));
    bool is_harmless = true;
    for (const analysis::Finding& finding : examined.failures) {
      is_harmless = is_harmless && examiner_.first().find(finding) != nullptr;
      if (found_.find(finding) != nullptr || found_.failures.size() == max_findings) continue;
      found_.failures.push_back(finding);
      harvest_.discoveries.push_back({input, finding});
    }
    if (lines.empty() || !is_harmless) return false;
    reached_.insert(lines.begin(), lines.end());
    harvest_.discoveries.push_back({input, std::nullopt, std::move(lines)});
    return true;
  }

  InputSpace& space_;
  const Examiner& examiner_;
  const std::function<bool(const Harvest&)>& is_over_;
  Dice dice_;
  Probe probe_;
  Mutator mutator_;
  std::size_t room_ = 2;  ///< for so many inputs in the corpus, and among the nearest

  Harvest harvest_;
  Examination found_;
  std::set<Reach> reached_;  ///< by inputs that raise no finding of their own
  std::vector<Entry> corpus_;
  std::vector<bool> goals_;  ///< those reached
  std::vector<std::size_t> attempts_;
  std::map<Goal, Input> nearest_;
};

}  // namespace

Harvest search(InputSpace& space, const Examiner& examiner, std::uint64_t seed,
               const std::function<bool(const Harvest&)>& is_over) {
  return Search(space, examiner, seed, is_over).run();
}

}  // namespace glparity::explore
