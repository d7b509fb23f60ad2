#include "harness/exec/interleaver.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "harness/base/errors.hpp"
#include "harness/exec/schedule.hpp"
#include "harness/exec/strand.hpp"

namespace glparity::exec {
namespace {

/// Strands that share a barrier are up to a turn apart, so after three each has made a whole one that was idle.
constexpr std::uint32_t idle_turns_of_a_wait = 3;
/// A loop that counts its polls is taken for a wait after this many that were alike.
constexpr std::uint32_t counted_turns_of_a_wait = 1 << 16;
/// Enough for a group to go from the end of one wait to the next.
constexpr int turns_in_a_crowd = 256;
/// The most that are under way at once. Few GPUs hold more.
constexpr std::uint64_t most_resident_groups = 2048;
constexpr std::uint64_t most_resident_invocations = 1 << 17;

/// A strand, and how long it has waited.
struct Runner {
  Strand strand;
  std::uint64_t progress = 0;       ///< that of the dispatch, when `idle_turns` began
  std::uint32_t idle_turns = 0;     ///< with nothing done by anyone
  std::uint32_t counted_turns = 0;  ///< that all read the same
  std::optional<Stall> if_it_ends;  ///< it was let out of step to end its wait
  std::uint32_t site = 0;           ///< of the loop that it last waited in
  std::uint32_t lane = 0;
};

struct Resident {
  PausableDomain* domain;
  std::vector<Runner> runners;
};

class Interleaver {
 public:
  Interleaver(const CpuDispatch& dispatch, const DomainMaker& make_domain)
      : dispatch_(dispatch), make_domain_(make_domain), schedule_(dispatch.schedule), started_(dispatch.group_count) {}

  Waiting run() {
    for (;;) {
      while (residents_.size() < schedule_.resident_groups() && has_unstarted()) start_group();
      if (residents_.empty()) return {has_waited_, stall_};
      bool any_ran = false;
      // With many groups under way, a chain of waits must end in one round, whichever way it runs.
      if (has_overflowed_) std::ranges::reverse(residents_);
      for (Resident& resident : residents_) {
        for (int turns = has_overflowed_ ? turns_in_a_crowd : 1; turns > 0 && give_turn(resident); --turns)
          any_ran = true;
      }
      retire_groups();
      if (any_ran) continue;
      // A strand may have written something on its way to a barrier, so all look once more.
      if (progress_ == rechecked_) {
        end_stall();
        ++progress_;
      } else {
        rechecked_ = ++progress_;
      }
    }
  }

 private:
  [[nodiscard]] bool has_unstarted() const { return started_count_ < dispatch_.group_count; }

  [[nodiscard]] bool is_waiting(const Runner& runner) const {
    return runner.progress == progress_ && runner.idle_turns >= idle_turns_of_a_wait;
  }

  [[nodiscard]] static Mask lanes_between(std::uint32_t first, std::uint32_t end) {
    Mask mask;
    for (std::uint32_t lane = first; lane < end; ++lane) add_lane(mask, lane);
    return mask;
  }

  static void split(Resident& resident, std::size_t runner, Chunks lanes) {
    const auto bank = static_cast<std::uint32_t>(resident.runners.size());
    resident.runners.push_back({resident.runners[runner].strand.split(lanes, bank)});
  }

  std::uint64_t take_next_group() {
    // Once one has waited for a group that had not started, the rest start in the order that real drivers prefer.
    const auto next = [this] { return has_overflowed_ ? place_ : schedule_.group_at(place_, dispatch_.group_count); };
    while (started_[next()]) ++place_;
    started_[next()] = true;
    ++started_count_;
    return next();
  }

  void start_group() {
    if (spare_domains_.empty()) spare_domains_.push_back(&make_domain_());
    Resident& resident = residents_.emplace_back(Resident{spare_domains_.back(), {}});
    spare_domains_.pop_back();
    Scheduler flow(dispatch_, *resident.domain);
    resident.domain->use_registers(0);
    flow.begin_batch(take_next_group());
    resident.runners.push_back({Strand(std::move(flow), *resident.domain, 0)});
    ++progress_;
    if (!resident.domain->has_register_banks()) return;
    // Only subgroup functions tie invocations to each other.
    const std::uint32_t unit = std::max(dispatch_.program->code.subgroup_size, 1U);
    for (const std::uint32_t cut : schedule_.cuts(dispatch_.group_lanes, unit)) {
      split(resident, resident.runners.size() - 1, lanes_between(cut, dispatch_.group_lanes));
    }
  }

  void retire_groups() {
    for (Resident& resident : residents_) {
      if (std::ranges::all_of(resident.runners, &Strand::is_done, &Runner::strand))
        spare_domains_.push_back(std::exchange(resident.domain, nullptr));
    }
    std::erase_if(residents_, [](const Resident& resident) { return resident.domain == nullptr; });
  }

  /// Lets each strand of a group run for a while. False if none could.
  bool give_turn(Resident& resident) {
    const auto count = static_cast<std::uint32_t>(resident.runners.size());
    const std::uint32_t first = schedule_.first_of(count);
    const std::uint32_t step = schedule_.order() == Schedule::Order::backwards ? count - 1 : 1;
    bool any_ran = false;
    for (std::uint32_t i = 0; i < count; ++i) {
      Runner& runner = resident.runners[(first + (i * step)) % count];
      if (runner.strand.is_done() || runner.strand.is_at_barrier() || is_waiting(runner)) continue;
      any_ran = true;
      std::uint64_t blocks = schedule_.slice();
      while (blocks-- > 0 && !runner.strand.is_done() && !runner.strand.is_at_barrier() && advance(resident, runner)) {
      }
    }
    return pass_barrier(resident) || any_ran;
  }

  /// Runs one block. False if the strand has polled in vain, and so should let others run.
  bool advance(const Resident& resident, Runner& runner) {
    const std::uint32_t block = runner.strand.flow().block();
    const std::uint32_t lane = first_lane(runner.strand.flow().lanes());
    const Strand::Step step = runner.strand.step();
    if (step == Strand::Step::inside) return true;
    if (step == Strand::Step::onward) {
      if (!stall_) stall_ = runner.if_it_ends;
      runner.counted_turns = 0;
      ++progress_;
      return true;
    }
    runner.site = resident.domain->plain().program().code.blocks[block].site;
    runner.lane = lane;
    has_waited_ = true;
    const std::uint32_t patience = stall_ ? 0 : counted_turns_of_a_wait;
    if (step == Strand::Step::counting && ++runner.counted_turns <= patience) ++progress_;
    if (std::exchange(runner.progress, progress_) != progress_) runner.idle_turns = 0;
    ++runner.idle_turns;
    if (step == Strand::Step::idle) runner.counted_turns = 0;
    return false;
  }

  /// Once all strands that have not ended are at barriers, those at the first one pass it together.
  static bool pass_barrier(Resident& resident) {
    std::optional<std::uint32_t> block;
    for (const Runner& runner : resident.runners) {
      if (runner.strand.is_done()) continue;
      if (!runner.strand.is_at_barrier()) return false;
      block = std::min(block.value_or(runner.strand.flow().block()), runner.strand.flow().block());
    }
    if (!block) return false;
    const auto is_there = [&block](const Runner& runner) { return runner.strand.flow().block() == *block; };
    Mask lanes;
    Mask room;
    for (const Runner& runner : resident.runners) {
      if (is_there(runner)) unite(lanes, runner.strand.flow().lanes(), room);
    }
    resident.domain->run_block(*block, lanes);
    for (Runner& runner : resident.runners) {
      if (is_there(runner)) runner.strand.pass_barrier();
    }
    return true;
  }

  [[nodiscard]] static Stall stall_of(const Resident& resident, const Runner& runner, Stall::For what) {
    return {what, runner.site, resident.domain->plain().batch().invocation(runner.lane)};
  }

  /// The invocations that a waiting strand holds back, in the subgroups of which none is in its loop.
  [[nodiscard]] Mask held_back(const Strand& strand) const {
    std::vector<bool> waits(dispatch_.group_lanes);
    for_each_lane(strand.flow().lanes(), [&](std::uint32_t lane) { waits[lane / dispatch_.subgroup_size] = true; });
    Mask lanes;
    for_each_lane(strand.flow().unfinished_lanes(), [&](std::uint32_t lane) {
      if (!waits[lane / dispatch_.subgroup_size]) add_lane(lanes, lane);
    });
    return lanes;
  }

  /// False if no subgroup was held back.
  bool let_out_of_step() {
    bool any = false;
    for (Resident& resident : residents_) {
      for (std::size_t i = 0; i < resident.runners.size(); ++i) {
        const Mask lanes = is_waiting(resident.runners[i]) ? held_back(resident.runners[i].strand) : Mask{};
        if (lanes.empty()) continue;
        lacked_banks_ = !resident.domain->has_register_banks();
        if (lacked_banks_) return false;
        resident.runners[i].if_it_ends = stall_of(resident, resident.runners[i], Stall::For::other_subgroup);
        split(resident, i, lanes);
        any = true;
      }
    }
    return any;
  }

  void end_stall() {
    if (let_out_of_step()) return;
    std::optional<Stall> first;
    bool any_counts = false;
    for (Resident& resident : residents_) {
      for (Runner& runner : resident.runners) {
        runner.if_it_ends.reset();
        if (!is_waiting(runner)) continue;
        if (!first) first = stall_of(resident, runner, Stall::For::unstarted_group);
        any_counts = any_counts || runner.counted_turns > 0;
      }
    }
    const std::uint64_t most = std::min(most_resident_groups, most_resident_invocations / dispatch_.group_lanes);
    if (has_unstarted() && residents_.size() < most) {
      if (!stall_) stall_ = first;
      if (!std::exchange(has_overflowed_, true)) place_ = 0;
      const std::uint64_t wanted = std::min<std::uint64_t>(2 * residents_.size(), most);
      while (residents_.size() < wanted && has_unstarted()) start_group();
    } else if (!any_counts) {
      give_up(first.value());
    }
  }

  [[noreturn]] void give_up(const Stall& stall) const {
    const std::string place = dispatch_.place_of(stall.site);
    if (lacked_banks_) throw Unsupported(place + ": subgroups wait for each other, which this analysis cannot follow");
    if (has_unstarted()) {
      throw LimitExceeded(fmt::format(
          "{}: forward-progress: {} work groups are waiting in this loop, and a GPU need not start the other {}", place,
          residents_.size(), dispatch_.group_count - started_count_));
    }
    throw LimitExceeded(place +
                        ": forward-progress: this loop waits for a write that never comes, or for an invocation of "
                        "its own subgroup, which need not run before the loop has ended");
  }

  const CpuDispatch& dispatch_;
  const DomainMaker& make_domain_;
  Schedule schedule_;
  std::vector<Resident> residents_;
  std::vector<PausableDomain*> spare_domains_;
  std::vector<bool> started_;  ///< by group
  std::uint64_t started_count_ = 0;
  std::uint64_t place_ = 0;  ///< in the order of starting; all groups before it have started
  bool has_overflowed_ = false;
  bool has_waited_ = false;
  bool lacked_banks_ = false;
  std::uint64_t progress_ = 1;   ///< grows with all that is not waiting
  std::uint64_t rechecked_ = 0;  ///< the progress at which all were last asked to look again
  std::optional<Stall> stall_;
};

}  // namespace

Waiting run_interleaved(const CpuDispatch& dispatch, const DomainMaker& make_domain) {
  if (dispatch.program->is_interleaved) return Interleaver(dispatch, make_domain).run();
  Scheduler(dispatch, make_domain()).run_all();
  return {};
}

}  // namespace glparity::exec
