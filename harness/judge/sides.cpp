#include "harness/judge/sides.hpp"

#include <algorithm>

#include "harness/judge/compare.hpp"
#include "harness/judge/reach.hpp"

namespace glparity::judge {

using numeric::Number;
using ranges::Allowed;

bool Sides::stores_filling(const ViewSite& site) const {
  if (evidence == nullptr) return !is_marked(site);
  const Allowed allowed = evidence->allowed(place(site));
  if (allowed.written == Allowed::Written::no) return false;
  if (!is_marked(site)) return true;
  if (site.type == numeric::Scalar::boolean) return false;
  if (check.unordered && !numeric::is_float(site.type)) return allowed.written == Allowed::Written::yes;
  if (!allowed.anything) return allowed.admits(load(initial, site));
  // A kernel that copies unwritten words, or computes with them, does write the filling again.
  const runtime::Job* const plain = allowed.written == Allowed::Written::yes ? evidence->yardstick() : nullptr;
  return plain != nullptr && is_unchanged(plain->memories[check.view.memory]->read(), site);
}

bool Sides::is_legal(const std::optional<Number>& value, const Allowed& allowed, const ViewSite& site) const {
  const bool untouched = !value || (!is_marked(site) && *value == load(initial, site));
  if (allowed.written == Allowed::Written::no) return untouched;
  if (allowed.written == Allowed::Written::maybe && untouched) return true;
  return value && allowed.admits(*value);
}

bool Sides::is_not_finite(Number value, Number wanted, const ViewSite& site) const {
  if (known.empty() && !check.tolerance.is_set()) return false;
  const double number = wanted.to_double();
  if (samples == nullptr) return misses_finite(value, number);
  const std::uint64_t sample = sample_of(site);
  const std::optional<Number> plain = yardstick.empty() ? std::nullopt : written(yardstick, site);
  return fails_as_not_finite(value, plain, number, samples->meant[sample] && !samples->subnormal[sample]);
}

bool Sides::is_reachable(const model::KnownValue& reference, const Allowed& allowed) const {
  if (reference.defined && allowed.written == Allowed::Written::no && output) return false;
  return judge::is_reachable(reference, allowed, check.tolerance);
}

void WorstSites::add(const ViewSite& site, double score) {
  ++count_;
  if (words_.size() <= site.offset / 4) words_.resize((site.offset / 4) + 1);
  words_[site.offset / 4] = true;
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
