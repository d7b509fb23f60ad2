#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "harness/model/result.hpp"

namespace glparity::report {

std::string_view glparity_version();

/// Part `index` of `count`, from 1.
struct Shard {
  std::uint32_t index = 1;
  std::uint32_t count = 1;
};

struct BackendRecord {
  std::string name;
  std::string device;
  std::string driver;
  bool hardware = false;
  std::string unavailable;  ///< the reason; empty if it opened

  friend bool operator==(const BackendRecord&, const BackendRecord&) = default;
};

/// What a report says about its run as a whole.
struct RunRecord {
  std::string version{glparity_version()};
  std::string cpu;
  std::optional<std::uint64_t> seed;  ///< unset: each case's own
  std::optional<Shard> shard;
  std::vector<BackendRecord> backends;
  std::vector<std::string> problems;  ///< what fails the run apart from its results, such as an unmet `--require`
  std::vector<analysis::SourceText> sources;  ///< taken out of the results' coverage, so that each is there once
  bool complete = true;                       ///< false if the run was cut short
};

struct Report {
  RunRecord run;
  std::vector<model::Result> results;
};

}  // namespace glparity::report
