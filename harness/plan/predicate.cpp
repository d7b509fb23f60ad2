#include "harness/plan/predicate.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <utility>

#include "harness/data/encode.hpp"
#include "harness/data/values.hpp"
#include "harness/front/glsl/tokens.hpp"

namespace glparity::plan {

using numeric::Scalar;
using shader::Type;

namespace {

constexpr std::string_view initial_prefix = "initial_";
constexpr std::size_t max_sum_depth = 8;
/// Each sum takes a compilation, to find the type of its terms.
constexpr std::size_t max_predicate_tokens = 2000;

/// The GLSL that gives buffers their types. Structures with the same members are one type, whatever their names.
class BufferDeclarations {
 public:
  explicit BufferDeclarations(std::string& text) : text_(text) {}

  void add(const std::string& name, const Type& type) {
    const bool is_structure = type.kind == Type::Kind::structure;
    const std::string members =
        members_of(is_structure ? type.members : std::vector<shader::Member>{{name, 0, type}}, true);
    text_ +=
        fmt::format("layout(std430) readonly buffer {}_block {{ {}}} {};\n", name, members, is_structure ? name : "");
  }

 private:
  /// The array that ends a block takes its length from the memory, so that glslang never sees a large size.
  std::string members_of(const std::vector<shader::Member>& members, bool is_block) {
    std::string text;
    for (const shader::Member& member : members) {
      const bool is_open = is_block && &member == &members.back() && member.type.kind == Type::Kind::array;
      text += fmt::format("{} {}{}; ", name_of(is_open ? member.type.element() : member.type), member.name,
                          is_open ? "[]" : "");
    }
    return text;
  }

  std::string name_of(const Type& type) {
    if (type.kind == Type::Kind::array) {
      std::string name = name_of(type.element());
      return name.insert(std::min(name.find('['), name.size()), fmt::format("[{}]", type.count));
    }
    if (type.kind != Type::Kind::structure) return type.name;
    const std::string members = members_of(type.members, false);
    const auto [known, is_new] = structures_.try_emplace(members, fmt::format("glparity_type_{}", structures_.size()));
    if (is_new) text_ += fmt::format("struct {} {{ {}}};\n", known->second, members);
    return known->second;
  }

  std::string& text_;
  std::map<std::string, std::string> structures_;  ///< by their members
};

std::string finite_overloads() {
  std::string text;
  for (const Scalar scalar : {Scalar::f32, Scalar::f64}) {
    text += fmt::format("bool finite({} x) {{ return !isnan(x) && !isinf(x); }}\n", numeric::glsl_name(scalar));
    for (std::uint64_t size = 2; size <= 4; ++size) {
      text += fmt::format("bool finite({} x) {{ return !any(isnan(x)) && !any(isinf(x)); }}\n",
                          shader::vector_type(scalar, size).name);
    }
  }
  return text;
}

class Translator {
 public:
  Translator(runtime::Expression written, const std::vector<model::View>& buffers, const data::Scope& scope)
      : code_(glsl::strip_comments(written.text)),
        tokens_(glsl::tokenize(code_)),
        buffers_(buffers),
        scope_(scope),
        result_{.expression = std::move(written)},
        declarations_(result_.expression.declarations) {}

  Predicate translate() && {
    if (tokens_.empty()) fail("`holds` is empty; give a GLSL expression that is true or false");
    if (tokens_.size() > max_predicate_tokens)
      fail(fmt::format("`holds` has over {} tokens, the limit; split it into several checks", max_predicate_tokens));
    if (const std::size_t stop = end_of_argument(0); stop != tokens_.size()) {
      fail(tokens_[stop] == "," ? "a comma in `holds` would discard what stands before it; join conditions with &&"
                                : fmt::format("`holds` has a `{}` that closes nothing", tokens_[stop].text));
    }
    if (std::ranges::count(tokens_, "finite", &glsl::Token::text) > 0)
      result_.expression.declarations += finite_overloads();
    result_.expression.text = rewritten(0, tokens_.size());
    result_.expression.inputs = {{"i", shader::scalar_type(Scalar::u32)}};
    return std::move(result_);
  }

 private:
  [[noreturn]] void fail(std::string_view message) const { scope_.fail(result_.expression.line, message); }
  [[nodiscard]] std::string_view at(std::size_t i) const { return i < tokens_.size() ? tokens_[i].text : ""; }
  /// The white space before a token, as one space.
  [[nodiscard]] std::string_view gap_before(std::size_t i) const {
    return i > 0 && tokens_[i - 1].text.end() != tokens_[i].text.begin() ? " " : "";
  }

  [[nodiscard]] std::string as_written(std::size_t first, std::size_t end) const {
    std::string text;
    for (std::size_t i = first; i < end; ++i) text.append(i == first ? "" : gap_before(i)).append(at(i));
    return text;
  }

  /// The first comma or closing bracket from `i` on that is not inside brackets.
  [[nodiscard]] std::size_t end_of_argument(std::size_t i) const {
    for (int depth = 0; i < tokens_.size(); ++i) {
      if (at(i) == "(" || at(i) == "[") ++depth;
      if (at(i) == ")" || at(i) == "]" ? depth-- == 0 : at(i) == "," && depth == 0) break;
    }
    return i;
  }

  /// After the indices and members that follow the name at `i`.
  [[nodiscard]] std::size_t end_of_path(std::size_t i) const {
    for (++i; at(i) == "[" || (at(i) == "." && at(i + 2) != "(");)
      i = at(i) == "[" ? end_of_argument(i + 1) + 1 : i + 2;
    return std::min(i, tokens_.size());
  }

  /// The buffer that a word names, declared if it is new. Null if it names none.
  const model::View* operand(std::string_view word) {
    auto found = std::ranges::find(buffers_, word, &model::View::name);
    const bool initial = found == buffers_.end() && word.starts_with(initial_prefix);
    if (initial) found = std::ranges::find(buffers_, word.substr(initial_prefix.size()), &model::View::name);
    if (found == buffers_.end()) return nullptr;
    if (declared_.emplace(word).second) {
      result_.operands.push_back({*found, initial});
      declarations_.add(fmt::format("{}{}", model::Property::prefix, word), found->type);
    }
    return &*found;
  }

  /// The first array along the members that follow the buffer at `i`, and the token after its name.
  [[nodiscard]] std::pair<const Type*, std::size_t> first_array(const model::View& buffer, std::size_t i) const {
    const Type* type = &buffer.type;
    for (++i; type->kind == Type::Kind::structure && at(i) == "."; i += 2) {
      const auto member = std::ranges::find(type->members, at(i + 1), &shader::Member::name);
      if (member == type->members.end()) break;
      type = &member->type;
    }
    return {type->kind == Type::Kind::array ? type : nullptr, i};
  }

  [[nodiscard]] std::string literal(const model::Value& written, std::string_view name) const {
    const model::Value value = scope_.evaluate(written);
    if (const auto* const list = std::get_if<model::Value::List>(&value.data)) {
      if (list->size() < 2 || list->size() > 4 || std::ranges::any_of(*list, data::is_composite))
        fail(fmt::format("`holds` takes a parameter that is a number or a vector, but `{}` is neither", name));
      std::vector<std::string> parts;
      for (const model::Value& part : *list) parts.push_back(literal(part, name));
      return fmt::format("vec{}({})", parts.size(), fmt::join(parts, ", "));
    }
    Scalar type = std::holds_alternative<bool>(value.data) ? Scalar::boolean : Scalar::f32;
    if (const auto* const number = std::get_if<numeric::Number>(&value.data)) type = number->type;
    if (const auto* const whole = std::get_if<std::int64_t>(&value.data))
      type = std::in_range<std::int32_t>(*whole)    ? Scalar::i32
             : std::in_range<std::uint32_t>(*whole) ? Scalar::u32
                                                    : Scalar::i64;
    return runtime::glsl_literal(data::Encoder(scope_, name).scalar(value, type).number);
  }

  [[nodiscard]] bool is_counter(std::string_view word) const { return std::ranges::count(counters_, word) > 0; }

  [[nodiscard]] bool is_define(std::string_view word) const {
    const auto& defines = result_.expression.library.defines;
    return std::ranges::any_of(defines, [word](const auto& define) { return define.first == word; });
  }

  void add_term(std::size_t first, std::size_t end, const std::string& glsl) {
    std::string written = as_written(first, end);
    if (counters_.empty() && std::ranges::count(result_.terms, written, &Predicate::Term::written) == 0)
      result_.terms.push_back({std::move(written), glsl});
  }

  /// A block is no value, and glslang crashes where the array that ends one is compared.
  void refuse_whole(const model::View& buffer, const Type* array, std::size_t first, std::size_t end) const {
    const bool ends_block = array != nullptr && array == &buffer.type.members.back().type;
    if (end != first + 1 && !ends_block) return;
    const std::string name = as_written(first, end);
    fail(fmt::format("`holds` cannot take all of `{0}` at once; name a part, as in {0}{1}", name,
                     array != nullptr ? "[i]" : "." + buffer.type.members.front().name));
  }

  /// What stands for the name at `i` and the tokens that belong to it. It moves `i` to the last of those.
  std::string name_at(std::size_t& i) {
    const std::string_view word = at(i);
    const std::size_t first = i;
    if (at(i + 1) == "(") {
      if (word != "sum") return std::string(word);
      const std::string call = sum_at(i);
      add_term(first, i + 1, call);
      return call;
    }
    result_.uses_index = result_.uses_index || (word == "i" && !is_counter(word));
    if (word == "i" || is_counter(word)) return std::string(word);
    if (const model::View* const buffer = operand(word)) {
      const auto [array, index] = first_array(*buffer, first);
      if (array != nullptr && at(index) == "[" && at(index + 1) == "i" && at(index + 2) == "]" && !is_counter("i"))
        result_.indexed_lengths.insert(array->count);
      const std::size_t end = end_of_path(first);
      const std::string path = fmt::format("{}{}{}", model::Property::prefix, word, rewritten(first + 1, end));
      if (index == end && at(end) != "." && (array != nullptr || buffer->type.kind == Type::Kind::structure))
        refuse_whole(*buffer, array, first, end);
      if (array == nullptr || index < end) add_term(first, end, path);
      i = end - 1;
      return path;
    }
    if (!scope_.is_parameter(word) || is_define(word)) return std::string(word);
    return literal({std::string(word), result_.expression.line}, word);
  }

  std::string rewritten(std::size_t first, std::size_t end) {
    std::string text;
    for (std::size_t i = first; i < end; ++i) {
      text += gap_before(i);
      const bool is_name = tokens_[i].kind == glsl::Token::Kind::word && (i == 0 || at(i - 1) != ".");
      text += is_name ? name_at(i) : std::string(at(i));
    }
    return text;
  }

  /// `sum(y.mass)` or `sum(j, count, term)`. It moves `i` to the closing bracket.
  std::string sum_at(std::size_t& i) {
    const std::size_t first = i + 2;
    const std::size_t comma = end_of_argument(first);
    const std::size_t second_comma = end_of_argument(comma + 1);
    const std::string usage = "write a sum as sum(y), sum(y.member) or sum(j, y.length(), y[j] * y[j])";
    if (counters_.size() == max_sum_depth) fail(fmt::format("sums nest over {} deep, the limit", max_sum_depth));
    if (at(comma) == ")") {
      i = comma;
      const model::View* const buffer = operand(at(first));
      if (buffer == nullptr || end_of_path(first) != comma) fail(usage);
      const auto [array, after] = first_array(*buffer, first);
      if (array == nullptr || at(after) == "[") fail(usage);
      const std::string name = fmt::format("{}{}", model::Property::prefix, as_written(first, after));
      return sum_of("glparity_element", name + ".length()",
                    fmt::format("{}[glparity_element]{}", name, rewritten(after, comma)));
    }
    i = end_of_argument(second_comma + 1);
    if (comma != first + 1 || !data::is_identifier(at(first)) || at(comma) != "," || at(second_comma) != "," ||
        at(i) != ")")
      fail(usage);
    const std::string count = rewritten(comma + 1, second_comma);
    counters_.emplace_back(at(first));
    const std::string term = rewritten(second_comma + 1, i);
    counters_.pop_back();
    return sum_of(std::string(at(first)), count, term);
  }

  /// Declares a function for a sum, and returns its call. Floats add up in double, and `true` counts as 1.
  std::string sum_of(const std::string& counter, const std::string& count, const std::string& term) {
    std::set<std::string> outer(counters_.begin(), counters_.end());
    outer.emplace("i");
    outer.erase(counter);
    runtime::Expression probe = result_.expression;
    probe.text = term;
    probe.inputs = {{counter, shader::scalar_type(Scalar::u32)}};
    std::string parameters;
    std::string arguments;
    for (const std::string& name : outer) {
      probe.inputs.push_back({name, shader::scalar_type(Scalar::u32)});
      parameters += ", uint " + name;
      arguments += ", " + name;
    }
    const Type type = runtime::expression_type(probe, {});
    if (type.kind != Type::Kind::scalar && type.kind != Type::Kind::vector)
      fail("`sum` adds scalars or vectors; name one member, as in sum(bodies.mass)");
    const Scalar result = type.scalar == Scalar::boolean ? Scalar::u32 : held_as(type.scalar);
    const std::string name = fmt::format("glparity_sum_{}", sums_++);
    result_.expression.declarations += fmt::format(
        "{0} {1}(int glparity_count{2}) {{ {3} glparity_total = {3}(0); "
        "for (uint {4} = 0u; int({4}) < glparity_count; ++{4}) glparity_total += {3}({5}); "
        "return {0}(glparity_total); }}\n",
        shader::vector_type(result, type.count).name, name, parameters,
        shader::vector_type(numeric::is_float(result) ? Scalar::f64 : result, type.count).name, counter, term);
    return fmt::format("{}(int({}){})", name, count, arguments);
  }

  std::string code_;
  std::vector<glsl::Token> tokens_;
  const std::vector<model::View>& buffers_;
  const data::Scope& scope_;
  Predicate result_;
  BufferDeclarations declarations_;
  std::set<std::string> declared_;
  std::vector<std::string> counters_;  ///< of the sums around the current token
  std::size_t sums_ = 0;
};

}  // namespace

Predicate translate_predicate(runtime::Expression written, const std::vector<model::View>& buffers,
                              const data::Scope& scope) {
  return Translator(std::move(written), buffers, scope).translate();
}

}  // namespace glparity::plan
