#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "harness/random/driver.hpp"
#include "harness/random/known_bugs.hpp"
#include "harness/random/specimen.hpp"
#include "harness/report/report.hpp"

namespace glparity::random {

using Drivers = std::vector<std::unique_ptr<Driver>>;

struct CampaignOptions {
  std::uint64_t first = 0;
  std::uint64_t count = 1000;  ///< of seeds, also those of other shards
  std::optional<report::Shard> shard;
  std::optional<double> seconds;
  bool fragments = false;
  std::span<const KnownBug> bugs = known_bugs();
  std::filesystem::path out;  ///< gets a case for each unexplained failure, unless it is empty
  /// They too run every kernel of expressions, as it was compiled for the driver whose turn it is.
  std::span<const std::unique_ptr<Driver>> models;

  std::function<void(const std::string& lines)> say = [](const std::string&) {};
  /// Sees every kernel that has run.
  std::function<void(Specimen&)> observe = [](Specimen&) {};
  /// Asked before each seed.
  std::function<bool()> is_interrupted = [] { return false; };
};

struct Tally {
  std::uint64_t kernels = 0;
  std::uint64_t programs = 0;  ///< among them
  std::uint64_t skipped = 0;   ///< glslang refuses it, or the driver lacks what it needs
  std::map<std::string_view, std::uint64_t> known;
  std::uint64_t strays = 0;
  std::uint64_t unexplained = 0;
  std::uint64_t next_seed = 0;

  [[nodiscard]] std::string summary() const;
};

/// Runs the kernel of each seed on one of the drivers, which take turns by seed. Throws InputError if a case cannot be
/// written.
Tally run_campaign(const Drivers& drivers, const CampaignOptions& options);

}  // namespace glparity::random
