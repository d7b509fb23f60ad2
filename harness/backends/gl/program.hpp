#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "harness/backends/gl/context.hpp"
#include "harness/backends/gl/driver_layout.hpp"
#include "harness/backends/gl/uniforms.hpp"
#include "harness/base/recent_cache.hpp"
#include "harness/shader/module.hpp"

namespace glparity::gl {

/// Compiles and links `units`, which are those of `source` line for line. Throws CompileError with the driver's log. A
/// vertex or fragment shader is linked by itself.
Object link_program(const std::shared_ptr<Context>& context, const shader::PreparedSource& source,
                    const std::vector<std::string>& units);

/// The shaders of one program.
struct Stages {
  std::shared_ptr<const shader::Module> last;
  std::shared_ptr<const shader::Module> vertex;  ///< before a fragment shader; if null, a stand-in takes its place
  std::vector<std::string> captured;             ///< the outputs of a vertex shader alone, for transform feedback
};

/// Modules as the driver linked them, with a unit of its own for each resource wherever the API allows that.
class Program {
 public:
  struct Slot {
    std::optional<GLuint> unit;          ///< the binding point; unset if the driver dropped the resource
    std::optional<DriverLayout> layout;  ///< set if the driver's offsets are not the host's
    std::optional<LooseUniforms> uniforms;
  };

  /// Throws CompileError, or Unsupported if a limit explains the driver's refusal.
  Program(const std::shared_ptr<Context>& context, Stages stages);

  [[nodiscard]] GLuint name() const { return object_.name(); }
  [[nodiscard]] const shader::Module& module() const { return *stages_.last; }
  /// One for each resource of the module of that stage.
  [[nodiscard]] const std::vector<Slot>& slots(shader::Stage stage = shader::Stage::compute) const {
    return slots_.at(stage);
  }

 private:
  [[nodiscard]] Slot place(const shader::Resource& resource, GLuint free_unit) const;
  [[nodiscard]] Slot place_block(const shader::Resource& resource, GLuint free_unit) const;
  [[nodiscard]] Slot place_opaque(const shader::Resource& resource, GLuint free_unit) const;

  Stages stages_;
  Object object_;
  std::map<shader::Stage, std::vector<Slot>> slots_;
};

/// The most recently used programs of one context, by their source with its version and defines.
class ProgramCache {
 public:
  explicit ProgramCache(std::shared_ptr<Context> context) : context_(std::move(context)) {}

  [[nodiscard]] const std::shared_ptr<Context>& context() const { return context_; }
  std::shared_ptr<const Program> get(const Stages& stages);

 private:
  /// The hash comes first, so that the text is compared only to rule out a collision.
  using Key = std::pair<std::size_t, std::vector<std::string>>;

  std::shared_ptr<Context> context_;
  base::RecentCache<Key, std::shared_ptr<const Program>> programs_{64};
};

}  // namespace glparity::gl
