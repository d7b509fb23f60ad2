#include "harness/report/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "harness/report/coverage_text.hpp"

namespace glparity::report {

using analysis::Finding;
using model::Result;

namespace {

/// The length of the character that `text` starts with; 0 for a control character, or one that UTF-8 or XML forbids.
std::size_t character_length(std::string_view text) {
  const auto byte = [&](std::size_t i) -> std::uint32_t { return static_cast<unsigned char>(text[i]); };
  if (byte(0) < 0x80) return (byte(0) >= 0x20 && byte(0) != 0x7f) || text[0] == '\n' || text[0] == '\t' ? 1 : 0;
  const auto length = static_cast<std::size_t>(std::countl_one(static_cast<unsigned char>(text[0])));
  if (length < 2 || length > 4 || length > text.size()) return 0;
  std::uint32_t code = byte(0) & (0x7fU >> length);
  for (std::size_t i = 1; i < length; ++i) {
    if ((byte(i) & 0xc0) != 0x80) return 0;
    code = (code << 6) | (byte(i) & 0x3f);
  }
  const std::uint32_t least = length == 2 ? 0xa0 : length == 3 ? 0x800 : 0x10000;
  const bool forbidden = (code >= 0xd800 && code < 0xe000) || code == 0xfffe || code == 0xffff || code > 0x10ffff;
  return code < least || forbidden ? 0 : length;
}

/// Adds each line of `text` with `indent` before it.
void add_lines(std::string& out, std::string_view indent, std::string_view text) {
  while (!text.empty()) {
    const std::size_t end = std::min(text.find('\n'), text.size());
    out += fmt::format("{}{}\n", indent, text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
}

std::string both_forms(numeric::Number number) {
  return number.type == numeric::Scalar::boolean ? number.decimal()
                                                 : fmt::format("{} ({})", number.decimal(), number.hex());
}

std::string mismatch_line(const model::Mismatch& mismatch) {
  // deqp-runner reads "[3] " in a GoogleTest's output as a status, so no space may follow an index.
  std::string line =
      fmt::format("{}: {}", mismatch.path, mismatch.actual ? both_forms(*mismatch.actual) : "not written");
  if (mismatch.expected) line += ", expected " + both_forms(*mismatch.expected);
  if (!mismatch.error.empty()) line += ": " + mismatch.error;
  if (!mismatch.allowed.empty()) line += "; allowed: " + mismatch.allowed;
  if (!mismatch.spread.empty()) line += "; spread: " + mismatch.spread;
  if (!mismatch.arguments.empty()) line += "; at " + mismatch.arguments;
  return line;
}

/// The value of an expression beside its range, a line for each component.
std::string component_lines(const Result& result) {
  std::string text;
  for (const model::Component& component : result.components) {
    const std::string label = component.path.empty() ? "" : component.path + ": ";
    text += fmt::format("{}{:<28}  allowed: {}{}{}\n", label, both_forms(component.value), component.allowed,
                        component.spread.empty() ? "" : "  spread: ", component.spread);
  }
  return text;
}

std::string find_line(const model::Find& find) {
  std::string line = fmt::format("found {} at {}:{} with {}", find.kind ? name_of(*find.kind) : "new code", find.file,
                                 find.line, find.inputs.empty() ? "the first inputs" : find.inputs);
  return find.saved.empty() ? line : line + "; saved as " + find.saved;
}

bool has_short_form(const Result& result) {
  return !result.went_wrong() && result.message.find('\n') == std::string::npos;
}

}  // namespace

std::string printable(std::string_view text) {
  std::string out;
  out.reserve(text.size());
  while (!text.empty()) {
    const std::size_t length = character_length(text);
    if (length == 0) {
      out += fmt::format("\\x{:02x}", static_cast<unsigned char>(text[0]));
    } else {
      out += text.substr(0, length);
    }
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return out;
}

std::string unchecked_values(std::uint64_t unjudged, std::uint64_t unwritten) {
  const std::string first = unjudged == 0 ? "" : fmt::format("{} unjudged", unjudged);
  return unwritten == 0 ? first : fmt::format("{}{}{} not written", first, first.empty() ? "" : ", ", unwritten);
}

bool counts_values(const Result& result) { return result.components.empty() && result.cause != model::Cause::kernel; }

std::string headline(const Result& result, std::string_view backends) {
  std::string text(name_of(result.status));
  std::ranges::transform(text, text.begin(), [](char c) { return static_cast<char>(std::toupper(c)); });
  text += fmt::format("  {}  {}", result.case_name, backends.empty() ? result.backend : backends);
  if (result.cause) text += fmt::format("  {}", name_of(*result.cause));
  if (result.expectation) text += fmt::format("  ({})", name_of(*result.expectation));
  if (has_short_form(result) && !result.message.empty()) text += "  " + result.message;
  const std::string sampled = result.sampled == 0 ? "" : fmt::format(", {} of them by a sample", result.sampled);
  if (const std::string rest = unchecked_values(result.unjudged, result.unwritten);
      !(sampled + rest).empty() && counts_values(result)) {
    text += fmt::format("  ({} judged{}{}{})", result.judged, sampled, rest.empty() ? "" : ", ", rest);
  }
  return printable(text);
}

std::string details(const Result& result) {
  std::string text;
  add_lines(text, "  ", component_lines(result));
  const auto repeats_message = [&](const Finding& finding) { return headline(finding) == result.message; };
  if (!has_short_form(result) && std::ranges::none_of(result.findings, repeats_message)) {
    add_lines(text, "  ", result.message);
  }
  for (const model::Mismatch& mismatch : result.mismatches) add_lines(text, "    ", mismatch_line(mismatch));
  for (const Finding& finding : result.findings) {
    add_lines(text, "  ", headline(finding));
    if (finding.line > 0 && !finding.line_text.empty())
      add_lines(text, "  ", fmt::format("{:>5} | {}", finding.line, finding.line_text));
  }
  for (const model::Find& find : result.finds) add_lines(text, "  ", find_line(find));
  for (const std::string& advice : result.advice) add_lines(text, "  ", "advice: " + advice);
  if (!result.reason.empty()) add_lines(text, "  ", "expected: " + result.reason);
  add_lines(text, "  log: ", result.log);
  add_lines(text, "  ", result.explanation);
  return printable(text);
}

std::string to_text(const Result& result) {
  std::string text = headline(result) + "\n" + details(result) + unreached_lines(result);
  if (result.went_wrong() && !result.repeat.empty()) text += "  repeat: " + printable(result.repeat) + "\n";
  return text;
}

}  // namespace glparity::report
