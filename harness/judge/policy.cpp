#include "harness/judge/policy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "harness/base/errors.hpp"
#include "harness/base/suggest.hpp"

namespace glparity::judge {

using analysis::FindingKind;

namespace {

/// Removes and returns what follows the first `separator`.
std::string_view split_off(std::string_view& text, std::size_t separator) {
  if (separator == std::string_view::npos) return {};
  const std::string_view rest = text.substr(separator + 1);
  text = text.substr(0, separator);
  return rest;
}

bool ends_with(const std::filesystem::path& path, const std::filesystem::path& tail) {
  const std::string whole = std::filesystem::absolute(path).lexically_normal().string();
  const std::string end = tail.lexically_normal().string();
  return whole == end || whole.ends_with("/" + end.substr(end.starts_with("../") ? end.rfind("../") + 3 : 0));
}

}  // namespace

FindingPolicy::Rule FindingPolicy::parse(const std::string& text, std::string_view source) {
  std::string_view kind = text;
  std::string_view file = split_off(kind, kind.find('@'));
  const std::string_view builtin = split_off(kind, kind.find(':'));
  const std::string_view line = split_off(file, file.rfind(':'));

  const std::optional<FindingKind> found = analysis::find_finding_kind(kind);
  if (!found)
    throw InputError(
        source, 0,
        fmt::format("there is no finding `{}`; {}", kind, base::suggest(kind, analysis::finding_kind_names())));
  Rule rule{*found, std::string(builtin), file};
  const bool has_number = std::from_chars(line.begin(), line.end(), rule.line).ptr == line.end() && rule.line > 0;
  if ((!line.empty() && !has_number) || text.ends_with(':') || text.ends_with('@')) {
    throw InputError(source, 0, fmt::format("`{}` must have the form KIND, KIND:BUILTIN or KIND@FILE:LINE", text));
  }
  return rule;
}

bool FindingPolicy::Rule::covers(const analysis::Finding& finding) const {
  return kind == finding.kind && (builtin.empty() || builtin == finding.builtin) &&
         (file.empty() || (!finding.file.empty() && ends_with(finding.file, file))) &&
         (line == 0 || line == finding.line);
}

FindingPolicy& FindingPolicy::add(std::span<const std::string> rules, std::string_view source, bool allows) {
  for (const std::string& text : rules) rules_.emplace_back(parse(text, source)).allows = allows;
  return *this;
}

FindingPolicy& FindingPolicy::append(const FindingPolicy& later) {
  rules_.insert(rules_.end(), later.rules_.begin(), later.rules_.end());
  looks = looks && later.looks;
  only_warns = only_warns || later.only_warns;
  return *this;
}

const FindingPolicy::Rule* FindingPolicy::rule_for(const analysis::Finding& finding) const {
  const Rule* best = nullptr;
  for (const Rule& rule : rules_) {
    if (rule.covers(finding) && (best == nullptr || rule.specificity() >= best->specificity())) best = &rule;
  }
  return best;
}

bool FindingPolicy::allows(const analysis::Finding& finding) const {
  const Rule* const rule = rule_for(finding);
  return rule != nullptr && rule->allows;
}

void FindingPolicy::apply(std::span<analysis::Finding> findings) const {
  for (analysis::Finding& finding : findings) {
    const Rule* const rule = rule_for(finding);
    finding.warning = rule != nullptr ? rule->allows : finding.warning || only_warns;
  }
}

}  // namespace glparity::judge
