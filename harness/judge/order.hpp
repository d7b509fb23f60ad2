#pragma once

#include <vector>

#include "harness/judge/check_judge.hpp"

// The ranges and `cpu` each follow one order of the invocations, and a driver may take any other. So these wrap
// `judge_check` for the values that depend on order.

namespace glparity::judge {

/// For a failure at values that depend on order, although every schedule passes.
model::Circumstance untried_order();

/// A check of the case. Every schedule has to meet it, and the backend's failure at such a value is nobody's fault.
CheckFacts judge_in_any_order(const Hearing& hearing, const model::Check& check);

/// The scalars of a buffer that no check has `covered`. Those that depend on order stay unjudged.
CheckFacts judge_unchecked(const Hearing& hearing, const model::View& buffer, std::vector<bool> covered);

/// After a pass: drops `order-dependent`, unless the case has no checks or leaves an output that varies without one.
void narrow_order_warning(const model::Plan& plan, const findings::OrderFacts& order,
                          std::vector<analysis::Finding>& findings);

}  // namespace glparity::judge
