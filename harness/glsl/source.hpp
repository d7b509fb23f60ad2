#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "harness/glsl/target.hpp"

namespace glparity {

/// The limit on one source file, and on a compilation unit with its includes.
inline constexpr std::size_t max_source_bytes = std::size_t{4} << 20;

/// GLSL text and where the user keeps it.
struct SourceFile {
  std::filesystem::path path;  ///< for messages; includes are looked up beside it first
  std::string text;
  int first_line = 1;  ///< the line of `path` on which `text` starts, for source inside a case file
};

/// Throws InputError if the file cannot be read.
SourceFile read_source(const std::filesystem::path& path);

/// Texts that are part of the program, by their normalised relative paths.
using EmbeddedFiles = std::map<std::filesystem::path, std::string>;

/// A kernel as the user gives it.
struct KernelSource {
  std::vector<SourceFile> units;  ///< compiled separately and linked
  std::vector<std::pair<std::string, std::string>> defines;
  std::vector<std::filesystem::path> include_directories;
  bool retarget = false;  ///< replace `#version` by the target's own
  /// The includes are libraries, perhaps of another stage: drop their `#version`, and all that `main` does not reach.
  bool prune = false;
  std::shared_ptr<const EmbeddedFiles> embedded;  ///< an include finds these before files on disk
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

  [[nodiscard]] Origin origin(std::size_t unit, int line) const;
  /// The user's text of a line.
  [[nodiscard]] std::string line_text(Origin origin) const;
  /// A compiler's log for one unit, with its positions ("0:12(3)", "0(12)", "0:12") as the user's file and line.
  [[nodiscard]] std::string translate_log(std::size_t unit, std::string_view log) const;
};

/// Throws InputError for a missing include, an include cycle or an oversized source, and Unsupported if the target
/// does not accept the kernel's `#version`.
PreparedSource prepare(const KernelSource& source, const Target& target);

}  // namespace glparity
