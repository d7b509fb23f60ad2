#include "harness/runtime/plugin.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>

#include "harness/base/errors.hpp"
#include "harness/base/suggest.hpp"

namespace glparity::runtime {

template <class Function>
Function* Plugin::symbol(const char* name) const {
  void* const address = dlsym(library_.get(), name);
  if (address != nullptr) return reinterpret_cast<Function*>(address);
  throw InputError(path_.string(), 0, fmt::format("the plugin does not export `{}`; see glparity/plugin.h", name));
}

Plugin::Plugin(std::filesystem::path path) : path_(std::move(path)) {
  // With a bare file name, dlopen would search the system's folders instead of this one.
  void* const handle = dlopen((std::filesystem::current_path() / path_).c_str(), RTLD_NOW | RTLD_LOCAL);
  if (handle == nullptr) throw InputError(path_.string(), 0, fmt::format("cannot load this plugin: {}", dlerror()));
  library_.reset(handle, dlclose);

  const std::uint32_t abi = symbol<decltype(glparity_plugin_abi)>("glparity_plugin_abi")();
  if (abi != GLPARITY_PLUGIN_ABI) {
    throw InputError(
        path_.string(), 0,
        fmt::format("the plugin has ABI version {} and glparity has {}; build it with this glparity/plugin.h", abi,
                    GLPARITY_PLUGIN_ABI));
  }
  const char* const* name = symbol<decltype(glparity_plugin_kernels)>("glparity_plugin_kernels")();
  for (; name != nullptr && *name != nullptr; ++name) names_.emplace_back(*name);
  if (names_.empty()) throw InputError(path_.string(), 0, "the plugin lists no kernel in `glparity_plugin_kernels`");
}

NamedKernel Plugin::create(const std::string& name) const {
  if (std::ranges::count(names_, name) == 0) {
    throw InputError(path_.string(), 0,
                     fmt::format("the plugin has no kernel `{}`; {}", name, base::suggest(name, names_)));
  }
  auto* const destroy = symbol<decltype(glparity_plugin_destroy)>("glparity_plugin_destroy");
  glparity_kernel* const created = symbol<decltype(glparity_plugin_create)>("glparity_plugin_create")(name.c_str());
  if (created == nullptr) {
    throw InputError(path_.string(), 0, fmt::format("`glparity_plugin_create` returned a null kernel for `{}`", name));
  }
  const std::shared_ptr<glparity_kernel> kernel(created,
                                                [destroy, library = library_](auto* which) { destroy(which); });
  if (kernel->source == nullptr)
    throw InputError(path_.string(), 0, fmt::format("the kernel `{}` has a null source", name));

  NamedKernel result{name, {.units = {{fmt::format("{}({})", path_.string(), name), kernel->source}}}, nullptr, kernel};
  if (kernel->twin == nullptr) return result;
  result.twin = std::make_shared<Twin>(Twin{[kernel, name](const glparity_launch& launch) {
    const char* const error = kernel->twin(kernel->state, &launch);
    if (error != nullptr) throw DriverError(fmt::format("the twin of `{}` failed: {}", name, error));
  }});
  return result;
}

void Plugin::register_kernels() const {
  for (const std::string& name : names_) register_kernel(create(name));
}

}  // namespace glparity::runtime
