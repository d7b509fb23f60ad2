#include "harness/front/glsl/compile.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <span>

#include "harness/base/errors.hpp"
#include "harness/base/recent_cache.hpp"
#include "harness/front/glsl/extensions.hpp"
#include "harness/front/glsl/front_end_text.hpp"
#include "harness/front/glsl/glslang.hpp"
#include "harness/front/glsl/statement_type.hpp"
#include "harness/front/glsl/translate.hpp"
#include "harness/front/spirv/reflect.hpp"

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
[[noreturn]] void refuse(const Compilation& compilation, const FrontEndText& text, const PreparedSource& source) {
  const std::string& log = compilation.log();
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
    if ((unknown && !has_extension(Target{}, name)) || name == "GL_ARB_bindless_texture") {
      throw Unsupported("glparity cannot read kernels that use " + name);
    }
    if (name == "GL_INTEL_shader_atomic_float_minmax" &&
        log.find("'atomicCompSwap' : no matching") != std::string::npos) {
      throw Unsupported("glparity cannot read atomicCompSwap on floats, of " + name);
    }
  }
  throw CompileError(log, CompileError::Compiler::glslang, source, compilation.compiled());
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

std::uint64_t fingerprint_of(const FrontEndText& text, const PreparedSource& source) {
  Hash hash;
  hash.add(source.language.es ? "es" : "desktop");
  // ESSL 3.10 alone promises less of barrier(); otherwise the version changes nothing that is computed.
  hash.add(source.language == shader::Language{true, 310} ? "310" : "");
  for (const std::string_view unit : text.units) hash.add(unit.substr(unit.find('\n')));
  hash.add(text.variable_local_size ? "variable" : "");
  hash.add_places(source);
  return hash.value();
}

/// The text for glslang, which has accepted it as it is written: its errors and warnings are then about the user's
/// code.
FrontEndText checked_text(const PreparedSource& source, const shader::Target& target) {
  FrontEndText text = front_end_text(source, target);
  const Compilation compilation(text.units, source, text.preamble);
  if (!compilation.ok()) refuse(compilation, text, source);
  if (!text.has_local_size) {
    throw shader::CompileError(
        source.files.front().path.string() + ": the kernel has no local size; add `layout(local_size_x = 64) in;`",
        shader::CompileError::Compiler::glslang, source, true);
  }
  return text;
}

Module build(const PreparedSource& source, const shader::Target& target) {
  const FrontEndText text = checked_text(source, target);
  const std::uint64_t fingerprint = fingerprint_of(text, source);
  // The profiles of one API mostly share a translation.
  static base::RecentCache<std::uint64_t, Module> translated(16);
  Module module = translated.get(fingerprint, [&] {
    Translation translation = translate(text, source);
    Module reflected = spirv::reflect(std::move(translation.program));
    reflected.folds_in_double = translation.folds_in_double;
    return reflected;
  });
  module.source = source;
  module.variable_local_size = text.variable_local_size;
  module.fingerprint = fingerprint;
  return module;
}

/// Equal for kernels that get the same text for glslang, and the same messages.
std::uint64_t key_of(const PreparedSource& source, const shader::Target& target) {
  Hash key;
  for (const std::string& unit : source.units) key.add(unit);
  key.add_places(source);
  key.add_all(target.limits.group_count);
  key.add_all(target.limits.group_size);
  const auto may_name_extension = [](const std::string& unit) { return unit.find("GL_") != std::string::npos; };
  if (target.extensions && std::ranges::any_of(source.units, may_name_extension)) {
    key.add("driver");
    for (const std::string& name : *target.extensions) key.add(name);
  }
  return key.value();
}

}  // namespace

std::shared_ptr<const Module> compile(const KernelSource& source, const Target& target) {
  const PreparedSource prepared = prepare(source, target);
  static base::RecentCache<std::uint64_t, std::shared_ptr<const Module>> cache(64);
  std::shared_ptr<const Module> module =
      cache.get(key_of(prepared, target), [&] { return std::make_shared<const Module>(build(prepared, target)); });
  check_limits(*module, target.limits);
  return module;
}

std::optional<shader::Type> last_statement_type(const KernelSource& source, const shader::Target& target) {
  const PreparedSource prepared = prepare(source, target);
  static base::RecentCache<std::uint64_t, std::optional<shader::Type>> cache(64);
  return cache.get(key_of(prepared, target), [&] { return statement_type(checked_text(prepared, target), prepared); });
}

}  // namespace glparity::glsl
