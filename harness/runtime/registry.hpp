#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "harness/front/glsl/kernel_source.hpp"
#include "harness/runtime/twin.hpp"
#include "harness/shader/source.hpp"

namespace glparity::runtime {

/// A kernel that is part of the program, or of a plugin.
struct NamedKernel {
  std::string name;
  glsl::KernelSource source;
  std::shared_ptr<const Twin> twin;
  std::shared_ptr<const void> owner;  ///< keeps its plugin loaded, as `twin` does
};

/// Until the program ends. A name that is registered with two different texts is an error when it is looked up.
void register_kernel(NamedKernel kernel);

/// By its whole name, or else without its folders, its extension or both. Throws InputError if several fit.
std::optional<NamedKernel> find_kernel(std::string_view name);

std::vector<std::string> kernel_names();

}  // namespace glparity::runtime
