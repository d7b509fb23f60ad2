#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "harness/shader/source.hpp"

// What the hosts of vertex and fragment shaders usually add to their text.

namespace glparity::glsl {

/// By its extension, as in `tone.frag` and `tone.frag.glsl`; nothing if that does not tell.
std::optional<shader::Stage> stage_of(const std::filesystem::path& file);

/// Whether it uses `varying`, `attribute`, `gl_FragColor` or their like.
bool is_legacy(const shader::SourceFile& file);

/// Completes the last unit of a vertex or fragment shader. A `mainImage` gets Shadertoy's uniforms and a `main`. A
/// shader without `#version` gets a default precision on ES, and loses its precisions where GLSL has none.
void complete_stage(shader::PreparedSource& source, bool has_version);

/// For a compute shader that does not compile: a line that says how to run it, if it looks like another stage.
std::string note_on_stage(const shader::PreparedSource& source);

}  // namespace glparity::glsl
