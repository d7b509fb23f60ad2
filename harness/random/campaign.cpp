#include "harness/random/campaign.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <limits>

#include "harness/base/errors.hpp"
#include "harness/base/files.hpp"
#include "harness/base/stopwatch.hpp"
#include "harness/random/generator.hpp"
#include "harness/random/inquiry.hpp"
#include "harness/random/kernel_case.hpp"
#include "harness/report/output_file.hpp"
#include "harness/run/selection.hpp"

namespace glparity::random {

namespace fs = std::filesystem;

namespace {

constexpr double seconds_to_shrink = 60;

constexpr std::string_view first_line =
    "# Written by `glparity random`, which may replace it while this line is here.\n";

std::string as_comment(std::string_view text) {
  std::string lines;
  for (const std::string_view line : base::split_lines(text)) lines += fmt::format("// {}\n", line);
  return lines;
}

class Campaign {
 public:
  explicit Campaign(const CampaignOptions& options) : options_(options) {}

  void run(std::uint64_t seed, Driver& driver) {
    const shader::Target& target = driver.info().target;
    const auto skip = [&](const std::exception& error) {
      ++tally.skipped;
      options_.say(fmt::format("seed {} on {}: skipped\n{}", seed, driver.info().name, as_comment(error.what())));
    };
    try {
      Specimen specimen(random_kernel(seed, dialect_of(target, options_.fragments)), target);
      check(seed, specimen, driver, target);
      for (const std::unique_ptr<Driver>& model : options_.models) {
        // After one failure, the others would say the same.
        if (specimen.kernel.is_program() || !check(seed, specimen, *model, target)) break;
      }
      options_.observe(specimen);
      ++tally.kernels;
      if (specimen.kernel.is_program()) ++tally.programs;
    } catch (const shader::CompileError& error) {
      skip(error);
    } catch (const Unsupported& error) {
      skip(error);
    }
  }

  Tally tally;

 private:
  bool check(std::uint64_t seed, Specimen& specimen, Driver& driver, const shader::Target& target) {
    const std::optional<Incident> incident = inquire(specimen, driver, target, options_.bugs, seconds_to_shrink);
    if (!incident) return true;
    const std::string head = fmt::format("seed {} on {}", seed, driver.info().name);
    if (!incident->causes.empty()) {
      for (const std::string_view name : incident->causes) ++tally.known[name];
      options_.say(fmt::format("{}: known bug {}\n", head, fmt::join(incident->causes, " and ")));
      return false;
    }
    constexpr std::array words{"UNEXPLAINED escape", "inside its range, but outside the spread", "UNEXPLAINED crash",
                               "UNEXPLAINED hang", "UNEXPLAINED refusal"};
    const Failure& failure = incident->failure;
    const bool is_stray = failure.kind == Failure::Kind::stray;
    ++(is_stray ? tally.strays : tally.unexplained);
    options_.say(fmt::format("{}: {}\n{}{}", head, words.at(static_cast<std::size_t>(failure.kind)),
                             listing(incident->kernel, failure.lane), as_comment(failure.text)));
    if (!is_stray && !options_.out.empty()) write_case(seed, *incident, driver.info(), target);
    return false;
  }

  void write_case(std::uint64_t seed, const Incident& incident, const runtime::BackendInfo& backend,
                  const shader::Target& target) const {
    std::string head =
        fmt::format("{}# Seed {} on {}: {}; {}\n", first_line, seed, backend.name, backend.device, backend.driver);
    for (const std::string_view line : base::split_lines(incident.failure.text)) head += fmt::format("# {}\n", line);
    // Some operands stray outside their domain on purpose, and the ranges allow for that.
    std::vector<std::string_view> allowed;
    for (const analysis::FindingKind kind : Specimen(incident.kernel, target).findings())
      allowed.push_back(name_of(kind));
    if (!allowed.empty()) head += fmt::format("allow = [\"{}\"]\n", fmt::join(allowed, "\", \""));
    std::string stem = fmt::format("{}{}-{}", options_.fragments ? "fragment-" : "", seed, backend.name);
    std::ranges::replace(stem, ' ', '-');
    const fs::path file = base::place_for_case(options_.out, stem, first_line);
    report::write_file(file, head + "\n" + case_text(incident.kernel));
    options_.say(fmt::format("  case: {}\n", file.string()));
  }

  const CampaignOptions& options_;
};

}  // namespace

std::string Tally::summary() const {
  std::string text =
      fmt::format("{} kernels ran, {} of them programs; {} more were skipped\n", kernels, programs, skipped);
  for (const auto& [name, count] : known) text += fmt::format("known bug `{}`: {} kernels\n", name, count);
  return text +
         fmt::format("false alarms of the spread: {}\nunexplained escapes and crashes: {}\n", strays, unexplained);
}

Tally run_campaign(const Drivers& drivers, const CampaignOptions& options) {
  const base::Stopwatch watch;
  Campaign campaign(options);
  const std::uint64_t end =
      options.first + std::min(options.count, std::numeric_limits<std::uint64_t>::max() - options.first);
  std::uint64_t seed = options.first;
  for (; seed < end && !options.is_interrupted() && !(options.seconds && watch.seconds() >= *options.seconds); ++seed) {
    // By a hash, since a remainder would tie a shard to one driver.
    if (options.shard && !run::is_in_shard(std::to_string(seed), *options.shard)) continue;
    campaign.run(seed, *drivers[seed % drivers.size()]);
  }
  campaign.tally.next_seed = seed;
  return campaign.tally;
}

}  // namespace glparity::random
