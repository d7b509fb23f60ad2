#include "glparity/builder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "harness/api/state.hpp"
#include "harness/base/errors.hpp"
#include "harness/data/texels.hpp"
#include "harness/front/glsl/kernel_source.hpp"
#include "harness/front/glsl/tokens.hpp"
#include "harness/runtime/kernel_text.hpp"

namespace glparity::inline v1 {

using api::require_described;
using api::scalars_of;
using api::type_of;
using glsl::Token;
using numeric::Number;
using runtime::KernelText;
using shader::Type;

namespace {

std::string literal_of(const Type& type, std::span<const Number>& scalars) {
  if (type.kind == Type::Kind::scalar) return runtime::glsl_literal(std::exchange(scalars, scalars.subspan(1)).front());
  const bool is_structure = type.kind == Type::Kind::structure;
  std::string parts;
  for (std::size_t i = 0; i < (is_structure ? type.members.size() : type.count); ++i) {
    parts.append(i == 0 ? "" : ", ") += literal_of(type.members[is_structure ? i : 0].type, scalars);
  }
  return fmt::format("{}({})", type.name, parts);
}

/// "uimage2D", "sampler3D".
std::string opaque_type(const shader::ImageShape& shape, std::string_view kind) {
  constexpr std::array dimensions{"1D", "2D", "3D", "1DArray", "2DArray", "Buffer", "2DRect", "Cube", "CubeArray"};
  const numeric::Scalar texel = data::is_normalized(*shape.format) ? numeric::Scalar::f32 : shape.format->host_scalar();
  return fmt::format("{}{}{}", numeric::glsl_name(texel).substr(0, numeric::is_float(texel) ? 0 : 1), kind,
                     dimensions.at(static_cast<std::size_t>(shape.dimension)));
}

/// A name after a dot is a member or a swizzle, and stays.
std::string renamed(const std::string& code, const std::map<std::string, std::string, std::less<>>& names) {
  std::string result;
  const char* copied = code.data();
  bool after_dot = false;
  for (const Token& token : glsl::tokenize(code)) {
    const auto found = names.find(token.text);
    if (!std::exchange(after_dot, token == ".") && found != names.end()) {
      result.append(copied, token.text.begin()) += found->second;
      copied = token.text.end();
    }
  }
  return result.append(code, copied - code.data());
}

bool has_same_value(const Input& a, const Input& b) {
  if (a.value || b.value) return a.value && b.value && scalars_of(*a.value) == scalars_of(*b.value);
  return a.buffer->state() == b.buffer->state() && a.sampler == b.sampler;
}

}  // namespace

std::string literal(const Data& value) {
  require_described(type_of(value.type), "a literal");
  const std::vector<Number> scalars = scalars_of(value);
  std::span<const Number> rest = scalars;
  return literal_of(type_of(value.type), rest);
}

class KernelBuilder::Writer {
 public:
  explicit Writer(const KernelBuilder& builder) : text_(builder.name_), body_(builder.body_) {
    for (const std::string& name : builder.extensions_) text_.require_extension(name);
    text_.uniform("glparity_first", "uint");
    text_.uniform("glparity_count", "uint");
    text_.prologue(fmt::format("uint i = glparity_first + {};", KernelText::index));
    for (const Input& argument : body_.captures_) {
      if (argument.name == "i") throw InputError("`i` is the index of a generated kernel; rename the argument");
      add(argument.name, argument);
    }
    add_needs(body_);
  }

  [[nodiscard]] glsl::KernelSource source() const { return text_.source(body_.text_, "glparity_count"); }

  [[nodiscard]] Kernel kernel() const {
    Kernel kernel({std::make_shared<glsl::KernelSource>(source())});
    for (const auto& [name, input] : inputs_) {
      if (input->value) kernel.set(name, *input->value);
      if (input->buffer) kernel.bind(name, *input->buffer, input->sampler.value_or(Sampler{}));
    }
    return kernel;
  }

 private:
  void add_needs(const Function& function) {
    for (const DataType& type : function.types_) add(type_of(type));
    for (const auto& callee : function.callees_) {
      if (written_.insert(callee.get()).second) add(*callee);
    }
  }

  void add(const Function& function) {
    add_needs(function);
    const std::string code = glsl::strip_comments(function.text_);
    const std::vector<Token> tokens = glsl::tokenize(code);
    const auto open = std::ranges::find(tokens, "(", &Token::text);
    const auto body = std::ranges::find(open, tokens.end(), "{", &Token::text);
    if (open == tokens.begin() || body == tokens.end()) {
      throw InputError(fmt::format("a Function takes a whole definition, with its head and body; not `{}`", code));
    }
    std::map<std::string, std::string, std::less<>> names;
    for (const Input& capture : function.captures_) {
      add(names[capture.name] = fmt::format("glparity_{}_{}", std::prev(open)->text, capture.name), capture);
    }
    auto defines = function.defines_;
    for (auto& [name, value] : defines) value = renamed(value, names);
    // Overloads differ in their heads.
    const std::string head(tokens.front().text.begin(), std::prev(body)->text.end());
    text_.declare(head, renamed(code, names), defines);
  }

  void add(const Type& type) {
    require_described(type, "a generated kernel");
    std::string members;
    for (const shader::Member& member : type.members) {
      add(member.type);
      members += fmt::format(" {} {};", runtime::with_precision(member.type.name), member.name);
    }
    if (type.kind == Type::Kind::structure)
      text_.declare(type.name, fmt::format("struct {} {{{} }};", type.name, members));
  }

  void add(const std::string& name, const Input& input) {
    if (const auto [known, is_new] = inputs_.emplace(name, &input); !is_new && !has_same_value(*known->second, input)) {
      throw InputError(
          fmt::format("two functions of one name capture different values as `{}`; rename one", input.name));
    }
    const Type& type = type_of(input.value ? input.value->type : input.buffer->state()->element);
    add(type);
    if (input.value) return text_.uniform(name, type.name);
    const std::optional<shader::ImageShape>& image = input.buffer->state()->image;
    if (!image) return text_.buffer(name, type.name);
    if (input.sampler) return text_.uniform(name, opaque_type(*image, "sampler"));
    text_.image(name, opaque_type(*image, "image"), image->format->name, static_cast<KernelText::Access>(input.access));
  }

  KernelText text_;
  const Function& body_;
  std::set<const Function*> written_;
  std::map<std::string, const Input*> inputs_;
};

std::string KernelBuilder::source() const { return Writer(*this).source().units.front().text; }

Pipeline KernelBuilder::over(std::uint64_t first, std::uint64_t last) const {
  if (first > last || last > UINT32_MAX) {
    throw InputError(fmt::format("{} to {} is no range for a `uint` index", first, last));
  }
  Kernel kernel = Writer(*this).kernel();
  kernel.set("glparity_first", static_cast<std::uint32_t>(first));
  kernel.set("glparity_count", static_cast<std::uint32_t>(last - first));
  const auto [x, y, z] = runtime::linear_groups(last - first);
  return dispatch(kernel, Groups{x, y, z});
}

}  // namespace glparity::inline v1
