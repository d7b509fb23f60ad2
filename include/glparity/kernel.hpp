// Kernels, their C++ twins, and pipelines of them.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "glparity/data.hpp"
#include "glparity/plugin.h"

namespace glparity::inline v1 {

/// What a twin gets: the buffers and uniforms of one dispatch, by the kernel's names. A wrong name or type throws
/// InputError.
class Arguments {
 public:
  explicit Arguments(const glparity_launch& launch) : launch_(launch) {}

  template <class T>
  [[nodiscard]] std::span<T> buffer(std::string_view name) const {
    static const DataType type = TypeOf<std::remove_const_t<T>>::get();
    const glparity_argument& argument = find(name, type, true);
    return {static_cast<T*>(argument.data), argument.size / sizeof(T)};
  }

  /// A `bool` is a `std::uint32_t` here.
  template <class T>
  [[nodiscard]] T uniform(std::string_view name) const {
    static const DataType type = TypeOf<T>::get();
    T value;
    std::memcpy(static_cast<void*>(&value), find(name, type, false).data, sizeof value);
    return value;
  }

  [[nodiscard]] glm::uvec3 groups() const { return {launch_.groups[0], launch_.groups[1], launch_.groups[2]}; }
  [[nodiscard]] glm::uvec3 local_size() const {
    return {launch_.local_size[0], launch_.local_size[1], launch_.local_size[2]};
  }

 private:
  [[nodiscard]] const glparity_argument& find(std::string_view name, const DataType& type, bool as_array) const;

  const glparity_launch& launch_;
};

/// GLSL with its bindings and uniforms. A copy has settings of its own.
///
/// Names and types are checked against the kernel as each backend compiles it, before anything is dispatched.
class Kernel {
 public:
  struct State;

  /// These throw InputError if there is no such file, name or plugin.
  static Kernel from_file(const std::filesystem::path& path);
  /// `name` is for messages, and includes are looked up beside it.
  static Kernel from_source(std::string text, const std::filesystem::path& name = "source");
  /// One that `glparity_embed_kernels` or `load_plugin` registered. The folders and extension may be left out.
  static Kernel named(std::string_view name);
  /// `name` may be left out if the plugin has one kernel. It stays loaded while a kernel or pipeline uses it.
  static Kernel from_plugin(const std::filesystem::path& library, std::string_view name = "");

  explicit Kernel(State state);

  Kernel& define(std::string name, std::string value = "1");
  Kernel& include_directory(std::filesystem::path directory);
  /// Replaces the kernel's `#version` by each backend's own.
  Kernel& retarget();
  /// Adds the source of `other` as further compilation units.
  Kernel& link(const Kernel& other);

  /// By a block's name, its instance name or the name of its only member; or an image's, sampler's or counter's;
  /// or that of an attribute, or of a shader's output.
  Kernel& bind(std::string name, const AnyBuffer& buffer, const Sampler& sampler = {});
  /// The same for one level of an image, and for some bytes of a buffer.
  Kernel& bind_level(std::string name, const AnyBuffer& image, std::uint32_t level, const Sampler& sampler = {});
  Kernel& bind_range(std::string name, const AnyBuffer& buffer, std::size_t offset, std::size_t size);
  /// An input of a fragment shader: one value, those at two opposite corners, or all four corners, row after row.
  Kernel& varying(std::string name, const std::vector<Data>& values);
  /// A loose uniform, a member of a uniform block, or a part of one: "weights[2]". The type must be the same as GLSL's.
  Kernel& set(std::string name, Data value);
  /// A specialisation constant of Vulkan GLSL, by its name or its id.
  Kernel& constant(std::string name, const Data& value);
  /// For a kernel with `local_size_variable`.
  Kernel& local_size(std::uint32_t x, std::uint32_t y = 1, std::uint32_t z = 1);

  /// A twin that does a whole dispatch at once.
  Kernel& twin(std::function<void(const Arguments&)> whole);
  /// A twin that is called for each `gl_GlobalInvocationID`, one after another, also for those that fill the last
  /// group.
  Kernel& twin(std::function<void(const Arguments&, glm::uvec3)> per_invocation);

  [[nodiscard]] const std::shared_ptr<const State>& state() const { return state_; }

 private:
  State& edit();

  std::shared_ptr<const State> state_;
};

/// Registers every kernel of a plugin for `Kernel::named` and for case files, until the program ends.
void load_plugin(const std::filesystem::path& library);

/// For the code that `glparity_embed_kernels` writes: names and texts of files that may include each other.
void register_kernels(std::span<const std::pair<std::string_view, std::string_view>> files);

/// The size of a dispatch on one to three axes.
template <class Unit>
struct LaunchSize {
  template <std::integral X, std::integral Y = int, std::integral Z = int>
  explicit LaunchSize(X x, Y y = 1, Z z = 1)
      : axes{static_cast<std::uint64_t>(x), static_cast<std::uint64_t>(y), static_cast<std::uint64_t>(z)} {}

  std::array<std::uint64_t, 3> axes;
};

/// Rounded up to whole groups.
using Invocations = LaunchSize<struct InInvocations>;
using Groups = LaunchSize<struct InGroups>;

/// Three group counts that an earlier stage may compute, from element `first` of a buffer.
struct Indirect {
  Buffer<std::uint32_t> counts;
  std::size_t first = 0;
};

/// Dispatches and draws in order; each sees what the earlier ones wrote. It keeps its buffers alive, and can be run any
/// number of times on any backend.
class Pipeline {
 public:
  struct Stage {
    Kernel kernel;
    std::variant<Invocations, Groups, Indirect> size;
    bool on_cpu = false;
    std::optional<Kernel> vertex;  ///< that feeds a fragment shader
  };

  Pipeline() = default;
  explicit Pipeline(Stage stage) : stages_{std::move(stage)} {}

  Pipeline& operator+=(Pipeline next) {
    for (Stage& stage : next.stages_) stages_.push_back(std::move(stage));
    return *this;
  }

  friend Pipeline operator>>(Pipeline first, Pipeline second) {
    first += std::move(second);
    return first;
  }

  /// The same stages, run by `cpu` whatever the backend.
  [[nodiscard]] Pipeline on_cpu() const {
    Pipeline pinned = *this;
    for (Stage& stage : pinned.stages_) stage.on_cpu = true;
    return pinned;
  }

  [[nodiscard]] std::span<const Stage> stages() const { return stages_; }

 private:
  std::vector<Stage> stages_;
};

/// One stage, with the bindings and uniforms that `kernel` has now.
inline Pipeline dispatch(const Kernel& kernel, std::variant<Invocations, Groups, Indirect> size) {
  return Pipeline({kernel, std::move(size)});
}

using Vertices = LaunchSize<struct InVertices>;
using Pixels = LaunchSize<struct InPixels>;

/// Fills the images that are bound to the outputs of a fragment shader. `size` is for one that has none.
Pipeline draw(const Kernel& fragment, Pixels size = Pixels(0));
/// The same on the rectangle whose four corners `vertex` makes.
Pipeline draw(const Kernel& vertex, const Kernel& fragment, Pixels size = Pixels(0));
/// A vertex shader alone, from the buffers of its attributes into those of its outputs.
Pipeline draw(const Kernel& vertex, Vertices count);

}  // namespace glparity::inline v1
