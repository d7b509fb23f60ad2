#include "harness/front/glsl/tokens.hpp"

#include <algorithm>

namespace glparity::glsl {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_word_character(char c) { return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

Token number_at(std::string_view text, int line) {
  const bool hex = text.starts_with("0x") || text.starts_with("0X");
  bool real = false;
  std::size_t end = 0;
  for (; end < text.size(); ++end) {
    const char c = text[end];
    const bool after_exponent = !hex && end > 0 && (text[end - 1] == 'e' || text[end - 1] == 'E');
    if (c == '.' ? real : !is_word_character(c) && !(after_exponent && (c == '+' || c == '-'))) break;
    real = real || c == '.' || after_exponent;
  }
  return {real ? Token::Kind::real : Token::Kind::integer, text.substr(0, end), line};
}

/// The end of a `//` comment. A backslash continues it on the next line.
std::size_t line_comment_end(std::string_view text, std::size_t start) {
  std::size_t end = text.find('\n', start);
  while (end != std::string_view::npos && text[end - 1] == '\\') end = text.find('\n', end + 1);
  return std::min(end, text.size());
}

}  // namespace

std::vector<Token> tokenize(std::string_view text) {
  std::vector<Token> tokens;
  tokens.reserve(text.size() / 3);
  int line = 1;
  while (!text.empty()) {
    const char c = text.front();
    if (static_cast<unsigned char>(c) <= ' ') {
      if (c == '\n') ++line;
      text.remove_prefix(1);
      continue;
    }
    if (is_digit(c) || (c == '.' && text.size() > 1 && is_digit(text[1]))) {
      tokens.push_back(number_at(text, line));
    } else if (is_word_character(c)) {
      tokens.push_back({Token::Kind::word, {text.begin(), std::ranges::find_if_not(text, is_word_character)}, line});
    } else {
      tokens.push_back({Token::Kind::punctuation, text.substr(0, 1), line});
    }
    text.remove_prefix(tokens.back().text.size());
  }
  return tokens;
}

std::vector<Token> directive_of(std::string_view line) {
  const std::size_t first = line.find_first_not_of(" \t");
  if (first == std::string_view::npos || line[first] != '#') return {};
  return tokenize(line.substr(first + 1));
}

bool is_float_type(std::string_view word) {
  if (word == "float" || word == "double") return true;
  if (word.starts_with('d')) word.remove_prefix(1);
  return (word.starts_with("vec") || word.starts_with("mat")) && word.size() > 3 && word[3] >= '2' && word[3] <= '4' &&
         (word.size() == 4 || (word.size() == 6 && word[4] == 'x'));
}

std::string layout_id(const Token& token) {
  std::string id(token.text);
  for (char& c : id) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return id;
}

std::vector<Token> code_tokens(std::string_view text) {
  std::vector<Token> tokens = tokenize(text);
  int directive = 0;
  std::erase_if(tokens, [&directive](const Token& token) {
    if (token == "#") directive = token.line;
    return token.line == directive;
  });
  return tokens;
}

TokenEditor::Edit& TokenEditor::edit(const Token& token) {
  const auto start = static_cast<std::size_t>(token.text.data() - text_.data());
  return edits_.try_emplace(start, Edit{token.text.size(), std::string(token.text)}).first->second;
}

std::string TokenEditor::text() const {
  std::string result;
  std::size_t copied = 0;
  for (const auto& [start, change] : edits_) {
    result.append(text_, copied, start - copied).append(change.before).append(change.spelling).append(change.after);
    copied = start + change.size;
  }
  return result.append(text_, copied);
}

std::string strip_comments(std::string_view text) {
  std::string code;
  bool in_directive = false;
  bool in_quotes = false;      // the path of an #include may hold "//"
  std::size_t owed_lines = 0;  // a comment does not end a directive, so its line ends follow that
  for (std::size_t i = 0; i < text.size();) {
    const std::string_view two = text.substr(i, 2);
    const std::size_t close = two == "/*" ? text.find("*/", i + 2) : std::string_view::npos;
    if (two == "/*" && close == std::string_view::npos) return code.append(text.substr(i));  // the compiler reports it
    if (!in_quotes && (two == "//" || two == "/*")) {
      const std::size_t end = two == "//" ? line_comment_end(text, i) : close + 2;
      const auto lines = static_cast<std::size_t>(std::ranges::count(text.substr(i, end - i), '\n'));
      code.append(in_directive ? 0 : lines, '\n') += ' ';
      owed_lines += in_directive ? lines : 0;
      i = end;
      continue;
    }
    if (text[i] == '\n' && !code.ends_with('\\')) {
      code.append(owed_lines, '\n');
      owed_lines = 0;
      in_directive = in_quotes = false;
    }
    in_directive = in_directive || text[i] == '#';
    in_quotes = in_quotes != (in_directive && text[i] == '"');
    code += text[i++];
  }
  return code;
}

}  // namespace glparity::glsl
