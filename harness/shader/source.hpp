#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <limits>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "harness/shader/target.hpp"

namespace glparity::shader {

/// GLSL text and where the user keeps it.
struct SourceFile {
  std::filesystem::path path;  ///< for messages; includes are looked up beside it first
  std::string text;
  int first_line = 1;  ///< the line of `path` on which `text` starts, for source inside a case file
  /// In a generated kernel: the lines of `path` that are the user's. Messages place all others at the nearest of these.
  int first_own_line = std::numeric_limits<int>::min();
  int last_own_line = std::numeric_limits<int>::max();

  [[nodiscard]] bool is_generated() const { return last_own_line != std::numeric_limits<int>::max(); }
};

/// A kernel as a driver gets it: with its `#version`, defines and includes in place.
struct PreparedSource {
  Language language;
  std::vector<std::string> units;
  std::vector<SourceFile> files;  ///< every file that the units are made of

  /// Where a line of a unit came from. Units hold no `#line`, as drivers disagree on what it means.
  struct Origin {
    std::uint32_t file = 0;  ///< index into `files`
    int line = 0;            ///< in that file's `path`
  };
  std::vector<std::vector<Origin>> origins;  ///< by unit, then by line - 1
  Stage stage = Stage::compute;
  bool compatibility = false;  ///< a desktop shader that may use the builtins of the compatibility profile
  bool is_shadertoy = false;   ///< a `mainImage`, which has been given its uniforms and a `main`

  [[nodiscard]] Origin origin(std::size_t unit, int line) const;
  /// The user's text of a line.
  [[nodiscard]] std::string line_text(Origin origin) const;
  /// A compiler's log for one unit, with its positions ("0:12(3)", "0(12)", "0:12") as the user's file and line.
  [[nodiscard]] std::string translate_log(std::size_t unit, std::string_view log) const;
};

}  // namespace glparity::shader
