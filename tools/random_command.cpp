#include <fmt/format.h>

#include <csignal>
#include <cstdio>
#include <limits>

#include "harness/backends/registry.hpp"
#include "harness/base/errors.hpp"
#include "harness/random/campaign.hpp"
#include "harness/random/worker_driver.hpp"
#include "harness/report/summary.hpp"
#include "harness/run/backend_lists.hpp"
#include "harness/run/selection.hpp"
#include "tools/commands.hpp"

namespace glparity::cli {

namespace {

volatile std::sig_atomic_t interrupting_signal = 0;

/// The first signal ends the run after its current seed, with a summary. A second one kills it.
void catch_interrupts() {
  struct sigaction action{};
  action.sa_handler = [](int signal) { interrupting_signal = signal; };
  action.sa_flags = static_cast<int>(SA_RESTART | SA_RESETHAND);
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
}

class RandomCommand final : public Command {
 public:
  void define(OptionTable& options) override {
    options.group("Seeds");
    options.value("--first", "SEED", "default: 0",
                  [this](const std::string& text) { campaign_.first = parse_count("--first", text); });
    options.value("--count", "N", "so many seeds; default: 1000, or with --seconds no limit",
                  [this](const std::string& text) { count_ = parse_count("--count", text); });
    options.value("--seconds", "N", "start no seed after so long",
                  [this](const std::string& text) { campaign_.seconds = parse_positive("--seconds", text); });
    options.value("--shard", "K/N", "only part K of N of those seeds",
                  [this](const std::string& text) { campaign_.shard = run::parse_shard(text); });
    options.value("--stage", "NAME", "compute or fragment; default: compute", [this](const std::string& text) {
      if (text != "compute" && text != "fragment")
        throw InputError(fmt::format("--stage {}: give compute or fragment", text));
      campaign_.fragments = text == "fragment";
    });
    options.group("Failures");
    options.path("--out", "DIR", "gets a small case for each; default: random-cases", campaign_.out);
    options.flag("--no-known-bugs", "treat the known bugs as any other", [this] { campaign_.bugs = {}; });
    options.group("Backends");
    options.value(
        "--on", "LIST", "they take turns; default: all GL profiles that a driver offers",
        [this](const std::string& names) { run::parse_backends(on_ += names + ","); }, "GLPARITY_ON");
    options.value(
        "--device", "TEXT", "EGL or Vulkan device, by index or part of its name",
        [this](const std::string& text) { device_ = text; }, "GLPARITY_DEVICE");
    options.value("--timeout", "SECONDS", "for the driver, on each kernel; default: 10",
                  [this](const std::string& text) { timeout_ = parse_positive("--timeout", text); });
  }

  int run(const std::vector<std::string>& arguments) override {
    if (!arguments.empty()) throw InputError("`random` takes only options: glparity random --seconds 600");
    if (count_ == 0U) throw InputError("--count 0: that is no seed");
    campaign_.count = count_.value_or(campaign_.seconds ? std::numeric_limits<std::uint64_t>::max() : campaign_.count);
    prepare_folder();
    catch_interrupts();
    const random::Drivers drivers = open_drivers();
    if (drivers.empty()) return report::exit_skipped;
    campaign_.is_interrupted = [] { return interrupting_signal != 0; };
    campaign_.say = [](const std::string& lines) {
      fmt::print("{}", lines);
      std::fflush(stdout);
    };
    const random::Tally tally = random::run_campaign(drivers, campaign_);
    fmt::print("{}to go on: --first {}\n", tally.summary(), tally.next_seed);
    if (interrupting_signal != 0) return 128 + interrupting_signal;
    if (tally.unexplained > 0) return report::exit_failed;
    return tally.kernels == 0 && tally.skipped > 0 ? report::exit_skipped : report::exit_passed;
  }

 private:
  /// The default one is made only with its first case.
  void prepare_folder() {
    std::error_code error;
    if (!campaign_.out.empty()) std::filesystem::create_directories(campaign_.out, error);
    if (error) throw InputError(campaign_.out.string(), 0, "cannot create this folder: " + error.message());
    if (campaign_.out.empty()) campaign_.out = "random-cases";
  }

  [[nodiscard]] random::Drivers open_drivers() const {
    random::Drivers drivers;
    for (const std::string& name : run::parse_backends(on_)) {
      if (on_.empty() && backends::abilities_of(name).api == nullptr) continue;
      try {
        const auto open = [name, device = device_] { return backends::open(name, device); };
        const runtime::BackendInfo& info =
            drivers.emplace_back(std::make_unique<random::WorkerDriver>(open, timeout_))->info();
        fmt::print("{}: {}; {}\n", info.name, info.device, info.driver);
        std::fflush(stdout);
      } catch (const Unsupported& error) {
        fmt::print("{}: skipped: {}\n", name, error.what());
      }
    }
    return drivers;
  }

  random::CampaignOptions campaign_;
  std::optional<std::uint64_t> count_;
  std::string on_;
  std::string device_;
  double timeout_ = 10;
};

}  // namespace

std::unique_ptr<Command> make_random_command() { return std::make_unique<RandomCommand>(); }

}  // namespace glparity::cli
