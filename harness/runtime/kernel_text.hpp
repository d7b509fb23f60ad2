#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "harness/front/glsl/kernel_source.hpp"
#include "harness/numeric/scalar.hpp"
#include "harness/shader/source.hpp"

namespace glparity::runtime {

/// GLSL for exactly this value: also for NaN with its payload, infinities, subnormals and -0.
std::string glsl_literal(numeric::Number value);

/// Whether GLSL without comments has a type of 8 or 16 bits. A generated kernel with one is Vulkan GLSL.
bool names_small_type(std::string_view code);

/// "highp vec3"; a bool or a structure has no precision.
std::string with_precision(std::string_view type, numeric::Precision precision = numeric::Precision::high);

/// The one generator of kernels: `eval`, function cases, sweeps and the public KernelBuilder all write through it.
///
/// The kernel has no `#version`, so it runs on every profile, and gets the `#extension` lines that its text needs.
/// Declarations appear in the order in which they were added. Adding one again is harmless; adding another of the same
/// name throws InputError.
class KernelText {
 public:
  enum class Access : std::uint8_t { read, write, read_write };

  /// In the body: the `uint` number of the invocation in a launch of `linear_groups`.
  static constexpr std::string_view index = "glparity_index";

  /// Messages place the body's first line at that line of `path`.
  explicit KernelText(std::filesystem::path path, int line = 1) : path_(std::move(path)), line_(line) {}

  /// Includes the units of `library` and takes over its defines, folders and stage. What the body does not reach is
  /// dropped.
  void include(const glsl::KernelSource& library);
  void require_extension(std::string name) { extensions_.insert(std::move(name)); }

  /// Any text at global scope. `defines` hold for this text alone.
  void declare(const std::string& name, std::string_view text,
               const std::vector<std::pair<std::string, std::string>>& defines = {});
  /// The same for text that the harness has written. Messages place it at the body.
  void declare_generated(const std::string& name, std::string text) { add_declaration(name, std::move(text)); }
  /// `type` may end in an array's size: "float[4]".
  void uniform(const std::string& name, std::string_view type);
  /// A std430 block whose only member is the array `name`.
  void buffer(const std::string& name, std::string_view element, Access access = Access::read_write);
  /// `type` is "image2D" or the like, and `format` "rgba8".
  void image(const std::string& name, std::string_view type, std::string_view format, Access access);

  /// Statements that every invocation runs before the body, such as the loads of its inputs.
  void prologue(std::string_view statements) { prologue_.append(statements) += '\n'; }
  /// Text that follows the body, on a line of its own.
  void epilogue(std::string_view text) { epilogue_.append(text) += '\n'; }

  /// The kernel. Invocations whose index is `count` or more, a GLSL expression, do nothing.
  [[nodiscard]] glsl::KernelSource source(std::string_view body, std::string_view count,
                                          std::uint32_t local_size = 64) const;

 private:
  void add_declaration(const std::string& name, std::string scoped);

  std::filesystem::path path_;
  int line_;
  glsl::KernelSource library_;
  std::set<std::string> extensions_;
  std::map<std::string, std::string> declared_;
  std::string declarations_;
  bool declares_code_ = false;  ///< messages must be able to quote the lines before the body
  std::string prologue_;
  std::string epilogue_;
  std::map<std::string, int> bindings_;
  int storage_blocks_ = 0;
  int images_ = 0;
};

/// A generated fragment shader is drawn on this many columns, and on an even number of rows.
inline constexpr std::uint32_t linear_width = 256;

/// The work groups for `count` invocations of a generated kernel, at most 2^32, within every profile's limits.
std::array<std::uint32_t, 3> linear_groups(std::uint64_t count, std::uint32_t local_size = 64);

}  // namespace glparity::runtime
