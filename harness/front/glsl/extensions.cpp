#include "harness/front/glsl/extensions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "harness/front/glsl/tokens.hpp"

namespace glparity::glsl {
namespace {

constexpr auto cpu_extensions = std::to_array<std::string_view>({
    "GL_AMD_shader_trinary_minmax",
    "GL_ARB_arrays_of_arrays",
    "GL_ARB_compute_shader",
    "GL_ARB_compute_variable_group_size",
    "GL_ARB_derivative_control",
    "GL_ARB_draw_buffers",
    "GL_ARB_enhanced_layouts",
    "GL_ARB_explicit_attrib_location",
    "GL_ARB_explicit_uniform_location",
    "GL_ARB_fragment_coord_conventions",
    "GL_ARB_gpu_shader5",
    "GL_ARB_gpu_shader_fp64",
    "GL_ARB_separate_shader_objects",
    "GL_ARB_gpu_shader_int64",
    "GL_ARB_shader_atomic_counter_ops",
    "GL_ARB_shader_atomic_counters",
    "GL_ARB_shader_ballot",
    "GL_ARB_shader_bit_encoding",
    "GL_ARB_shader_group_vote",
    "GL_ARB_shader_image_load_store",
    "GL_ARB_shader_image_size",
    "GL_ARB_shader_storage_buffer_object",
    "GL_ARB_shader_texture_lod",
    "GL_ARB_shading_language_420pack",
    "GL_ARB_shading_language_packing",
    "GL_ARB_texture_cube_map_array",
    "GL_ARB_texture_gather",
    "GL_ARB_texture_query_levels",
    "GL_ARB_texture_query_lod",
    "GL_ARB_texture_rectangle",
    "GL_ARB_uniform_buffer_object",
    "GL_EXT_draw_buffers",
    "GL_EXT_frag_depth",
    "GL_EXT_gpu_shader5",
    "GL_EXT_shader_image_load_formatted",
    "GL_EXT_shader_implicit_conversions",
    "GL_EXT_shader_integer_mix",
    "GL_EXT_shader_io_blocks",
    "GL_EXT_shader_texture_lod",
    "GL_EXT_shadow_samplers",
    "GL_EXT_texture_buffer",
    "GL_EXT_texture_cube_map_array",
    "GL_INTEL_shader_atomic_float_minmax",
    "GL_KHR_shader_subgroup",
    "GL_NV_shader_atomic_float",
    "GL_NV_shader_atomic_float64",
    "GL_NV_shader_atomic_int64",
    "GL_OES_gpu_shader5",
    "GL_OES_shader_image_atomic",
    "GL_OES_shader_io_blocks",
    "GL_OES_standard_derivatives",
    "GL_OES_texture_3D",
    "GL_OES_texture_buffer",
    "GL_OES_texture_cube_map_array",
});

/// "GL_ARB_gpu_shader5", but not "GL_ES", "GL_core_profile" or "GL_FRAGMENT_PRECISION_HIGH".
bool is_extension_name(std::string_view word) {
  return word.starts_with("GL_") && word.size() > 3 && word[3] <= 'Z' &&
         std::ranges::any_of(word, [](char c) { return c >= 'a'; });
}

}  // namespace

bool has_extension(const shader::Target& target, std::string_view name) {
  if (target.extensions) return target.extensions->contains(name);
  if (name.starts_with("GL_KHR_shader_subgroup_")) name = "GL_KHR_shader_subgroup";
  return std::ranges::find(cpu_extensions, name) != cpu_extensions.end();
}

std::string with_driver_macros(std::string_view code, const shader::Target& target, shader::Language language,
                               std::string& definitions) {
  TokenEditor editor(code);
  std::string_view previous;
  for (const Token& token : tokenize(code)) {
    const bool is_version = token == "__VERSION__";
    if (is_version || (is_extension_name(token.text) && previous != "extension")) {
      const std::string name = is_version ? "glparity_version" : fmt::format("glparity_{}", token.text);
      editor.replace(token, name);
      if (is_version || has_extension(target, token.text)) {
        definitions += fmt::format("#define {} {}\n", name, is_version ? language.version : 1);
      }
    }
    previous = token.text;
  }
  return editor.text();
}

}  // namespace glparity::glsl
