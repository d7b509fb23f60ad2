#include "harness/front/glsl/compile.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <span>

#include "harness/base/errors.hpp"
#include "harness/base/files.hpp"
#include "harness/base/recent_cache.hpp"
#include "harness/front/glsl/characters.hpp"
#include "harness/front/glsl/extensions.hpp"
#include "harness/front/glsl/front_end_text.hpp"
#include "harness/front/glsl/glslang.hpp"
#include "harness/front/glsl/relaxed.hpp"
#include "harness/front/glsl/stage_text.hpp"
#include "harness/front/glsl/statement_type.hpp"
#include "harness/front/glsl/translate.hpp"
#include "harness/front/glsl/vulkan.hpp"
#include "harness/front/spirv/file.hpp"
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
  if (!text.vulkan_feature.empty() && log.find("non-opaque uniforms outside a block") != std::string::npos)
    throw Unsupported(
        fmt::format("`{}` makes the kernel Vulkan GLSL, which has no uniforms outside blocks", text.vulkan_feature));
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
  throw CompileError(note_on_characters(source) + log + note_on_stage(source), CompileError::Compiler::glslang, source,
                     compilation.compiled());
}

/// A value may not fit its use, as 0 for a size. That is so of many defaults, which the host replaces.
[[noreturn]] void refuse_constants(const Compilation& compilation, const FrontEndText& text,
                                   const PreparedSource& source) {
  std::string values;
  for (const shader::Constant& each : text.constants)
    values += fmt::format("{}{} = {}", values.empty() ? "" : ", ", each.key(), each.value.decimal());
  throw InputError(source.files.front().path.string(), 0,
                   fmt::format("the kernel does not compile with these specialisation constants; give others with "
                               "`constants` or --set: {}\n{}",
                               values, base::split_lines(compilation.log()).front()));
}

[[noreturn]] void refuse_vulkan() { throw Unsupported("the kernel is Vulkan GLSL, which no GL driver takes"); }

void check_limits(const Module& module, const Target& target) {
  const shader::Limits& limits = target.limits;
  const auto check = [&target](std::uint64_t wanted, std::uint64_t limit, std::string_view in_gl,
                               std::string_view in_vulkan) {
    if (wanted > limit)
      throw Unsupported(
          fmt::format("the kernel needs {} and {} is {}", wanted, target.vulkan ? in_vulkan : in_gl, limit));
  };
  const auto [x, y, z] = module.local_size;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    check(module.local_size[axis], limits.group_size[axis], fmt::format("GL_MAX_COMPUTE_WORK_GROUP_SIZE[{}]", axis),
          fmt::format("maxComputeWorkGroupSize[{}]", axis));
  }
  check(std::uint64_t{x} * y * z, limits.group_invocations, "GL_MAX_COMPUTE_WORK_GROUP_INVOCATIONS",
        "maxComputeWorkGroupInvocations");
  check(module.shared_bytes, limits.shared_bytes, "GL_MAX_COMPUTE_SHARED_MEMORY_SIZE", "maxComputeSharedMemorySize");
}

std::uint64_t fingerprint_of(const FrontEndText& text, const PreparedSource& source) {
  Hash hash;
  hash.add(source.language.es ? "es" : "desktop");
  // ESSL 3.10 alone promises less of barrier(); otherwise the version changes nothing that is computed.
  hash.add(source.language == shader::Language{true, 310} ? "310" : "");
  hash.add(shader::stage_names.at(static_cast<std::size_t>(source.stage)));
  // The old versions of the other stages have other builtins and precisions.
  hash.add(source.language.version < 310 ? source.language.name() : "");
  for (const std::string_view unit : text.units) hash.add(unit.substr(unit.find('\n')));
  hash.add(text.variable_local_size ? "variable" : "");
  hash.add(text.vulkan_feature);
  hash.add(text.dialect == Dialect::relaxed ? "relaxed" : "");
  hash.add_places(source);
  return hash.value();
}

/// The text for glslang, which has accepted it as it is written: its errors and warnings are then about the user's
/// code.
FrontEndText checked_text(const KernelSource& given, const PreparedSource& source, const shader::Target& target) {
  FrontEndText text = front_end_text(source, target);
  const bool is_vulkan = !text.vulkan_feature.empty();
  if (is_vulkan && target.extensions) refuse_vulkan();
  if (is_vulkan) std::ranges::for_each(text.extensions, refuse_unknown_meaning);
  const Compilation compilation(text.units, source, text.preamble, text.dialect);
  // It has compiled as GL GLSL.
  if (!compilation.ok() && !is_vulkan && target.vulkan)
    throw Unsupported("glslang cannot compile the kernel for Vulkan: " +
                      std::string(base::split_lines(compilation.log()).front()));
  if (!compilation.ok()) refuse(compilation, text, source);
  if (is_vulkan) {
    spirv::Program program(compilation.spirv());
    program.vulkan = true;
    text.constants = constants_of(program, given);
    for (std::string& unit : text.units) unit = specialised(unit, text.constants);
    const Compilation fixed(text.units, source, text.preamble, text.dialect);
    if (!fixed.ok()) refuse_constants(fixed, text, source);
  } else if (!given.constants.empty()) {
    throw InputError(source.files.front().path.string(), 0,
                     "the kernel has no specialisation constants; for macros, use `defines`");
  }
  // A Vulkan host may add the size to the module, and without one it is 1.
  if (!text.has_local_size && !is_vulkan && source.stage == shader::Stage::compute) {
    throw shader::CompileError(
        source.files.front().path.string() + ": the kernel has no local size; add `layout(local_size_x = 64) in;`",
        shader::CompileError::Compiler::glslang, source, true);
  }
  return text;
}

Module build(const KernelSource& given, const PreparedSource& source, const shader::Target& target) {
  const std::shared_ptr<const Module> as_gl = target.vulkan ? compile(given, {.language = target.language}) : nullptr;
  if (as_gl && as_gl->vulkan) return *as_gl;
  const FrontEndText text = checked_text(given, source, target);
  if (as_gl && text.variable_local_size) throw Unsupported("Vulkan has no local size that a dispatch chooses");
  const std::uint64_t fingerprint = fingerprint_of(text, source);
  // The profiles of one API mostly share a translation.
  static base::RecentCache<std::uint64_t, Module> translated(16);
  Module module = translated.get(fingerprint, [&] {
    Translation translation = translate(text, source);
    Module reflected = spirv::reflect(std::move(translation.program));
    reflected.folds_in_double = translation.folds_in_double;
    if (!reflected.vulkan) reflected.barrier_orders_shared = source.language != shader::Language{true, 310};
    if (text.dialect == Dialect::relaxed) restore_resources(reflected, as_gl.get());
    return reflected;
  });
  module.source = source;
  module.variable_local_size = text.variable_local_size;
  module.fingerprint = fingerprint;
  module.constants = text.constants;
  return module;
}

/// Equal for kernels that get the same text for glslang, and the same messages.
std::uint64_t key_of(const KernelSource& given, const PreparedSource& source, const shader::Target& target) {
  Hash key;
  key.add(target.vulkan ? "vulkan" : given.entry);
  for (const auto& [name, text] : given.constants) key.add(fmt::format("{} {}", name, text));
  key.add(shader::stage_names.at(static_cast<std::size_t>(source.stage)));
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

std::shared_ptr<const Module> compile_spirv(const KernelSource& given) {
  const shader::SourceFile& file = given.units.front();
  if (given.units.size() > 1)
    throw InputError(file.path.string(), 0, "a SPIR-V module is a whole kernel; link with spirv-link first");
  PreparedSource source{.files = {{file.path, ""}}, .stage = given.stage};
  Hash key;
  key.add(fmt::format("{} {}", key_of(given, source, {}), file.text));
  static base::RecentCache<std::uint64_t, std::shared_ptr<const Module>> cache(16);
  return cache.get(key.value(), [&] {
    const spirv::Words words = spirv::read_module(file, given.entry, given.stage);
    spirv::Program general(words);
    general.is_foreign = general.vulkan = true;
    std::vector<shader::Constant> constants = constants_of(general, given);
    Module module = spirv::reflect(spirv::specialised(words, constants, source));
    module.source = std::move(source);
    module.constants = std::move(constants);
    module.fingerprint = key.value();
    return std::make_shared<const Module>(std::move(module));
  });
}

std::shared_ptr<const Module> compile_glsl(const KernelSource& source, const Target& target) {
  if (!source.entry.empty() && source.entry != "main")
    throw InputError(source.units.front().path.string(), 0,
                     "GLSL starts at `main`; only a SPIR-V module has other entry points");
  const PreparedSource prepared = prepare(source, target);
  static base::RecentCache<std::uint64_t, std::shared_ptr<const Module>> cache(64);
  return cache.get(key_of(source, prepared, target),
                   [&] { return std::make_shared<const Module>(build(source, prepared, target)); });
}

}  // namespace

std::shared_ptr<const Module> compile(const KernelSource& source, const Target& target) {
  if (source.is_spirv() && target.extensions)
    throw Unsupported("the kernel is SPIR-V for Vulkan, which no GL driver takes");
  std::shared_ptr<const Module> module;
  try {
    module = source.is_spirv() ? compile_spirv(source) : compile_glsl(source, target);
  } catch (const Unsupported&) {
    // Then neither another version nor an extension would help.
    if (target.extensions && is_for_vulkan(source)) refuse_vulkan();
    throw;
  }
  // The cache does not tell a driver from `cpu`, unless the kernel may name an extension.
  if (target.extensions && module->vulkan) refuse_vulkan();
  check_limits(*module, target);
  return module;
}

void set_up(shader::Language language) { preprocess("", "", language, shader::Stage::compute); }

bool is_for_vulkan(const KernelSource& source) {
  if (source.is_spirv()) return true;
  if (std::ranges::none_of(source.units, may_be_vulkan, &shader::SourceFile::text)) return false;
  try {
    return !front_end_text(prepare(source, {}), {}).vulkan_feature.empty();
  } catch (const std::runtime_error&) {
    return false;
  }
}

std::optional<shader::Type> last_statement_type(const KernelSource& source, const shader::Target& target) {
  const PreparedSource prepared = prepare(source, target);
  static base::RecentCache<std::uint64_t, std::optional<shader::Type>> cache(64);
  return cache.get(key_of(source, prepared, target), [&] {
    Target as_gl = target;
    as_gl.vulkan = false;
    return statement_type(checked_text(source, prepared, as_gl), prepared);
  });
}

}  // namespace glparity::glsl
