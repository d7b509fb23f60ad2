#include "tools/validate/model_drivers.hpp"

#include <algorithm>
#include <string>

#include "harness/analysis/simulated/simulation.hpp"
#include "harness/backends/cpu/cpu_backend.hpp"

namespace glparity::validate {
namespace {

/// It has no known bug, so the text that it gets is always that of the job.
class ModelDriver final : public random::Driver {
 public:
  /// `cpu`.
  ModelDriver() { info_.name = info_.device = "cpu"; }
  explicit ModelDriver(const simulated::Driver& driver) : driver_(driver) {
    driver_->freedoms = driver.freedoms.without({simulated::Freedom::decimals});
    info_.name = info_.device = "simulated driver " + std::to_string(driver.seed);
  }

  [[nodiscard]] const runtime::BackendInfo& info() const override { return info_; }
  bool has_bug(std::string_view /*name*/) override { return false; }

  std::optional<random::Failure> run(const std::string& /*text*/, const runtime::Job& job) override {
    if (!driver_) {
      cpu::make_cpu_backend({.threads = 1})->run(job);
      return std::nullopt;
    }
    simulated::Simulation simulation(job);
    const runtime::Job& finished = simulation.run(*driver_).finished;
    for (std::size_t i = 0; i < job.memories.size(); ++i) {
      if (job.writes(i)) std::ranges::copy(finished.memories[i]->read(), job.memories[i]->write().begin());
    }
    return std::nullopt;
  }

 private:
  std::optional<simulated::Driver> driver_;
  runtime::BackendInfo info_;
};

}  // namespace

random::Drivers model_drivers() {
  random::Drivers all;
  all.push_back(std::make_unique<ModelDriver>());
  for (const auto disturbance : {simulated::Disturbance::legal, simulated::Disturbance::rounding}) {
    for (const simulated::Driver& driver : drivers_for(disturbance))
      all.push_back(std::make_unique<ModelDriver>(driver));
  }
  return all;
}

}  // namespace glparity::validate
