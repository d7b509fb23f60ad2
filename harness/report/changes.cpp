#include "harness/report/changes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "harness/report/text.hpp"

namespace glparity::report {

using model::Result;
using model::Status;

namespace {

/// Below this relative change, a figure has not moved.
constexpr double noise = 0.01;

/// How well two results' devices agree: llvmpipe names its LLVM in parentheses, and that changes with updates.
int likeness(const Result& a, const Result& b) {
  const auto family = [](const Result& result) { return result.device.substr(0, result.device.find(" (")); };
  return (family(a) == family(b) ? 1 : 0) + (a.device == b.device ? 1 : 0) + (a.driver == b.driver ? 1 : 0);
}

std::string label(const Result& result) {
  return result.device.empty() ? result.name() : fmt::format("{} on {}", result.name(), result.device);
}

std::string outcome(const Result& result) {
  std::string text(name_of(result.status));
  if (result.cause) text += fmt::format(" ({})", name_of(*result.cause));
  if (result.status != Status::pass) text += ": " + result.message.substr(0, result.message.find('\n'));
  return text;
}

std::optional<double> error_of(const Result& result) { return result.sweep ? result.sweep->max_ulp : result.error_ulp; }

void compare_passes(const Result& old, const Result& now, Changes& changes) {
  if (static_cast<double>(now.judged) < static_cast<double>(old.judged) * (1 - noise)) {
    changes.lost_coverage.push_back(fmt::format("{}: {} values judged, was {}", label(now), now.judged, old.judged));
  }
  if (error_of(old) && error_of(now) > *error_of(old) * (1 + noise)) {
    changes.worse_accuracy.push_back(
        fmt::format("{}: up to {:.6g} ULP, was {:.6g}", label(now), *error_of(now), *error_of(old)));
  }
}

void compare(const Result* old, const Result& now, Changes& changes) {
  const std::string line =
      fmt::format("{}: was {}, now {}", label(now), old != nullptr ? name_of(old->status) : "absent", outcome(now));
  if (now.went_wrong()) {
    const bool known = old != nullptr && old->status == now.status && old->cause == now.cause;
    if (!known) changes.new_failures.push_back(line);
  } else if (old == nullptr || old->status == Status::skip) {
    return;
  } else if (now.status == Status::skip) {
    changes.lost_coverage.push_back(line);
  } else if (old->went_wrong()) {
    changes.fixes.push_back(line);
  } else {
    compare_passes(*old, now, changes);
  }
}

}  // namespace

Changes find_changes(const Report& old, const Report& now) {
  std::map<std::string, std::vector<const Result*>> unpaired;
  for (const Result& result : old.results) unpaired[result.name()].push_back(&result);
  std::vector<const Result*> partners(now.results.size());
  for (int least = 3; least >= 0; --least) {
    for (std::size_t i = 0; i < partners.size(); ++i) {
      if (partners[i] != nullptr) continue;
      std::vector<const Result*>& candidates = unpaired[now.results[i].name()];
      const auto alike = [&](const Result* candidate) { return likeness(*candidate, now.results[i]) >= least; };
      if (const auto found = std::ranges::find_if(candidates, alike); found != candidates.end()) {
        partners[i] = *found;
        candidates.erase(found);
      }
    }
  }
  Changes changes;
  for (std::size_t i = 0; i < partners.size(); ++i) compare(partners[i], now.results[i], changes);
  for (const auto& entry : unpaired) {
    for (const Result* const gone : entry.second) {
      if (gone->status == Status::skip) continue;
      changes.lost_coverage.push_back(fmt::format("{}: was {}, now absent", label(*gone), name_of(gone->status)));
    }
  }
  return changes;
}

std::string Changes::text() const {
  std::string out;
  const auto add = [&](std::string_view title, const std::vector<std::string>& lines) {
    if (!lines.empty()) out += fmt::format("{} ({}):\n", title, lines.size());
    for (const std::string& line : lines) out += fmt::format("  {}\n", line);
  };
  add("new failures", new_failures);
  add("fixes", fixes);
  add("lost coverage", lost_coverage);
  add("worse accuracy, still passing", worse_accuracy);
  return out.empty() ? "no changes\n" : printable(out);
}

}  // namespace glparity::report
