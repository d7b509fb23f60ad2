#include "harness/front/glsl/compile.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>
#include <span>

#include "harness/base/errors.hpp"
#include "harness/base/recent_cache.hpp"
#include "harness/front/glsl/extensions.hpp"
#include "harness/front/glsl/front_end_text.hpp"
#include "harness/front/glsl/reflect.hpp"

namespace glparity::glsl {

using shader::CompileError;
using shader::Module;
using shader::PreparedSource;
using shader::Target;

namespace {

class Hash {
 public:
  void add(std::string_view bytes) { value_ = XXH3_64bits_withSeed(bytes.data(), bytes.size(), value_); }
  template <std::ranges::contiguous_range Values>
  void add_all(const Values& values) {
    value_ = XXH3_64bits_withSeed(values.data(), std::span(values).size_bytes(), value_);
  }
  /// Where the lines come from: a module's messages depend on it.
  void add_places(const PreparedSource& source) {
    for (const shader::SourceFile& file : source.files) {
      add(file.path.native());
      add(file.text);
    }
    for (const auto& origins : source.origins) add_all(origins);
  }
  [[nodiscard]] std::uint64_t value() const { return value_; }

 private:
  std::uint64_t value_ = 0;
};

/// A kernel that does not compile only because the target lacks something is a skip, not the kernel's fault.
[[noreturn]] void refuse(const SyntaxTree& tree, const FrontEndText& text, const PreparedSource& source) {
  const std::string& log = tree.log();
  if (source.language.es && text.names_double) throw Unsupported("OpenGL ES has no double");
  for (const std::string& name : text.missing_extensions) {
    // glslang names the extension of a feature that it knows; otherwise the extension may be what is missing.
    if (log.find(name) != std::string::npos || log.find("no matching overloaded") != std::string::npos ||
        log.find("undeclared identifier") != std::string::npos || log.find("syntax error") != std::string::npos) {
      throw Unsupported("the extension " + name + " is missing");
    }
  }
  for (const std::string& name : text.extensions) {
    const bool unknown = log.find("extension not supported: " + name) != std::string::npos;
    // See compute_builtins.cpp.
    const bool is_left_out = name == "GL_AMD_gpu_shader_half_float_fetch" || name == "GL_EXT_shader_image_int64" ||
                             name.starts_with("GL_EXT_shader_subgroup_extended_types");
    if ((unknown && !has_extension(Target{}, name)) || name == "GL_ARB_bindless_texture" || is_left_out) {
      throw Unsupported("glparity cannot read kernels that use " + name);
    }
    if (name == "GL_INTEL_shader_atomic_float_minmax" &&
        log.find("'atomicCompSwap' : no matching") != std::string::npos) {
      throw Unsupported("glparity cannot read atomicCompSwap on floats, of " + name);
    }
  }
  throw CompileError(log, CompileError::Compiler::glslang, source, tree.compiled());
}

void check_limits(const Module& module, const shader::Limits& limits) {
  const auto check = [](std::uint64_t wanted, std::uint64_t limit, std::string_view name) {
    if (wanted > limit) throw Unsupported(fmt::format("the kernel needs {} and {} is {}", wanted, name, limit));
  };
  const auto [x, y, z] = module.local_size;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    check(module.local_size[axis], limits.group_size[axis], fmt::format("GL_MAX_COMPUTE_WORK_GROUP_SIZE[{}]", axis));
  }
  check(std::uint64_t{x} * y * z, limits.group_invocations, "GL_MAX_COMPUTE_WORK_GROUP_INVOCATIONS");
  check(module.shared_bytes, limits.shared_bytes, "GL_MAX_COMPUTE_SHARED_MEMORY_SIZE");
}

std::uint64_t fingerprint_of(const Module& module) {
  Hash hash;
  hash.add(module.source.language.es ? "es" : "desktop");
  // ESSL 3.10 alone promises less of barrier(); otherwise the version changes nothing that is computed.
  hash.add(module.source.language == shader::Language{true, 310} ? "310" : "");
  for (const std::string_view unit : module.front_end_units) hash.add(unit.substr(unit.find('\n')));
  hash.add_places(module.source);
  return hash.value();
}

std::shared_ptr<const Module> build(PreparedSource source, const Target& target) {
  auto module = std::make_shared<Module>();
  module->source = std::move(source);
  const FrontEndText text = front_end_text(module->source, target);
  {
    const SyntaxTree tree(text.units, module->source);
    if (!tree.ok()) refuse(tree, text, module->source);
    if (!tree.intermediate().isLocalSizeSet()) {
      throw CompileError(module->source.files.front().path.string() +
                             ": the kernel has no local size; add `layout(local_size_x = 64) in;`",
                         CompileError::Compiler::glslang, module->source, true);
    }
    reflect(tree, *module);
  }
  module->extensions = text.extensions;
  module->variable_local_size = text.variable_local_size;
  module->driver_constant = text.driver_constant;
  module->front_end_units = text.units;
  module->fingerprint = fingerprint_of(*module);
  return module;
}

}  // namespace

std::shared_ptr<const Module> compile(const KernelSource& source, const Target& target) {
  PreparedSource prepared = prepare(source, target);
  Hash key;
  for (const std::string& unit : prepared.units) key.add(unit);
  key.add_places(prepared);
  key.add_all(target.limits.group_count);
  key.add_all(target.limits.group_size);
  const auto may_name_extension = [](const std::string& unit) { return unit.find("GL_") != std::string::npos; };
  if (target.extensions && std::ranges::any_of(prepared.units, may_name_extension)) {
    key.add("driver");
    for (const std::string& name : *target.extensions) key.add(name);
  }
  static base::RecentCache<std::uint64_t, std::shared_ptr<const Module>> cache(64);
  std::shared_ptr<const Module> module = cache.get(key.value(), [&] { return build(std::move(prepared), target); });
  check_limits(*module, target.limits);
  return module;
}

}  // namespace glparity::glsl
