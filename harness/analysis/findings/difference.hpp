#pragma once

#include <cstddef>
#include <map>
#include <string>

#include "harness/analysis/findings/order_marks.hpp"
#include "harness/runtime/job.hpp"

namespace glparity::findings {

/// By more than sums in another order do; the allowed ranges cover that rounding.
bool differ(numeric::Number a, numeric::Number b);

/// By memory that two runs of a job leave different by more than rounding: "`o[3]` is 7 instead of 1" for the first
/// such scalar that is not `ignored`.
std::map<std::size_t, std::string> differences(const runtime::Job& usual, const runtime::Job& other,
                                               const exec::CpuOptions& options, const OrderMarks& ignored = {});

/// Whether two runs of a job leave the same bits.
bool same_results(const runtime::Job& a, const runtime::Job& b);

}  // namespace glparity::findings
