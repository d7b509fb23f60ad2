#include "harness/run/allowance.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "harness/base/errors.hpp"
#include "harness/base/suggest.hpp"

namespace glparity::run {

using analysis::FindingKind;

namespace {

/// Removes and returns what follows the first `separator`.
std::string_view split_off(std::string_view& text, std::size_t separator) {
  if (separator == std::string_view::npos) return {};
  const std::string_view rest = text.substr(separator + 1);
  text = text.substr(0, separator);
  return rest;
}

std::vector<std::string> kind_names() {
  std::vector<std::string> names;
  for (int kind = 0; kind <= static_cast<int>(FindingKind::portability); ++kind) {
    names.emplace_back(analysis::name_of(static_cast<FindingKind>(kind)));
  }
  return names;
}

Allowance parse_allowance(const std::string& text, std::string_view source) {
  std::string_view kind = text;
  std::string_view file = split_off(kind, kind.find('@'));
  const std::string_view builtin = split_off(kind, kind.find(':'));
  const std::string_view line = split_off(file, file.rfind(':'));

  const std::optional<FindingKind> found = analysis::find_finding_kind(kind);
  if (!found)
    throw InputError(source, 0, fmt::format("there is no finding `{}`; {}", kind, base::suggest(kind, kind_names())));
  Allowance allowance{*found, std::string(builtin), file};
  const bool has_number =
      std::from_chars(line.begin(), line.end(), allowance.line).ptr == line.end() && allowance.line > 0;
  if ((!line.empty() && !has_number) || text.ends_with(':') || text.ends_with('@')) {
    throw InputError(source, 0, fmt::format("`{}` must have the form KIND, KIND:BUILTIN or KIND@FILE:LINE", text));
  }
  return allowance;
}

bool ends_with(const std::filesystem::path& path, const std::filesystem::path& tail) {
  const std::string whole = std::filesystem::absolute(path).lexically_normal().string();
  const std::string end = tail.lexically_normal().string();
  return whole == end || whole.ends_with("/" + end.substr(end.starts_with("../") ? end.rfind("../") + 3 : 0));
}

}  // namespace

bool Allowance::covers(const analysis::Finding& finding) const {
  return kind == finding.kind && (builtin.empty() || builtin == finding.builtin) &&
         (file.empty() || (!finding.file.empty() && ends_with(finding.file, file))) &&
         (line == 0 || line == finding.line);
}

std::vector<Allowance> parse_allowances(std::span<const std::string> texts, std::string_view source) {
  std::vector<Allowance> allowances;
  for (const std::string& text : texts) allowances.push_back(parse_allowance(text, source));
  return allowances;
}

}  // namespace glparity::run
