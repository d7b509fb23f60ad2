#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "harness/runtime/registry.hpp"

namespace glparity::runtime {

/// A shared library with the interface of glparity/plugin.h. It stays loaded while this or one of its kernels lives.
class Plugin {
 public:
  /// Throws InputError for a missing file or symbol, and for another ABI version.
  explicit Plugin(std::filesystem::path path);

  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  /// Throws InputError if the plugin has no such kernel, or returns a null one.
  [[nodiscard]] NamedKernel create(const std::string& name) const;
  void register_kernels() const;

 private:
  template <class Function>
  Function* symbol(const char* name) const;

  std::filesystem::path path_;
  std::shared_ptr<void> library_;
  std::vector<std::string> names_;
};

}  // namespace glparity::runtime
