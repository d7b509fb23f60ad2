#pragma once

#include <filesystem>

#include "harness/model/plan.hpp"

namespace glparity::plan {

/// Writes each of the plan's buffers, as `finished` holds it, to `directory`/NAME.npy, without padding. A structure
/// gives one file for each member, NAME.MEMBER.npy. Creates the directory; throws InputError if it cannot write.
void save_buffers(const model::Plan& plan, const runtime::Job& finished, const std::filesystem::path& directory);

}  // namespace glparity::plan
