#include "harness/shrink/source_cuts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <functional>
#include <ranges>
#include <utility>

#include "harness/base/files.hpp"
#include "harness/front/glsl/tokens.hpp"

namespace glparity::shrink {

using glsl::Token;

namespace {

class Cutter {
 public:
  explicit Cutter(std::string_view source)
      : source_(source), tokens_(glsl::tokenize(source)), partners_(tokens_.size()) {
    std::vector<std::size_t> open;
    for (std::size_t i = 0; i < tokens_.size(); ++i) {
      partners_[i] = i;
      if (is_one_of(i, "([{")) open.push_back(i);
      if (!is_one_of(i, ")]}") || open.empty()) continue;
      partners_[open.back()] = i;
      open.pop_back();
    }
  }

  std::vector<Cut> cuts(Grain grain) && {
    if (grain == Grain::statements) cut_block(0, tokens_.size());
    for (std::size_t i = tokens_.size(); i-- > 0;) {
      if (grain == Grain::variables) cut_variable(i);
      if (grain == Grain::operands) cut_operands(i);
    }
    if (grain != Grain::variables) std::ranges::stable_sort(cuts_, std::greater<>(), removed_bytes);
    return std::move(cuts_);
  }

 private:
  static std::size_t removed_bytes(const Cut& cut) {
    std::size_t bytes = 0;
    for (const Cut::Part& part : cut.parts) bytes += part.end - part.first;
    return bytes;
  }

  [[nodiscard]] std::string_view at(std::size_t i) const { return i < tokens_.size() ? tokens_[i].text : ""; }
  [[nodiscard]] bool is_word(std::size_t i) const { return i < tokens_.size() && tokens_[i].kind == Token::Kind::word; }
  [[nodiscard]] bool is_mark(std::size_t i) const {
    return i < tokens_.size() && tokens_[i].kind == Token::Kind::punctuation;
  }
  [[nodiscard]] bool is_one_of(std::size_t i, std::string_view marks) const {
    return is_mark(i) && marks.find(at(i)) != std::string_view::npos;
  }
  /// The token after this one, or after the brackets that it opens.
  [[nodiscard]] std::size_t after(std::size_t i) const {
    return i < tokens_.size() ? partners_[i] + 1 : tokens_.size();
  }

  [[nodiscard]] std::size_t find(std::size_t i, std::string_view stops) const {
    while (i < tokens_.size() && !is_one_of(i, stops) && !is_one_of(i, ")]}")) i = after(i);
    return i;
  }

  [[nodiscard]] Cut::Part part(std::size_t first, std::size_t end, std::string text = "") const {
    const auto start = static_cast<std::size_t>(at(first).data() - source_.data());
    return {start, first == end ? start : static_cast<std::size_t>(at(end - 1).end() - source_.begin()),
            std::move(text)};
  }

  void remove(std::size_t first, std::size_t end) {
    if (first < end && end <= tokens_.size()) cuts_.push_back({{part(first, end)}});
  }

  /// Of the tokens from `first` to `end`, only the inner ones stay.
  void keep_only(std::size_t first, std::size_t inner, std::size_t inner_end, std::size_t end) {
    if (inner >= inner_end || end > tokens_.size() || inner_end > end) return;
    Cut& cut = cuts_.emplace_back(Cut{{part(first, inner)}});
    if (inner_end < end) cut.parts.push_back(part(inner_end, end));
  }

  void cut_block(std::size_t first, std::size_t end) {
    std::vector<std::size_t> starts{first};
    while (starts.back() < end) starts.push_back(std::clamp(cut_statement(starts.back()), starts.back() + 1, end));
    // From the end, as a declaration can go only after its uses.
    const std::size_t count = starts.size() - 1;
    for (std::size_t run = std::bit_floor(count); run > 0; run /= 2) {
      for (std::size_t last = count; last > 0; last -= std::min(last, run))
        remove(starts[last - std::min(last, run)], starts[last]);
    }
  }

  /// Gives the end of the statement, declaration, label or directive that starts at `first`.
  std::size_t cut_statement(std::size_t first) {
    std::size_t end = first;
    if (at(first) == "#") {
      while (end < tokens_.size() && tokens_[end].line == tokens_[first].line) ++end;
      return end;
    }
    if (at(first) == "case" || at(first) == "default") return find(first, ":") + 1;
    if (at(first) == "do") {
      const std::size_t body_end = cut_statement(first + 1);
      end = find(body_end, ";") + 1;
      keep_only(first, first + 1, body_end, end);
      return end;
    }
    if (at(first) == "if" || at(first) == "for" || at(first) == "while" || at(first) == "switch")
      return cut_construct(first);
    end = find(first, ";{");
    if (at(end) != "{") return end + 1;
    cut_block(end + 1, partners_[end]);
    if (end == first) keep_only(first, first + 1, partners_[first], after(first));
    // A block or a function ends with its brace, and a structure with a semicolon.
    return end == first || at(end - 1) == ")" ? after(end) : find(end, ";") + 1;
  }

  std::size_t cut_construct(std::size_t first) {
    const std::size_t body = after(first + 1);
    const std::size_t body_end = cut_statement(body);
    const std::size_t end = at(first) == "if" && at(body_end) == "else" ? cut_statement(body_end + 1) : body_end;
    keep_only(first, body, body_end, end);
    keep_only(first, body_end + 1, end, end);
    remove(body_end, end);
    return end;
  }

  /// `TYPE NAME = VALUE;` that starts at `type`.
  void cut_variable(std::size_t type) {
    if (!is_word(type) || !is_word(type + 1) || at(type + 2) != "=") return;
    const std::size_t end = find(type, ",;");
    if (at(end) != ";" || end <= type + 3) return;
    std::size_t first = type;
    while (is_word(first - 1)) --first;
    std::vector<std::size_t> uses;
    for (std::size_t i = end; i < tokens_.size(); ++i) {
      if (at(i) == at(type + 1) && at(i - 1) != ".") uses.push_back(i);
    }
    const auto replace_uses = [&](const std::string& text) {
      Cut& cut = cuts_.emplace_back(Cut{{part(first, end + 1)}});
      for (const std::size_t use : uses) cut.parts.push_back(part(use, use + 1, text));
    };
    const Cut::Part value = part(type + 3, end);
    const std::string_view initializer = source_.substr(value.first, value.end - value.first);
    replace_uses(fmt::format("{}(1)", at(type)));
    if (end == type + 4) {
      replace_uses(std::string(initializer));
    } else if (uses.size() == 1) {
      replace_uses(fmt::format("({})", initializer));
    }
  }

  /// The end of a name, a number, a call or a bracket, with its indices and members.
  [[nodiscard]] std::size_t operand_end(std::size_t i) const {
    if (is_mark(i) && at(i) != "(") return i;
    for (i = after(i); is_one_of(i, "([.");) i = at(i) == "." ? i + 2 : after(i);
    return i;
  }

  [[nodiscard]] std::size_t operator_end(std::size_t i) const {
    const std::size_t first = i;
    while (is_one_of(i, "+-*/%&|^<>") || (is_one_of(i, "=!") && (i > first || at(i + 1) == "="))) ++i;
    return i;
  }

  void cut_operands(std::size_t first) {
    const std::size_t end = operand_end(first);
    if (end == first || end > tokens_.size() || at(first - 1) == "." ||
        (at(first) == "(" && is_word(first - 1) && at(first - 1) != "return"))
      return;
    if (const std::size_t right = operator_end(end); right > end) {
      remove(first, right);
      remove(end, operand_end(right));
    }
    const std::size_t open = at(first) == "(" ? first : first + 1;
    if (at(open) != "(" || partners_[open] == open) return;
    for (std::size_t argument = open + 1; argument < partners_[open]; argument = find(argument, ",") + 1)
      keep_only(first, argument, find(argument, ","), after(open));
  }

  std::string_view source_;
  std::vector<Token> tokens_;
  std::vector<std::size_t> partners_;  ///< by token: the bracket that closes it, or else itself
  std::vector<Cut> cuts_;
};

}  // namespace

std::string Cut::of(std::string_view source) const {
  std::string whole(source);
  for (const auto& part : std::views::reverse(parts)) whole.replace(part.first, part.end - part.first, part.text);
  std::string text;
  for (const std::string_view line : base::split_lines(whole)) {
    if (const std::size_t last = line.find_last_not_of(" \t"); last != std::string_view::npos)
      text.append(line.substr(0, last + 1)) += '\n';
  }
  return text;
}

std::vector<Cut> cuts_of(std::string_view source, Grain grain) { return Cutter(source).cuts(grain); }

}  // namespace glparity::shrink
