#include "harness/judge/sides.hpp"

#include <algorithm>

#include "harness/judge/compare.hpp"
#include "harness/numeric/float_format.hpp"

namespace glparity::judge {

using numeric::Number;
using ranges::Allowed;

bool Sides::is_legal(const std::optional<Number>& value, const Allowed& allowed, const ViewSite& site) const {
  const bool untouched = value == written(initial, site);
  if (allowed.written == Allowed::Written::no) return untouched;
  if (allowed.written == Allowed::Written::maybe && untouched) return true;
  // A kernel that copies unwritten words, or computes with them, does write the filling again.
  if (!value) return !yardstick.empty() && !written(yardstick, site) && allowed.admits(load(initial, site));
  return allowed.admits(*value);
}

bool Sides::is_reachable(const model::KnownValue& reference, const Allowed& allowed) const {
  if (!reference.defined) return true;
  if (allowed.written == Allowed::Written::no && output) return false;
  if (allowed.anything) return true;
  const Number number = reference.number;
  const numeric::Scalar type = allowed.low.type;
  const double value = number.to_double();
  if (number.type == type ? allowed.admits(number)
                          : allowed.admits(Number::from_double(type, value)) &&
                                (numeric::is_float(type) || Number::from_double(type, value).to_double() == value)) {
    return true;
  }
  if (reference.slack > 0) {
    // Rounding the decimal to its type has moved it by up to half a gap.
    const double slack = reference.slack + (numeric::format_of(type).ulp(value) / 2);
    if (value + slack >= allowed.low.to_double() && value - slack <= allowed.high.to_double()) return true;
  }
  return meets(check.tolerance, allowed.low, number) || meets(check.tolerance, allowed.high, number);
}

void WorstSites::add(const ViewSite& site, double score) {
  ++count_;
  if (worst_.size() == capacity && score <= worst_.back().first) return;
  const auto lower = std::ranges::find_if(worst_, [score](const auto& entry) { return entry.first < score; });
  worst_.emplace(lower, score, site);
  if (worst_.size() > capacity) worst_.pop_back();
}

std::vector<ViewSite> WorstSites::sites() const {
  std::vector<ViewSite> result;
  result.reserve(worst_.size());
  for (const auto& entry : worst_) result.push_back(entry.second);
  return result;
}

}  // namespace glparity::judge
