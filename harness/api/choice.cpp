#include "harness/api/choice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <iostream>

#include "harness/api/verdicts.hpp"
#include "harness/backends/registry.hpp"
#include "harness/report/summary.hpp"
#include "harness/run/backend_lists.hpp"
#include "harness/run/run_suite.hpp"

namespace glparity::inline v1 {

using api::on_each_backend;
using api::publish;
using model::Status;

namespace {

/// The last value of an option, which is taken out of the arguments; else that of a variable.
std::string take_option(int& argc, char** argv, const std::string& option, const char* variable) {
  const char* const from_environment = std::getenv(variable);
  std::string value = from_environment != nullptr ? from_environment : "";
  int kept = std::min(argc, 1);
  for (int i = 1; i < argc; ++i) {
    const std::string_view word = argv[i];
    if (word.starts_with(option + "=")) {
      value = word.substr(option.size() + 1);
    } else if (word != option) {
      argv[kept++] = argv[i];
    } else if (++i < argc) {
      value = argv[i];
    } else {
      throw InputError(option + " needs a value");
    }
  }
  if (kept < argc) argv[kept] = nullptr;
  argc = kept;
  return value;
}

/// The same for an option without a value, whose variable is 1.
bool take_flag(int& argc, char** argv, std::string_view option, const char* variable) {
  const char* const from_environment = std::getenv(variable);
  char** const end = argv + argc;
  char** const kept = std::remove(argv + std::min(argc, 1), end, option);
  if (kept != end) *kept = nullptr;
  argc = static_cast<int>(kept - argv);
  return kept != end || (from_environment != nullptr && std::string_view(from_environment) == "1");
}

void read_choice(BackendChoice& choice, int& argc, char** argv) {
  choice.on = run::parse_backends(take_option(argc, argv, "--on", "GLPARITY_ON"));
  choice.required = run::parse_required(take_option(argc, argv, "--require", "GLPARITY_REQUIRE"));
  choice.hardware = std::erase(choice.required, run::hardware_requirement) > 0;
  choice.device = take_option(argc, argv, "--device", "GLPARITY_DEVICE");
  choice.update_snapshots = take_flag(argc, argv, "--update-snapshots", "GLPARITY_UPDATE_SNAPSHOTS");
}

/// Of the API of that backend. For one without, any will do.
void require_hardware(const std::string& choice, const std::string& backend) {
  const runtime::DriverApi* const own = backends::abilities_of(backend).api;
  std::string found;
  for (const runtime::DriverApi* const driver_api : own != nullptr ? std::vector{own} : backends::driver_apis()) {
    try {
      const runtime::Device device = runtime::pick_device(*driver_api, choice);
      if (device.hardware) return;
      found = device.name + " is software";
    } catch (const Unsupported& reason) {
      found = reason.what();
    }
  }
  throw std::runtime_error("hardware is required, but " + found);
}

}  // namespace

BackendChoice::BackendChoice() {
  int none = 0;
  read_choice(*this, none, nullptr);
}

BackendChoice::BackendChoice(int& argc, char** argv) { read_choice(*this, argc, argv); }

Backend BackendChoice::open(const std::string& name) const {
  if (hardware) require_hardware(device, name);
  try {
    Backend backend(name, device);
    backend.update_snapshots(update_snapshots);
    return backend;
  } catch (const Unsupported& reason) {
    if (std::ranges::count(required, name) == 0) throw;
    throw std::runtime_error(fmt::format("{} is required, but {}", name, reason.what()));
  }
}

int run_main(int argc, char** argv, const std::function<bool(Backend&)>& test) {
  std::optional<BackendChoice> choice;
  try {
    choice.emplace(argc, argv);
    if (argc > 1)
      throw InputError(
          fmt::format("unknown argument `{}`; there are --on, --require, --device and --update-snapshots", argv[1]));
  } catch (const InputError& error) {
    std::cerr << error.what() << '\n';
    return report::exit_bad_input;
  }
  const std::vector<RunResult> results = on_each_backend(*choice, choice->on, [&](Backend& backend) {
    try {
      return publish(backend.name(), test(backend) ? Status::pass : Status::fail, "");
    } catch (const Unsupported& reason) {
      return publish(backend.name(), Status::skip, reason.what());
    } catch (const std::exception& error) {
      return publish(backend.name(), Status::fail, error.what());
    }
  });
  for (const RunResult& result : results) std::cout << result;
  return exit_code(results);
}

}  // namespace glparity::inline v1

namespace glparity::api {

using model::Status;

namespace {

RunResult run_on(const BackendChoice& choice, const std::string& name, const std::function<RunResult(Backend&)>& run) {
  std::optional<Backend> backend;
  try {
    backend = choice.open(name);
  } catch (const Unsupported& reason) {
    return publish(name, Status::skip, reason.what());
  } catch (const std::runtime_error& error) {
    return publish(name, Status::fail, error.what());
  }
  RunResult result = run(*backend);
  if (!result.skipped() || std::ranges::count(choice.required, name) == 0) return result;
  return publish(name, Status::fail, fmt::format("{} is required, but did not run: {}", name, result.message));
}

}  // namespace

std::vector<RunResult> on_each_backend(const BackendChoice& choice, const std::vector<std::string>& names,
                                       const std::function<RunResult(Backend&)>& run) {
  std::vector<RunResult> results;
  results.reserve(names.size());
  for (const std::string& name : names) results.push_back(run_on(choice, name, run));
  for (const std::string& name : choice.required) {
    if (std::ranges::count(names, name) != 0) continue;
    results.push_back(publish(name, Status::fail, name + " is required, but --on does not select it"));
  }
  return results;
}

}  // namespace glparity::api
