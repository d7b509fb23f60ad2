#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "harness/shader/source.hpp"

namespace glparity::glsl {

/// The limit on one source file, and on a compilation unit with its includes.
inline constexpr std::size_t max_source_bytes = std::size_t{4} << 20;

/// GLSL, or the bytes of a SPIR-V module. Throws InputError if the file cannot be read.
shader::SourceFile read_source(const std::filesystem::path& path);

/// Texts that are part of the program, by their normalised relative paths.
using EmbeddedFiles = std::map<std::filesystem::path, std::string>;

/// The text that a file had at some other time; nothing if that is not known.
using Revision = std::function<std::optional<std::string>(const std::filesystem::path&)>;

/// A kernel as the user gives it.
struct KernelSource {
  std::vector<shader::SourceFile> units;  ///< compiled separately and linked
  std::vector<std::pair<std::string, std::string>> defines;
  std::vector<std::filesystem::path> include_directories;
  bool retarget = false;  ///< replace `#version` by the target's own
  /// The includes are libraries, perhaps of another stage: drop their `#version`, and all that `main` does not reach.
  bool prune = false;
  std::shared_ptr<const EmbeddedFiles> embedded;  ///< an include finds these before files on disk
  /// If set, the text that it gives for a path takes the place of that include on disk.
  Revision revision;
  shader::Stage stage = shader::Stage::compute;
  /// Numbers for specialisation constants, by name or id.
  std::vector<std::pair<std::string, std::string>> constants;
  std::string entry;  ///< of a SPIR-V module that has several

  /// Its one unit is a SPIR-V module, not text.
  [[nodiscard]] bool is_spirv() const;
};

/// Throws InputError for a missing include, an include cycle or an oversized source, and Unsupported if the target
/// does not accept the kernel's `#version`.
shader::PreparedSource prepare(const KernelSource& source, const shader::Target& target);

}  // namespace glparity::glsl
