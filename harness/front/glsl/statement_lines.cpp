#include "harness/front/glsl/statement_lines.hpp"

#include "harness/front/glsl/outline.hpp"

namespace glparity::glsl {
namespace {

bool ends_statement(const Outline& outline, std::size_t i) {
  const std::string_view token = outline.at(i);
  const std::string_view keyword = token == ")" ? outline.at(outline.partner(i) - 1) : token;
  return token == ";" || token == "{" || token == "}" || keyword == "else" ||
         (token == ")" && (keyword == "if" || keyword == "for" || keyword == "while"));
}

bool is_comparison_sign(const Outline& outline, std::size_t i) {
  if (outline.at(i) != "=") return false;
  const std::string_view before = outline.at(i - 1);
  const bool orders = (before == "<" || before == ">") && outline.at(i - 2) != before;
  return orders || before == "=" || before == "!" || outline.at(i + 1) == "=";
}

}  // namespace

StatementLines::StatementLines(std::string_view code) {
  const Outline outline(code);
  const std::vector<Token>& tokens = outline.tokens();
  for (std::size_t first = 0, last = 0; first < tokens.size(); first = ++last) {
    while (last + 1 < tokens.size() && !ends_statement(outline, last)) ++last;
    if (tokens[first].line == tokens[last].line) continue;
    for (std::size_t i = first; i <= last; ++i) {
      lines_[tokens[i].line].spellings.emplace(is_comparison_sign(outline, i) ? "==" : tokens[i].text);
      if (tokens[i].line != tokens[first].line) lines_[tokens[i].line].continues = true;
    }
  }
}

int StatementLines::line_of(std::string_view spelling, int line) const {
  const auto here = lines_.find(line);
  if (here == lines_.end() || spelling.empty()) return line;
  // Operators are split into their characters.
  const Token wanted = tokenize(spelling).front();
  const auto has_it = [&](auto entry) {
    return entry->second.spellings.contains(spelling == "==" ? spelling : wanted.text);
  };
  for (auto before = here;; --before) {
    if (has_it(before)) return before->first;
    if (!before->second.continues) break;
  }
  for (auto after = std::next(here); after != lines_.end() && after->second.continues; ++after) {
    if (has_it(after)) return after->first;
  }
  return line;
}

}  // namespace glparity::glsl
