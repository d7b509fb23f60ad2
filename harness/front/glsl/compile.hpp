#pragma once

#include <memory>
#include <optional>

#include "harness/front/glsl/kernel_source.hpp"
#include "harness/shader/module.hpp"

namespace glparity::glsl {

/// Compiles and reflects a kernel. Recent results are cached by a hash of the prepared source and the target.
///
/// Throws CompileError, what `prepare` throws, and Unsupported for a missing extension, a type that the target lacks,
/// or a local size or shared memory beyond its limits.
std::shared_ptr<const shader::Module> compile(const KernelSource& source, const shader::Target& target);

/// Has glslang build its tables for a language, which it would otherwise do at the first kernel.
void set_up(shader::Language language);

/// Whether it is Vulkan GLSL or SPIR-V. A kernel with a fault in its text is not.
bool is_for_vulkan(const KernelSource& source);

/// The std430 type of `e`, for a kernel whose `main` ends with `(e);`. Nothing if it has no value to store. Throws as
/// `compile` does.
std::optional<shader::Type> last_statement_type(const KernelSource& source, const shader::Target& target);

}  // namespace glparity::glsl
