#include "harness/random/worker_driver.hpp"

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <system_error>
#include <utility>

#include "harness/base/errors.hpp"
#include "harness/base/files.hpp"
#include "harness/base/stopwatch.hpp"
#include "harness/plan/planner.hpp"
#include "harness/random/kernel_case.hpp"
#include "harness/read/load.hpp"
#include "harness/run/bundled.hpp"
#include "harness/run/trial.hpp"

namespace glparity::random {

using model::Result;
using model::Status;

namespace {

/// Drivers keep a little of every program that they compile.
constexpr std::size_t kernels_per_worker = 2000;
/// In seconds. Its milliseconds fit any `size_t`.
constexpr double longest_timeout = 1e6;

void post(const run::Descriptor& mailbox, std::string_view bytes) {
  if (ftruncate(mailbox.get(), 0) < 0 || pwrite(mailbox.get(), bytes.data(), bytes.size(), 0) != std::ssize(bytes))
    throw std::system_error(errno, std::generic_category(), "cannot write to a worker process");
}

std::string collect(const run::Descriptor& mailbox) {
  std::string bytes(std::max<off_t>(lseek(mailbox.get(), 0, SEEK_END), 0), '\0');
  if (pread(mailbox.get(), bytes.data(), bytes.size(), 0) != std::ssize(bytes))
    throw std::system_error(errno, std::generic_category(), "cannot read from a worker process");
  return bytes;
}

/// What a Target holds beside its extensions, which follow as lines.
struct TargetHead {
  shader::Language language;
  shader::Limits limits;
  bool has_extensions = false;
  bool vulkan = false;
};

std::string packed(const shader::Target& target) {
  const TargetHead head{target.language, target.limits, target.extensions.has_value(), target.vulkan};
  std::string bytes(reinterpret_cast<const char*>(&head), sizeof head);
  if (!target.extensions) return bytes;
  for (const std::string& name : *target.extensions) bytes.append(name) += '\n';
  return bytes;
}

shader::Target unpacked(std::string_view bytes) {
  TargetHead head;
  std::memcpy(&head, bytes.data(), sizeof head);
  shader::Target target{.language = head.language, .limits = head.limits, .vulkan = head.vulkan};
  if (!head.has_extensions) return target;
  target.extensions.emplace();
  for (const std::string_view name : base::split_lines(bytes.substr(sizeof head))) target.extensions->emplace(name);
  return target;
}

}  // namespace

WorkerDriver::WorkerDriver(Open open, double timeout)
    : open_(std::move(open)), timeout_(timeout), mailbox_(memfd_create("mailbox", MFD_CLOEXEC)) {
  const Result result = ask(Task::describe, "");
  if (result.status == Status::skip) throw Unsupported(result.message);
  if (result.status != Status::pass) throw DriverError(result.message);
  info_ = {result.backend, result.device, result.driver, result.hardware, unpacked(collect(mailbox_))};
}

std::optional<Failure> WorkerDriver::run(const std::string& text, const runtime::Job& job) {
  const base::Stopwatch watch;
  const Result result = ask(Task::run, text);
  if (result.status == Status::skip) throw Unsupported(result.message);
  if (result.status == Status::timeout) return Failure{Failure::Kind::hang, result.message};
  if (result.status != Status::pass)
    return Failure{result.status == Status::fail ? Failure::Kind::refusal : Failure::Kind::crash, result.message};
  slowest_ = std::max(slowest_, watch.seconds());
  const std::string bytes = collect(mailbox_);
  std::span<const std::byte> rest = std::as_bytes(std::span(bytes));
  for (std::size_t i = 0; i < job.memories.size(); ++i) {
    const std::size_t size = job.memories[i]->size();
    if (size > rest.size()) throw std::logic_error("a kernel has other buffers in the worker");
    if (job.writes(i)) std::ranges::copy(rest.first(size), job.memories[i]->write().begin());
    rest = rest.subspan(size);
  }
  return std::nullopt;
}

bool WorkerDriver::has_bug(std::string_view name) {
  if (const auto known = bugs_.find(name); known != bugs_.end()) return known->second;
  const Result result =
      ask(Task::judge_file, (run::bundled_suites() / "driver-bugs" / fmt::format("{}.toml", name)).string());
  if (result.bad_input) throw InputError(result.message);
  // `cpu` passes each of these cases, and a driver that refuses one gets no cause.
  return bugs_[std::string(name)] =
             result.status == Status::fail || result.status == Status::crash || result.status == Status::timeout;
}

Result WorkerDriver::ask(Task task, std::string_view message) {
  if (++served_ % kernels_per_worker == 0) worker_.reset();
  if (!worker_) {
    worker_ = std::make_unique<run::Worker>(
        [this](std::size_t number, std::size_t milliseconds, const run::Link& link) {
          return work(static_cast<Task>(number), static_cast<double>(milliseconds) / 1000, link);
        },
        run::Timeouts{});
  }
  post(mailbox_, message);
  // The limit for kernels may be too short to load a driver, or to analyse a case.
  const double timeout = task != Task::run ? run::Timeouts{}.seconds
                         : is_impatient_   ? std::min(timeout_, 0.5 + (2 * slowest_))
                                           : std::min(timeout_, longest_timeout);
  worker_->start(static_cast<std::size_t>(task), static_cast<std::size_t>(std::ceil(1000 * timeout)));
  Result result = worker_->wait();
  if (worker_->is_spent()) worker_.reset();
  return result;
}

Result WorkerDriver::work(Task task, double timeout, const run::Link& link) {
  try {
    if (!backend_) backend_ = open_();
    link.set_timeout(timeout);
    if (task == Task::describe) {
      post(mailbox_, packed(backend_->info().target));
      Result result;
      run::describe_backend(result, backend_->info());
      return result;
    }
    if (task == Task::judge_file) {
      const model::Case test =
          read::load_case(read::find_cases(std::array{std::filesystem::path(collect(mailbox_))}).front());
      run::Trial trial([&test](const shader::Target& target) { return plan::make_plan(test, target); },
                       run::trial_options(test));
      return trial.run(*backend_, link).result;
    }
    const runtime::Job job = plan_of(collect(mailbox_), backend_->info().target).job;
    backend_->run(job);
    std::string bytes;
    for (const auto& memory : job.memories)
      bytes.append(reinterpret_cast<const char*>(memory->read().data()), memory->size());
    post(mailbox_, bytes);
    return {};
  } catch (const Unsupported& error) {
    return {.status = Status::skip, .message = error.what()};
  } catch (const DriverError& error) {
    return {.status = Status::crash, .message = error.what()};
  } catch (const InputError& error) {
    return {.status = Status::fail, .cause = model::Cause::unknown, .bad_input = true, .message = error.what()};
  } catch (const std::runtime_error& error) {
    return {.status = Status::fail, .cause = model::Cause::unknown, .message = error.what()};
  }
}

}  // namespace glparity::random
