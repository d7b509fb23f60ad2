#include "tools/validate/driver_bugs.hpp"

#include <re2/re2.h>

namespace glparity::validate {

std::optional<std::size_t> known_driver_bug(const runtime::BackendInfo& backend, const std::string& report) {
  for (std::size_t i = 0; i < driver_bugs.size(); ++i) {
    const DriverBug& bug = driver_bugs[i];
    if (RE2::PartialMatch(backend.driver, bug.driver) && RE2::PartialMatch(report, bug.symptom)) return i;
  }
  return std::nullopt;
}

}  // namespace glparity::validate
