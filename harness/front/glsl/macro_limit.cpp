#include "harness/front/glsl/macro_limit.hpp"

#include <algorithm>
#include <deque>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "harness/front/glsl/tokens.hpp"

namespace glparity::glsl {

namespace {

using Words = std::vector<std::string_view>;

struct Macro {
  std::optional<Words> parameters;
  Words body;
  bool is_expanding = false;
};

class MacroTrial {
 public:
  /// `words` follow the `define`.
  void define(std::span<const Token> words) {
    const std::string_view name = words.front().text;
    Macro macro;
    auto next = words.begin() + 1;
    if (next != words.end() && *next == "(" && next->text.data() == name.data() + name.size()) {
      for (macro.parameters.emplace(); next != words.end() && *next++ != ")";) {
        if (next != words.end() && next->kind == Token::Kind::word) macro.parameters->push_back(next->text);
      }
    }
    std::transform(next, words.end(), std::back_inserter(macro.body), [](const Token& token) { return token.text; });
    macros_[name] = std::move(macro);
  }

  void undefine(std::string_view name) { macros_.erase(name); }

  /// False once past the limit.
  bool fits(std::span<const std::string_view> words) {
    Words out;
    expand(words, out, 0);
    return spent_ <= max_macro_tokens;
  }

 private:
  static constexpr int max_depth = 1024;

  /// Removes "(a, b)" from the front of `rest`.
  static std::vector<std::span<const std::string_view>> take_arguments(std::span<const std::string_view>& rest) {
    std::vector<std::span<const std::string_view>> arguments;
    std::size_t start = 1;
    std::size_t at = 0;
    for (int depth = 0; at < rest.size() && (at == 0 || depth > 0); ++at) {
      depth += (rest[at] == "(" ? 1 : 0) - (rest[at] == ")" ? 1 : 0);
      if (depth > 1 || (depth == 1 && rest[at] != ",")) continue;
      arguments.push_back(rest.subspan(start, at - start));
      start = at + 1;
    }
    rest = rest.subspan(at);
    return arguments;
  }

  Words substituted(const Macro& macro, std::span<const std::span<const std::string_view>> arguments, int depth) {
    std::vector<std::optional<Words>> values(arguments.size());
    Words words;
    for (const std::string_view word : macro.body) {
      const auto index =
          static_cast<std::size_t>(std::ranges::find(*macro.parameters, word) - macro.parameters->begin());
      if (index >= std::min(macro.parameters->size(), arguments.size())) {
        words.push_back(word);
        continue;
      }
      if (!values[index]) expand(arguments[index], values[index].emplace(), depth + 1);
      spent_ += values[index]->size();
      if (spent_ > max_macro_tokens) return {};
      words.insert(words.end(), values[index]->begin(), values[index]->end());
    }
    return words;
  }

  void paste(Words& words) {
    std::size_t kept = 0;
    for (std::size_t i = 0; i < words.size(); ++i) {
      if (kept == 0 || i + 2 >= words.size() || words[i] != "#" || words[i + 1] != "#") {
        words[kept++] = words[i];
        continue;
      }
      i += 2;
      words[kept - 1] = pasted_.emplace_back(std::string(words[kept - 1]).append(words[i]));
      spent_ += pasted_.back().size();
      if (spent_ > max_macro_tokens) break;
    }
    words.resize(kept);
  }

  void expand(std::span<const std::string_view> rest, Words& out, int depth) {
    if (depth > max_depth) spent_ = max_macro_tokens + 1;
    while (!rest.empty() && spent_ <= max_macro_tokens) {
      out.push_back(rest.front());
      rest = rest.subspan(1);
      // What a macro gave last may be the name of another, whose arguments follow here.
      for (std::size_t end = out.size() - 1; out.size() > end && expand_last(rest, out, depth);) {
        if (rest.empty() || rest.front() != "(") break;
      }
    }
  }

  /// Replaces the last word of `out` if it is a macro.
  bool expand_last(std::span<const std::string_view>& rest, Words& out, int depth) {
    const auto found = macros_.find(out.back());
    if (found == macros_.end() || found->second.is_expanding || spent_ > max_macro_tokens) return false;
    Macro& macro = found->second;
    if (macro.parameters && (rest.empty() || rest.front() != "(")) return false;
    const std::string_view name = out.back();
    out.pop_back();
    spent_ += macro.body.size() + 1;
    Words words = macro.parameters ? substituted(macro, take_arguments(rest), depth) : macro.body;
    paste(words);
    macro.is_expanding = true;
    expand(words, out, depth + 1);
    macro.is_expanding = false;
    const auto next = out.empty() || out.back() == name ? macros_.end() : macros_.find(out.back());
    return next != macros_.end() && next->second.parameters.has_value();
  }

  std::unordered_map<std::string_view, Macro> macros_;
  std::deque<std::string> pasted_;
  std::size_t spent_ = 0;
};

}  // namespace

int find_macro_excess(std::string_view code) {
  if (code.find("define") == std::string_view::npos) return 0;
  std::vector<Token> tokens = tokenize(code);
  MacroTrial trial;
  for (auto first = tokens.begin(); first != tokens.end();) {
    // A directive, or else the code up to the end of a statement.
    std::vector<Token> part;
    const bool is_directive = *first == "#";
    int depth = 0;
    for (int line = first->line; first != tokens.end() && (is_directive ? first->line <= line : *first != "#");) {
      const Token& token = *first++;
      if (token == "\\")
        line = token.line + 1;
      else
        part.push_back(token);
      depth += (token == "(" ? 1 : 0) - (token == ")" ? 1 : 0);
      if (!is_directive && depth <= 0 && token == ";") break;
    }
    Words words(part.size());
    std::ranges::transform(part, words.begin(), &Token::text);
    if (is_directive && part.size() > 2 && part[1] == "define") {
      trial.define(std::span(part).subspan(2));
    } else if (is_directive && part.size() > 2 && part[1] == "undef") {
      trial.undefine(part[2].text);
    } else if ((!is_directive || (part.size() > 1 && (part[1] == "if" || part[1] == "elif"))) && !trial.fits(words)) {
      return part.front().line;
    }
  }
  return 0;
}

}  // namespace glparity::glsl
