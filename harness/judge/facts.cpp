#include "harness/judge/facts.hpp"

#include <algorithm>
#include <iterator>

namespace glparity::judge {

Complaint& Facts::complain(Symptom symptom, std::string text, std::vector<std::string> advice) {
  return complaints.emplace_back(Complaint{symptom, std::move(text), std::move(advice)});
}

bool Facts::has(Symptom symptom) const { return std::ranges::count(complaints, symptom, &Complaint::symptom) > 0; }

bool Facts::has(model::Circumstance::Kind kind) const {
  return std::ranges::count(circumstances, kind, &model::Circumstance::kind) > 0;
}

void Facts::add(Facts part) {
  result.judged += part.result.judged;
  result.sampled += part.result.sampled;
  result.unjudged += part.result.unjudged;
  result.unwritten += part.result.unwritten;
  result.error_ulp = std::max(result.error_ulp, part.result.error_ulp);
  std::ranges::move(part.remarks, std::back_inserter(remarks));
  std::ranges::move(part.complaints, std::back_inserter(complaints));
}

}  // namespace glparity::judge
