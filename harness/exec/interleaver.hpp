#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <optional>

#include "harness/exec/domain.hpp"

namespace glparity::exec {

/// A wait that ended only because it was given what no driver promises.
struct Stall {
  enum class For : std::uint8_t {
    unstarted_group,
    other_subgroup,  ///< of its own group, which comes later in the code
  };

  For waits_for;
  std::uint32_t site;  ///< of the loop
  std::uint64_t invocation;
};

struct Waiting {
  bool happened = false;       ///< some invocation polled in vain
  std::optional<Stall> stall;  ///< the first
};

/// Each call gives another domain, which must last until the run has ended.
using DomainMaker = std::function<PausableDomain&()>;

/// Runs a dispatch on one thread, in the order of its schedule. It makes a domain for each
/// batch that is under way at one time.
///
/// Invocations that wait are set aside while the others run, so a wait for any group that has started ends. When all
/// wait, subgroups are let out of step, and after that more groups are started.
///
/// Throws LimitExceeded if that does not help, or a loop passes the budget; and Unsupported if it would take a domain
/// that can let subgroups out of step.
Waiting run_interleaved(const CpuDispatch& dispatch, const DomainMaker& make_domain);

/// The same, on domains that are made from `dispatch` and `arguments`, and left in `domains`.
template <class AnyDomain, class... Arguments>
Waiting run_interleaved(const CpuDispatch& dispatch, std::deque<AnyDomain>& domains, Arguments&... arguments) {
  return run_interleaved(dispatch, [&]() -> PausableDomain& { return domains.emplace_back(dispatch, arguments...); });
}

}  // namespace glparity::exec
