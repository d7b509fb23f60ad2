#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "harness/model/value.hpp"
#include "harness/shader/module.hpp"

namespace glparity::read {

/// A guess at the inputs that a kernel wants: for a bare kernel, and for `glparity new`.
struct Draft {
  /// The value of a uniform, of a member of a buffer, or of a whole buffer.
  struct Setting {
    enum class Source : std::uint8_t {
      user,
      guess,
      size,  ///< a guess that follows from the size of the dispatch
    };

    std::string name;    ///< empty for a whole buffer
    model::Value value;  ///< its strings name `params`
    Source source = Source::user;
    std::string type;  ///< of a guess
  };

  struct Buffer {
    enum class Start : std::uint8_t { random, zero, empty };

    std::string name;  ///< binds by itself
    const shader::Resource* resource;
    Start start;
    std::vector<std::uint64_t> size;  ///< the axes of an image, or the length of an open array; else empty
    std::optional<std::uint64_t> seed;
    std::vector<Setting> settings;
    std::optional<std::int64_t> most;  ///< a guess at the `max` of its random integers
    bool is_filtered = false;          ///< a guess that a texture is `rgba16f`, and its filter linear

    /// Whether there is a setting for that member, or for all.
    [[nodiscard]] bool sets(const std::string& member, std::optional<Setting::Source> source = std::nullopt) const;
  };

  /// The invocations are spread over the axes that the local size or an image uses, in whole work groups. Each buffer
  /// gets an element for each. `pixels` overrule that for a fragment shader.
  Draft(std::shared_ptr<const shader::Module> kernel, std::uint64_t invocations,
        std::optional<std::array<std::uint64_t, 2>> pixels = std::nullopt);

  /// "length"; or "width", "height" and "depth".
  [[nodiscard]] std::string axis_name(std::size_t axis) const;
  /// Their product.
  [[nodiscard]] std::string length_name() const;
  /// The extent under those names.
  [[nodiscard]] model::Value::Table params() const;

  std::shared_ptr<const shader::Module> module;
  std::vector<std::uint64_t> extent;  ///< invocations on one to three axes
  std::uint64_t length = 1;           ///< invocations in all
  bool is_square = false;             ///< one uniform stands for both width and height
  std::vector<Buffer> buffers;
  std::vector<Setting> uniforms;
  std::vector<Setting> varyings;  ///< the inputs of a fragment shader
  model::Value::Table constants;  ///< the specialisation constants that the user has set
};

inline constexpr std::uint64_t default_invocations = 1024;
inline constexpr std::uint64_t default_pixels = std::uint64_t{64} * 64;

}  // namespace glparity::read
