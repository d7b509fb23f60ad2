#include "harness/front/glsl/prune.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <span>

#include "harness/base/files.hpp"
#include "harness/front/glsl/front_end_text.hpp"
#include "harness/front/glsl/tokens.hpp"

namespace glparity::glsl {
namespace {

/// A function or a declaration at global scope.
struct Item {
  std::span<const Token> tokens;
  std::string_view function;  ///< its name if it defines one
  bool is_stage_variable = false;
  bool kept = false;
};

/// The item with which `tokens` start.
Item first_item(std::span<const Token> tokens) {
  Item item{tokens};
  std::string_view called;
  int depth = 0;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const Token& token = tokens[i];
    if (depth == 0 && i > 0) {
      if (token == "(") called = tokens[i - 1].text;
      if (token == "{" && tokens[i - 1] == ")") item.function = called;
    }
    const bool names_stage = token == "in" || token == "out" || token == "varying" || token == "attribute";
    if (depth == 0 && names_stage && i + 1 < tokens.size() && tokens[i + 1] != ";") item.is_stage_variable = true;
    if (token == "(" || token == "{") ++depth;
    if (token == ")" || token == "}") --depth;
    if (depth == 0 && (token == ";" || (token == "}" && !item.function.empty()))) {
      item.tokens = tokens.first(i + 1);
      break;
    }
  }
  return item;
}

/// By name, so a call keeps every overload. The `main` of a library is never called.
void keep_reached(std::vector<Item>& items) {
  std::multimap<std::string_view, Item*> unreached;
  std::vector<Item*> pending;
  for (Item& item : items) {
    if (&item == &items.back() || (item.function.empty() && !item.is_stage_variable)) {
      pending.push_back(&item);
    } else if (!item.function.empty() && item.function != "main") {
      unreached.emplace(item.function, &item);
    }
  }
  while (!pending.empty()) {
    Item& item = *pending.back();
    pending.pop_back();
    item.kept = true;
    const bool is_prototype = item.function.empty() && std::ranges::count(item.tokens, "=", &Token::text) == 0;
    for (const Token& token : is_prototype ? std::span<const Token>() : item.tokens) {
      const auto [first, last] = unreached.equal_range(token.text);
      for (auto callee = first; callee != last; ++callee) pending.push_back(callee->second);
      unreached.erase(first, last);
    }
  }
}

std::vector<std::string_view> without_directives(std::string_view text) {
  std::vector<std::string_view> lines = base::split_lines(text);
  bool continued = false;
  for (std::string_view& line : lines) {
    const bool is_directive = continued || !directive_of(line).empty();
    continued = is_directive && line.ends_with('\\');
    if (is_directive) line = {};
  }
  return lines;
}

std::string joined(const std::vector<std::string_view>& lines) {
  std::string text;
  for (const std::string_view line : lines) text.append(line) += '\n';
  return text;
}

}  // namespace

void prune(shader::PreparedSource& source, const shader::Target& target) {
  // Preprocessed text has plain functions whatever the macros do, and is line for line with the unit.
  const std::string preprocessed = joined(without_directives(front_end_text(source, target).units.front()));
  const std::vector<Token> tokens = tokenize(preprocessed);
  std::vector<Item> items;
  for (std::span<const Token> rest = tokens; !rest.empty(); rest = rest.subspan(items.back().tokens.size())) {
    items.push_back(first_item(rest));
  }
  keep_reached(items);

  std::vector<std::string_view> lines = base::split_lines(source.units.front());
  const std::vector<std::string_view> code = without_directives(source.units.front());
  const std::vector<std::string_view> expanded = base::split_lines(preprocessed);
  std::set<std::size_t> emptied;
  for (const Item& item : items) {
    for (int line = item.tokens.front().line; !item.kept && line <= item.tokens.back().line; ++line) {
      emptied.insert(line - 1);
    }
  }
  // A line that also holds something reached gets that back, in its expanded form.
  std::map<std::size_t, std::string> remains;
  for (const Item& item : items) {
    const char* const start = item.tokens.front().text.begin();
    const char* const end = item.tokens.back().text.end();
    for (const std::size_t line : std::set<std::size_t>{item.tokens.front().line - 1U, item.tokens.back().line - 1U}) {
      if (!item.kept || !emptied.contains(line)) continue;
      remains[line].append(std::max(start, expanded[line].begin()), std::min(end, expanded[line].end())) += ' ';
    }
  }
  for (const std::size_t line : emptied) {
    if (line < code.size() && !code[line].empty()) lines[line] = remains[line];
  }
  source.units.front() = joined(lines);
}

}  // namespace glparity::glsl
