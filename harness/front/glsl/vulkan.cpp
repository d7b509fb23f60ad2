#include "harness/front/glsl/vulkan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <optional>

#include "harness/base/errors.hpp"
#include "harness/base/files.hpp"
#include "harness/base/suggest.hpp"
#include "harness/front/glsl/tokens.hpp"
#include "harness/front/spirv/types.hpp"

namespace glparity::glsl {

namespace {

constexpr std::array local_size_ids{"local_size_x_id", "local_size_y_id", "local_size_z_id"};

bool is_vulkan_extension(std::string_view name) {
  constexpr std::array starts{"GL_EXT_buffer_reference",
                              "GL_EXT_control_flow_attributes",
                              "GL_EXT_nonuniform_qualifier",
                              "GL_EXT_samplerless_texture_functions",
                              "GL_EXT_scalar_block_layout",
                              "GL_EXT_shader_16bit_storage",
                              "GL_EXT_shader_8bit_storage",
                              "GL_EXT_shader_atomic_float",
                              "GL_EXT_shader_atomic_int64",
                              "GL_EXT_shader_explicit_arithmetic_types",
                              "GL_KHR_memory_scope_semantics",
                              "GL_EXT_integer_dot_product",
                              "GL_EXT_shader_subgroup_extended_types",
                              "GL_KHR_cooperative_matrix",
                              "GL_NV_cooperative_matrix",
                              "GL_EXT_ray_query",
                              "GL_EXT_spirv_intrinsics",
                              "GL_EXT_null_initializer",
                              "GL_EXT_bfloat16"};
  return std::ranges::any_of(starts, [name](const char* start) { return name.starts_with(start); });
}

bool is_vulkan_qualifier(const std::string& id) {
  return id == "push_constant" || id == "constant_id" || id == "set" || id == "scalar" || id == "buffer_reference" ||
         id == "input_attachment_index" || std::ranges::count(local_size_ids, id) > 0;
}

bool is_vulkan_word(std::string_view word) {
  return word == "gl_VertexIndex" || word == "gl_InstanceIndex" || word == "nonuniformEXT";
}

/// "texture2D", "utexture3D", "sampler". In GL each of these may be a name.
bool is_separate_type(std::string_view word) {
  if (word.starts_with('i') || word.starts_with('u')) word.remove_prefix(1);
  constexpr std::array starts{"texture1D", "texture2D", "texture3D", "textureCube", "textureBuffer"};
  return word == "sampler" || word == "samplerShadow" ||
         std::ranges::any_of(starts, [word](const char* start) { return word.starts_with(start); });
}

/// The first of `stops` outside brackets from `i` on, or else the bracket that closes around `i`.
std::size_t end_from(const std::vector<Token>& tokens, std::size_t i, std::string_view stops) {
  for (int depth = 0; i < tokens.size(); ++i) {
    const bool is_mark = tokens[i].kind == Token::Kind::punctuation;
    if (depth == 0 && is_mark && stops.find(tokens[i].text) != std::string_view::npos) break;
    if (tokens[i] == "(" || tokens[i] == "[") ++depth;
    if ((tokens[i] == ")" || tokens[i] == "]") && --depth < 0) break;
  }
  return std::min(i, tokens.size() - 1);
}

/// Calls `visit(first, end)` for each entry of the `layout(...)` at `i`.
void for_each_layout_entry(const std::vector<Token>& tokens, std::size_t i, const auto& visit) {
  if (tokens[i] != "layout") return;
  for (std::size_t before = i + 1; before + 1 < tokens.size() && (tokens[before] == "," || before == i + 1);) {
    const std::size_t end = end_from(tokens, before + 1, ",");
    visit(before + 1, end);
    before = end;
  }
}

bool starts_attribute(const std::vector<Token>& tokens, std::size_t i) {
  return i + 1 < tokens.size() && tokens[i] == "[" && tokens[i + 1] == "[";
}

template <class T>
std::optional<numeric::Number> parsed(std::string_view text) {
  T value{};
  const auto [stop, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc{} || stop != text.end() || !std::isfinite(static_cast<double>(value))) return std::nullopt;
  return numeric::Number::of(value);
}

std::optional<numeric::Number> number_in(std::string_view text, numeric::Scalar type) {
  using enum numeric::Scalar;
  if (is_small(type)) {
    const std::optional<numeric::Number> wide = number_in(text, held_as(type));
    const std::optional<numeric::Number> small = wide ? std::optional(wide->stored_as(type)) : std::nullopt;
    return small && (type == f16 ? std::isfinite(small->to_double()) : small->held() == wide) ? small : std::nullopt;
  }
  if (type == f32) return parsed<float>(text);
  if (type == f64) return parsed<double>(text);
  if (text.ends_with(".0")) text.remove_suffix(2);
  if (type == i32) return parsed<std::int32_t>(text);
  if (type == u32) return parsed<std::uint32_t>(text);
  if (type == i64) return parsed<std::int64_t>(text);
  if (type == u64) return parsed<std::uint64_t>(text);
  const bool is_true = text == "true" || text == "1";
  return is_true || text == "false" || text == "0" ? std::optional(numeric::Number::of(is_true)) : std::nullopt;
}

std::string literal_of(numeric::Number value) {
  if (is_small(value.type)) return fmt::format("{}({})", glsl_name(value.type), literal_of(value.held()));
  if (value.type == numeric::Scalar::boolean) return value.bits != 0 ? "true" : "false";
  if (numeric::is_float(value.type))
    return fmt::format("{:.16e}{}", value.to_double(), value.type == numeric::Scalar::f64 ? "lf" : "");
  return fmt::format("{}({:#x}u{})", numeric::glsl_name(value.type), value.bits,
                     numeric::size_of(value.type) == 8 ? "l" : "");
}

void set_constant(std::vector<shader::Constant>& constants, const std::string& key, const std::string& text,
                  const KernelSource& source) {
  const std::string file = source.units.front().path.string();
  const auto found = std::ranges::find_if(constants, [&](const shader::Constant& each) { return each.has_key(key); });
  if (found == constants.end()) {
    std::vector<std::string> known(constants.size());
    std::ranges::transform(constants, known.begin(), &shader::Constant::key);
    throw InputError(file, 0,
                     fmt::format("the kernel has no specialisation constant `{}`; {}", key, base::suggest(key, known)));
  }
  for (shader::Constant& constant : constants) {
    if (constant.id != found->id) continue;
    const std::optional<numeric::Number> value = number_in(text, constant.value.type);
    if (!value)
      throw InputError(file, 0,
                       fmt::format("the constant `{}` is a {}, which cannot be {}", key,
                                   numeric::glsl_name(constant.value.type), text));
    constant.value = *value;
  }
}

}  // namespace

std::string vulkan_feature(std::string_view unit) {
  const std::vector<Token> tokens = code_tokens(unit);
  std::string found;
  for (std::size_t i = 0; i + 1 < tokens.size() && found.empty(); ++i) {
    for_each_layout_entry(tokens, i, [&](std::size_t first, std::size_t /*end*/) {
      if (is_vulkan_qualifier(layout_id(tokens[first]))) found = tokens[first].text;
    });
    const bool declares_separate = is_separate_type(tokens[i].text) && tokens[i + 1].kind == Token::Kind::word;
    if (declares_separate || is_vulkan_word(tokens[i].text)) found = tokens[i].text;
    if (starts_attribute(tokens, i)) found = "[[...]]";
  }
  for (const std::string_view line : base::split_lines(unit)) {
    // Preprocessing has made `warn` of `require`.
    const std::vector<Token> words = directive_of(line);
    if (found.empty() && words.size() == 4 && words[3] == "warn" && is_vulkan_extension(words[1].text))
      found = words[1].text;
  }
  return found;
}

bool may_be_vulkan(std::string_view text) {
  const std::vector<Token> tokens = tokenize(text);
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const std::string_view word = tokens[i].text;
    if (is_vulkan_qualifier(layout_id(tokens[i])) || is_vulkan_extension(word) || is_separate_type(word) ||
        is_vulkan_word(word) || starts_attribute(tokens, i) || word == "include")
      return true;
  }
  return false;
}

void refuse_unknown_meaning(std::string_view extension) {
  for (const char* const part : {"cooperative_", "ray_query"}) {
    if (extension.find(part) != std::string_view::npos)
      throw Unsupported(fmt::format("glparity cannot run kernels that use {}", extension));
  }
}

std::vector<shader::Constant> constants_of(const spirv::Program& program, const KernelSource& given) {
  std::vector<shader::Constant> constants;
  std::array<spirv::Id, 3> sizes{};
  for (const spirv::Instruction& instruction : program.instructions()) {
    const spirv::Traits& traits = program.traits(instruction.result);
    if (instruction.op == spv::Op::OpSpecConstantComposite && traits.has(spv::Decoration::BuiltIn) &&
        instruction.operands.size() == 3)
      std::ranges::copy(instruction.operands.first(3), sizes.begin());
  }
  for (const spirv::Instruction& instruction : program.instructions()) {
    const spirv::Traits& traits = program.traits(instruction.result);
    if (!traits.has(spv::Decoration::SpecId)) continue;
    numeric::Number value{spirv::component_type(program, instruction.type),
                          instruction.op == spv::Op::OpSpecConstantTrue ? 1U : 0U};
    for (std::size_t word = 0; word < instruction.operands.size(); ++word)
      value.bits |= (std::uint64_t{instruction.operands[word]} << (32 * word)) & mask_of(value.type);
    const auto* const axis = std::ranges::find(sizes, instruction.result);
    constants.push_back({traits.name, traits.decorations.at(spv::Decoration::SpecId), value,
                         axis == sizes.end() ? std::nullopt : std::optional<std::size_t>(axis - sizes.begin())});
  }
  // glslang writes the local size once more wherever the kernel reads gl_WorkGroupSize.
  if (!program.is_foreign)
    std::erase_if(constants, [](const shader::Constant& constant) { return constant.name.empty() && !constant.axis; });
  for (const shader::Constant& named : std::vector(constants)) {
    for (shader::Constant& size : constants) {
      if (size.axis && !named.axis && size.id == named.id) size.value.bits = named.value.bits;
    }
  }
  for (const auto& [key, text] : given.constants) set_constant(constants, key, text, given);
  return constants;
}

std::string specialised(std::string_view unit, const std::vector<shader::Constant>& constants) {
  const std::vector<Token> tokens = code_tokens(unit);
  TokenEditor editor(unit);
  const auto replace = [&](std::size_t first, std::size_t end, const std::string& text) {
    for (std::size_t i = first; i < end; ++i) editor.replace(tokens[i], i == first ? text : "");
  };
  const auto size_along = [&](std::size_t axis) {
    return std::ranges::find(constants, std::optional(axis), &shader::Constant::axis);
  };
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (starts_attribute(tokens, i)) replace(i, end_from(tokens, i + 1, "") + 1, "");
    for_each_layout_entry(tokens, i, [&](std::size_t first, std::size_t end) {
      const std::string id = layout_id(tokens[first]);
      for (std::size_t axis = 0; axis < 3; ++axis) {
        const std::string plain = fmt::format("local_size_{}", "xyz"[axis]);
        if ((id == plain || id == local_size_ids.at(axis)) && size_along(axis) != constants.end())
          replace(first, end, fmt::format("{} = {}", plain, size_along(axis)->value.decimal()));
      }
      if (id != "constant_id") return;
      const std::size_t after = end_from(tokens, i + 2, "") + 1;
      const std::size_t equals = end_from(tokens, after, "=");
      const auto constant = std::ranges::find(constants, tokens[equals - 1].text, &shader::Constant::name);
      replace(i, after, "");
      if (constant != constants.end()) replace(equals + 1, end_from(tokens, equals, ",;"), literal_of(constant->value));
    });
  }
  return editor.text();
}

}  // namespace glparity::glsl
