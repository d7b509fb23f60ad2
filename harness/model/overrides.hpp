#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "harness/shader/target.hpp"

namespace glparity::model {

/// What the command line changes in the cases that it runs.
struct Overrides {
  std::vector<std::pair<std::string, std::string>> set;  ///< `[params]`, or the uniforms of a bare kernel
  std::vector<std::pair<std::string, std::string>> defines;
  std::vector<std::filesystem::path> include_directories;
  std::optional<std::uint64_t> invocations;  ///< of a bare kernel or a function case
  std::optional<std::uint64_t> seed;
  bool retarget = false;
  bool guess = false;  ///< at the uniforms of a bare kernel

  std::optional<shader::Stage> stage;                ///< of a bare kernel or a function case
  std::optional<std::array<std::uint64_t, 2>> size;  ///< of a bare fragment shader
  std::string entry;                                 ///< of a bare SPIR-V module

  friend bool operator==(const Overrides&, const Overrides&) = default;
};

}  // namespace glparity::model
