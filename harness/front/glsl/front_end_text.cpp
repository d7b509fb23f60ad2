#include "harness/front/glsl/front_end_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "harness/base/errors.hpp"
#include "harness/base/files.hpp"
#include "harness/front/glsl/characters.hpp"
#include "harness/front/glsl/extensions.hpp"
#include "harness/front/glsl/glslang.hpp"
#include "harness/front/glsl/kernel_source.hpp"
#include "harness/front/glsl/relaxed.hpp"
#include "harness/front/glsl/tokens.hpp"
#include "harness/front/glsl/vulkan.hpp"
#include "harness/shader/module.hpp"

namespace glparity::glsl {

using shader::PreparedSource;
using shader::Target;

namespace {

// Compilers walk the syntax tree by recursion; these keep it within their stack.
constexpr std::size_t max_nesting = 256;
constexpr int max_operators = 4096;

bool opens_list(const Token& before, const Token& bracket, bool inside_list) {
  if (bracket == "{") return before == "=" || inside_list;
  constexpr std::array keywords{"if", "for", "while", "switch", "return", "else", "do"};
  return bracket == "(" &&
         (before == "]" || (before.kind == Token::Kind::word && std::ranges::count(keywords, before.text) == 0));
}

void check_nesting(const std::vector<Token>& tokens, const PreparedSource& source, std::size_t unit) {
  std::vector<int> operators{0};     // in the expression so far, for each open bracket
  std::vector<bool> is_list{false};  // of arguments or initializers, where a comma is no operator
  std::vector<int> commas{0};
  for (const Token& token : tokens) {
    if (token.kind != Token::Kind::punctuation) continue;
    if (token == "(" || token == "[" || token == "{") {
      operators.push_back(operators.back());
      is_list.push_back(&token != tokens.data() && opens_list(*(&token - 1), token, is_list.back()));
      commas.push_back(0);
    } else if (token == ")" || token == "]" || token == "}") {
      if (operators.size() == 1) continue;
      operators.pop_back();
      is_list.pop_back();
      commas.pop_back();
    } else if (token == "," || token == ";") {
      commas.back() = token == "," && !is_list.back() ? commas.back() + 1 : 0;
      operators.back() = (operators.size() > 1 ? operators[operators.size() - 2] : 0) + commas.back();
    } else if (token != ".") {
      ++operators.back();
    }
    if (operators.size() <= max_nesting + 1 && operators.back() <= max_operators) continue;
    const PreparedSource::Origin at = source.origin(unit, token.line);
    throw InputError(source.files[at.file].path.string(), at.line,
                     fmt::format("the limits are {} nested brackets and {} operators in one expression; split it up",
                                 max_nesting, max_operators));
  }
}

/// The extension of glslang that offers the same language as one that only drivers know.
std::string_view front_end_extension(std::string_view name) {
  if (name == "GL_NV_shader_atomic_float" || name == "GL_NV_shader_atomic_float64") return "GL_EXT_shader_atomic_float";
  if (name == "GL_INTEL_shader_atomic_float_minmax") return "GL_EXT_shader_atomic_float2";
  return name;
}

/// AMD_shader_trinary_minmax in plain GLSL, on one line.
std::string trinary_functions() {
  std::string line;
  for (const char* type :
       {"float", "vec2", "vec3", "vec4", "int", "ivec2", "ivec3", "ivec4", "uint", "uvec2", "uvec3", "uvec4"}) {
    line += fmt::format(
        "{0} min3({0} a, {0} b, {0} c) {{ return min(min(a, b), c); }}"
        "{0} max3({0} a, {0} b, {0} c) {{ return max(max(a, b), c); }}"
        "{0} mid3({0} a, {0} b, {0} c) {{ return max(min(a, b), min(max(a, b), c)); }}",
        type);
  }
  return line;
}

/// The line that glslang parses for a preprocessed `#extension`.
std::string extension_line(std::string_view line, const Target& target, FrontEndText& text) {
  const std::vector<Token> words = directive_of(line);
  const std::string name(words.at(1).text);
  const std::string_view behaviour = words.back().text;
  if (behaviour == "disable") return fmt::format("#extension {} : disable", name);
  if (!text.vulkan_feature.empty() && !target.extensions) {
    text.extensions.push_back(name);
    return fmt::format("#extension {} : enable", name);
  }
  if (has_extension(target, name)) {
    const bool is_new = std::ranges::count(text.extensions, name) == 0;
    text.extensions.push_back(name);
    if (name == "GL_AMD_shader_trinary_minmax" && is_new) return trinary_functions();
    // One line enables one extension, but INTEL_shader_atomic_float_minmax spans two of glslang's.
    if (front_end_extension(name) == "GL_EXT_shader_atomic_float2") {
      text.preamble = "#extension GL_EXT_shader_atomic_float : enable\n";
    }
    return fmt::format("#extension {} : enable", front_end_extension(name));
  }
  if (behaviour == "warn") throw Unsupported("the extension " + name + " is missing");
  text.missing_extensions.push_back(name);
  return "";
}

bool is_double_type(std::string_view word) {
  return word == "double" || (is_float_type(word) && word.starts_with('d'));
}

/// `code` without the words that glslang lacks, or for which it has other values than the target.
std::string with_stand_ins(std::string_view code, const std::vector<Token>& tokens, const shader::Limits& limits,
                           FrontEndText& text) {
  TokenEditor editor(code);
  bool names_local_size = false;
  int layout_depth = 0;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const Token& token = tokens[i];
    if (token == "(" && (layout_depth > 0 || (i > 0 && tokens[i - 1] == "layout"))) ++layout_depth;
    if (token == ")" && layout_depth > 0) --layout_depth;
    if (layout_depth == 1 && (tokens[i - 1] == "(" || tokens[i - 1] == ",")) {
      const std::string id = layout_id(token);
      if (id == "local_size_variable") {
        editor.replace(token, "local_size_x = 1");
        text.variable_local_size = true;
      }
      text.has_local_size = text.has_local_size || id.starts_with("local_size_");
    }
    if (token == "ftransform" && i + 2 < tokens.size() && tokens[i + 2] == ")") {
      // glslang cannot translate it. No draw sets a matrix, so all are the identity.
      editor.replace(token, "vec4");
      editor.insert_after(tokens[i + 1], "gl_Vertex");
    } else if (token == "gl_LocalGroupSizeARB") {
      editor.replace(token, std::string(local_size_stand_in));
      names_local_size = true;
    } else if (token == "gl_MaxComputeWorkGroupCount" || token == "gl_MaxComputeWorkGroupSize") {
      const auto [x, y, z] = token == "gl_MaxComputeWorkGroupCount" ? limits.group_count : limits.group_size;
      editor.replace(token, fmt::format("ivec3({}, {}, {})", x, y, z));
    } else if (token.text.starts_with("gl_Max") || token.text.starts_with("gl_Min")) {
      text.driver_constant = token.text;
    }
    text.names_double = text.names_double || is_double_type(token.text);
  }
  if (names_local_size) editor.insert_before(tokens.front(), fmt::format("uvec3 {}; ", local_size_stand_in));
  return editor.text();
}

std::string version_line(shader::Language language, const PreparedSource& source) {
  return "#version " + language.name() + (source.compatibility && language.version >= 150 ? " compatibility" : "");
}

std::string preprocessed_unit(const PreparedSource& source, std::size_t unit, const Target& target, bool as_vulkan) {
  // Without a directive, only predefined macros could expand. The parser finds all other faults too.
  const std::string_view body = std::string_view(source.units[unit]).substr(source.units[unit].find('\n'));
  if (std::ranges::none_of(std::array{"#", "\\", "__", "GL_", "VULKAN"},
                           [body](const char* part) { return body.find(part) != body.npos; })) {
    return version_line(front_end_language(source.language, source.stage, false), source) + std::string(body);
  }
  // A Vulkan kernel meets no driver's preprocessor, so the macros of extensions are glslang's own.
  std::string definitions = as_vulkan && body.find("#define VULKAN ") == body.npos ? "#define VULKAN 100\n" : "";
  const std::string renamed =
      as_vulkan ? source.units[unit] : with_driver_macros(source.units[unit], target, source.language, definitions);
  std::string code;
  bool uses_int64 = false;
  bool needs_450 = false;
  for (const std::string_view line : base::split_lines(renamed)) {
    const std::vector<Token> words = directive_of(line);
    if (words.size() == 4 && words[0] == "extension") {
      uses_int64 = uses_int64 || words[1].text.ends_with("_int64");
      needs_450 = needs_450 || uses_int64 || words[1] == "GL_ARB_shader_clock" || words[1] == "GL_ARB_shader_ballot";
      // The target decides on `require`, not glslang, so it passes through as `warn`.
      const std::string_view behaviour = words[3] == "require" ? "warn" : words[3] == "warn" ? "enable" : words[3].text;
      code += fmt::format("#extension {} : {}", words[1].text, words[1] == "all" ? "disable" : behaviour);
    } else if (!code.empty()) {  // all but the #version
      code += line;
    }
    code += '\n';
  }
  const shader::Language language = front_end_language(source.language, source.stage, needs_450);
  const Preprocessed result = preprocess(code, definitions, language, source.stage);
  if (!result.ok && uses_int64 && language.es) throw Unsupported("OpenGL ES has no 64-bit integers");
  if (!result.ok)
    throw shader::CompileError(note_on_characters(source) + source.translate_log(unit, result.log),
                               shader::CompileError::Compiler::glslang, source);
  if (result.text.size() > 4 * max_source_bytes) {
    throw InputError(source.files.front().path.string(), 0,
                     fmt::format("macros expand the kernel to over {} bytes, the limit", 4 * max_source_bytes));
  }
  return version_line(language, source) + result.text;
}

}  // namespace

FrontEndText front_end_text(const PreparedSource& source, const Target& target) {
  FrontEndText text;
  std::vector<std::string> as_gl;
  for (std::size_t unit = 0; unit < source.units.size(); ++unit) {
    as_gl.push_back(preprocessed_unit(source, unit, target, false));
    if (text.vulkan_feature.empty()) text.vulkan_feature = vulkan_feature(as_gl.back());
  }
  const bool as_vulkan = !text.vulkan_feature.empty() && !target.extensions;
  // A generated kernel has loose uniforms, also around Vulkan GLSL.
  if (as_vulkan && !source.files.front().is_generated()) {
    text.dialect = Dialect::vulkan;
  } else if (as_vulkan || target.vulkan) {
    text.dialect = Dialect::relaxed;
  }
  for (std::size_t unit = 0; unit < source.units.size(); ++unit) {
    const std::string preprocessed = as_vulkan ? preprocessed_unit(source, unit, target, true) : std::move(as_gl[unit]);
    std::string code;
    for (const std::string_view line : base::split_lines(preprocessed)) {
      code += line.starts_with("#extension") ? extension_line(line, target, text) : line;
      code += '\n';
    }
    const std::vector<Token> tokens = code_tokens(code);
    check_nesting(tokens, source, unit);
    text.units.push_back(with_stand_ins(code, tokens, target.limits, text));
    if (text.dialect == Dialect::relaxed) text.units.back() = relaxed(text.units.back(), source.language);
  }
  return text;
}

}  // namespace glparity::glsl
