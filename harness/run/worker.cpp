#include "harness/run/worker.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <system_error>

#include "harness/base/parallel.hpp"
#include "harness/judge/causes.hpp"
#include "harness/report/json.hpp"

// The parent sends a Request. The worker answers with lines: any number of those of its Link, and then a result as
// JSON. A time limit is a number, findings are `!` and a result that has them, and `-` retires the worker.

namespace glparity::run {

using model::Result;
using model::Status;

namespace {

using Request = std::array<std::size_t, 2>;

constexpr off_t max_log_bytes = 16384;
/// Until the work sets its limit. A short limit for cases must not cut off the loading of a driver.
constexpr double least_preparation_seconds = 30;

int checked(int status) {
  if (status < 0) throw std::system_error(errno, std::generic_category(), "cannot start a worker process");
  return status;
}

/// A failure means that the other side is gone, which the next read shows.
void send_all(int channel, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t sent = send(channel, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return;
    bytes.remove_prefix(std::max<ssize_t>(sent, 0));
  }
}

using Stage = std::atomic<const char*>;

std::shared_ptr<Stage> shared_stage() {
  void* const page = mmap(nullptr, sizeof(Stage), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  checked(page == MAP_FAILED ? -1 : 0);
  return {new (page) Stage(), [](Stage* stage) { munmap(stage, sizeof(Stage)); }};
}

Result answer(const Work& work, const Request& request, int channel, Stage& stage) {
  try {
    const Link link{[channel](double seconds) { send_all(channel, fmt::format("{}\n", seconds)); },
                    [channel](const std::vector<analysis::Finding>& findings) {
                      send_all(channel, "!" + report::to_json(Result{.findings = findings}) + "\n");
                    },
                    [&stage](const char* name) { stage = name; }, [channel] { send_all(channel, "-\n"); }};
    return work(request[0], request[1], link);
  } catch (const std::bad_alloc&) {
    return {.status = Status::crash, .message = "the worker ran out of memory"};
  } catch (const std::exception& error) {
    return {.status = Status::crash, .message = fmt::format("internal error in glparity: {}", error.what())};
  }
}

/// Nothing may unwind from here into the frames of the parent.
[[noreturn]] void serve(const Work& work, int channel, int log, Stage& stage, pid_t parent) noexcept {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(0);
  // What a terminal sends to the whole group stays blocked, as the parent alone decides what Ctrl-C means.
  sigset_t deadly;
  sigemptyset(&deadly);
  sigaddset(&deadly, SIGTERM);
  sigprocmask(SIG_UNBLOCK, &deadly, nullptr);
  dup2(log, STDOUT_FILENO);
  dup2(log, STDERR_FILENO);
  for (Request request{}; recv(channel, request.data(), sizeof request, MSG_WAITALL) == sizeof request;) {
    const Result result = answer(work, request, channel, stage);
    std::fflush(stdout);
    send_all(channel, report::to_json(result) + "\n");
  }
  _exit(0);
}

}  // namespace

Descriptor::Descriptor(int descriptor) : descriptor_(checked(descriptor)) {}

Descriptor::~Descriptor() { close(descriptor_); }

Worker::Worker(const Work& work, Timeouts timeouts)
    : timeouts_(timeouts), log_(memfd_create("log", MFD_CLOEXEC)), stage_(shared_stage()) {
  fcntl(log_.get(), F_SETFL, O_APPEND);  // so that the worker starts over when the log is emptied
  std::array<int, 2> ends{};
  checked(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()));
  channel_.emplace(ends[0]);
  const Descriptor far_end(ends[1]);
  std::fflush(nullptr);
  base::end_threads();
  const pid_t parent = getpid();
  pid_ = checked(fork());
  if (pid_ == 0) serve(work, far_end.get(), log_.get(), *stage_, parent);
}

Worker::~Worker() {
  if (pid_ > 0) reap();
}

void Worker::start(std::size_t task, std::size_t part) {
  started_ = std::chrono::steady_clock::now();
  limit_ = std::max(timeouts_.seconds, least_preparation_seconds);
  announced_.clear();
  *stage_ = nullptr;
  const Request request{task, part};
  send_all(channel(), {reinterpret_cast<const char*>(request.data()), sizeof request});
}

double Worker::elapsed() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - started_).count();
}

std::optional<Result> Worker::poll() {
  std::array<char, 65536> buffer;
  ssize_t size = 0;
  while ((size = recv(channel(), buffer.data(), buffer.size(), MSG_DONTWAIT)) > 0)
    received_.append(buffer.data(), size);
  const bool dead = size == 0 || errno != EAGAIN;

  std::optional<Result> result = take_reply();
  if (!result && dead) {
    result = cut_short({judge::Symptom::crash, "the worker process " + reap()});
  } else if (!result && seconds_left() <= 0) {
    reap();
    judge::Complaint complaint{judge::Symptom::timeout,
                               fmt::format("no result after {} s", limit_),
                               {"if the case is only slow, raise its `timeout`, or --timeout"}};
    if (stage() != nullptr) complaint.advice.push_back(fmt::format("it was {}", stage()));
    result = cut_short(std::move(complaint));
  } else if (result && result->status == Status::crash) {
    is_spent_ = true;
    if (!announced_.empty()) result = cut_short({judge::Symptom::crash, result->message});
  }
  if (result) {
    const std::string printed = take_log();
    if (result->went_wrong() && !printed.empty()) result->log += (result->log.empty() ? "" : "\n") + printed;
  }
  return result;
}

Result Worker::wait() {
  std::optional<Result> result;
  while (!(result = poll())) {
    pollfd waiting{channel(), POLLIN, 0};
    ::poll(&waiting, 1, static_cast<int>(std::ceil(1000 * std::clamp(seconds_left(), 0.0, 1.0))));
  }
  return *std::move(result);
}

Result Worker::cut_short(judge::Complaint complaint) {
  is_spent_ = true;
  return judge::decide({.result = {.seconds = elapsed(), .findings = announced_}, .complaints = {std::move(complaint)}})
      .result;
}

std::optional<Result> Worker::take_reply() {
  for (std::size_t end = 0; (end = received_.find('\n')) != std::string::npos;) {
    const std::string line = received_.substr(0, end);
    received_.erase(0, end + 1);
    if (line.starts_with('{')) return report::parse_result(line);
    if (line.starts_with('!')) {
      announced_ = report::parse_result(line.substr(1)).findings;
    } else if (line == "-") {
      is_spent_ = true;
    } else {
      started_ = std::chrono::steady_clock::now();
      limit_ = timeouts_.fixed ? timeouts_.seconds : std::strtod(line.c_str(), nullptr);
    }
  }
  return std::nullopt;
}

std::string Worker::reap() {
  kill(pid_, SIGKILL);
  int status = 0;
  waitpid(pid_, &status, 0);
  pid_ = 0;
  return WIFSIGNALED(status) ? fmt::format("died of signal {} ({})", WTERMSIG(status), strsignal(WTERMSIG(status)))
                             : fmt::format("exited with code {}", WEXITSTATUS(status));
}

std::string Worker::take_log() {
  const off_t size = lseek(log_.get(), 0, SEEK_END);
  if (size <= 0) return "";
  const off_t start = std::max<off_t>(0, size - max_log_bytes);
  std::string text(size - start, '\0');
  text.resize(std::max<ssize_t>(0, pread(log_.get(), text.data(), text.size(), start)));
  checked(ftruncate(log_.get(), 0));
  return text;
}

}  // namespace glparity::run
