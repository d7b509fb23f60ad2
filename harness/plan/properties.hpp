#pragma once

#include <filesystem>

#include "harness/data/scope.hpp"
#include "harness/model/case.hpp"

namespace glparity::plan {

/// `plan` has its buffers and their memories. Throws InputError.
model::Property make_property(const model::PropertySpec& spec, const std::filesystem::path& file,
                              const model::Plan& plan, const data::Scope& scope);

}  // namespace glparity::plan
