#pragma once

// SPIR-V that another compiler has written.

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "harness/front/spirv/tools.hpp"

namespace glparity::spirv {

/// Whether the bytes start as a module does, in either byte order.
bool is_binary(std::string_view bytes);

/// The stage of the entry point of that name, or else of the first. Nothing if the bytes do not tell.
std::optional<shader::Stage> stage_in(std::string_view bytes, std::string_view entry);

/// The module in a file, validated, and with one entry point: that of this name, which may be empty if there is only
/// one for the stage. Throws InputError, and Unsupported for an extension that glparity lacks.
Words read_module(const shader::SourceFile& file, std::string_view entry, shader::Stage stage);

/// The program with these values for its specialisation constants, and with names for all that a case may refer to.
/// `source` gets the files that its debug information names. Throws InputError if it is not valid with those values.
std::unique_ptr<Program> specialised(const Words& words, std::span<const shader::Constant> constants,
                                     shader::PreparedSource& source);

}  // namespace glparity::spirv
