#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace glparity::model {

/// What the command line changes in the cases that it runs.
struct Overrides {
  std::vector<std::pair<std::string, std::string>> set;  ///< `[params]`, or the uniforms of a bare kernel
  std::vector<std::pair<std::string, std::string>> defines;
  std::vector<std::filesystem::path> include_directories;
  std::optional<std::uint64_t> invocations;  ///< of a bare kernel or a function case
  std::optional<std::uint64_t> seed;
  bool retarget = false;

  friend bool operator==(const Overrides&, const Overrides&) = default;
};

}  // namespace glparity::model
