#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "harness/model/case.hpp"
#include "harness/model/overrides.hpp"

namespace glparity::read {

/// The case of `glparity eval`: a function case with one input. Its plan has one check, whose view holds the result.
/// `arguments` are as typed ("x=41", "v=vec2(300,400)", "h=mediump:300"). Throws InputError.
model::Case expression_case(const std::string& expression, std::span<const std::string> arguments,
                            std::span<const std::filesystem::path> includes = {},
                            const model::Overrides& overrides = {});

}  // namespace glparity::read
