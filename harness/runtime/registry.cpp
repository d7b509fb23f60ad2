#include "harness/runtime/registry.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>

#include "harness/base/errors.hpp"

namespace glparity::runtime {
namespace {

struct Registry {
  std::mutex mutex;
  std::vector<NamedKernel> kernels;
};

/// Kernels register themselves before `main`, in no fixed order with other statics.
Registry& registry() {
  static Registry instance;
  return instance;
}

bool is_short_for(std::string_view name, std::filesystem::path whole) {
  return name == whole.filename().native() || name == whole.stem().native() ||
         name == whole.replace_extension().native();
}

}  // namespace

void register_kernel(NamedKernel kernel) {
  const std::scoped_lock lock(registry().mutex);
  const bool known = std::ranges::any_of(registry().kernels, [&](const NamedKernel& other) {
    return other.name == kernel.name && other.source.units.front().path == kernel.source.units.front().path &&
           other.source.units.front().text == kernel.source.units.front().text;
  });
  if (!known) registry().kernels.push_back(std::move(kernel));
}

std::optional<NamedKernel> find_kernel(std::string_view name) {
  const std::scoped_lock lock(registry().mutex);
  for (const bool exactly : {true, false}) {
    const NamedKernel* found = nullptr;
    for (const NamedKernel& kernel : registry().kernels) {
      if (exactly ? kernel.name != name : !is_short_for(name, kernel.name)) continue;
      if (found != nullptr) {
        throw InputError(fmt::format("the kernel `{}` could be {} or {}; use its whole name, or rename one", name,
                                     found->source.units.front().path.string(),
                                     kernel.source.units.front().path.string()));
      }
      found = &kernel;
    }
    if (found != nullptr) return *found;
  }
  return std::nullopt;
}

std::vector<std::string> kernel_names() {
  const std::scoped_lock lock(registry().mutex);
  std::vector<std::string> names(registry().kernels.size());
  std::ranges::transform(registry().kernels, names.begin(), &NamedKernel::name);
  return names;
}

}  // namespace glparity::runtime
