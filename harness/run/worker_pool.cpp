#include "harness/run/worker_pool.hpp"

#include <poll.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>

namespace glparity::run {
namespace {

/// Drivers keep a little of every program that they compile. A fresh worker now and then keeps memory flat.
constexpr std::size_t parts_per_worker = 2000;
constexpr double long_seconds = 1;

int block_interrupts(sigset_t& old_mask) {
  sigset_t mask;
  sigemptyset(&mask);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action{};
    sigaction(signal, nullptr, &action);
    // Under nohup a hang-up must stay ignored.
    if (signal != SIGHUP || action.sa_handler != SIG_IGN) sigaddset(&mask, signal);
  }
  sigprocmask(SIG_BLOCK, &mask, &old_mask);
  return signalfd(-1, &mask, SFD_CLOEXEC);
}

}  // namespace

WorkerPool::WorkerPool(Work work, std::size_t workers, Timeouts timeouts)
    : work_(std::move(work)), timeouts_(timeouts), slots_(workers), signals_(block_interrupts(old_mask_)) {}

WorkerPool::~WorkerPool() {
  slots_.clear();
  sigprocmask(SIG_SETMASK, &old_mask_, nullptr);
}

int WorkerPool::run(const std::function<std::optional<Assignment>()>& next, const Receive& receive,
                    const Watch& watch) {
  const auto is_busy = [](const Slot& slot) { return !slot.assignment.parts.empty(); };
  for (bool more = true;;) {
    for (Slot& slot : slots_) {
      while (more && !is_busy(slot)) {
        std::optional<Assignment> assignment = next();
        more = assignment.has_value();
        if (more) slot.assignment = *std::move(assignment);
        if (is_busy(slot) && slot.served >= parts_per_worker) slot.worker.reset();
        if (is_busy(slot)) start_part(slot);
      }
    }
    if (std::ranges::none_of(slots_, is_busy)) return 0;
    if (const int signal = wait()) {
      for (Slot& slot : slots_) slot = {};
      return signal;
    }
    for (Slot& slot : slots_) {
      if (is_busy(slot)) collect(slot, receive);
    }
    if (watch) show_longest(watch);
  }
}

void WorkerPool::show_longest(const Watch& watch) const {
  const auto seconds = [](const Slot& slot) { return slot.assignment.parts.empty() ? 0 : slot.worker->elapsed(); };
  const Slot& longest = *std::ranges::max_element(slots_, {}, seconds);
  const char* const stage = seconds(longest) < long_seconds ? nullptr : longest.worker->stage();
  if (stage != nullptr) watch(longest.assignment.task, longest.assignment.parts.front(), stage, seconds(longest));
}

void WorkerPool::start_part(Slot& slot) {
  if (!slot.worker) {
    slot.worker = std::make_unique<Worker>(work_, timeouts_);
    slot.served = 0;
  }
  ++slot.served;
  slot.worker->start(slot.assignment.task, slot.assignment.parts.front());
}

void WorkerPool::collect(Slot& slot, const Receive& receive) {
  std::optional<model::Result> result = slot.worker->poll();
  if (!result) return;
  if (slot.worker->is_spent()) slot.worker.reset();
  std::deque<std::size_t>& parts = slot.assignment.parts;
  if (!receive(slot.assignment.task, parts.front(), *std::move(result))) parts.pop_front();
  if (!parts.empty()) start_part(slot);
}

int WorkerPool::wait() {
  std::vector<pollfd> watched{{signals_.get(), POLLIN, 0}};
  double seconds = 1;
  for (const Slot& slot : slots_) {
    if (slot.assignment.parts.empty()) continue;
    watched.push_back({slot.worker->channel(), POLLIN, 0});
    seconds = std::clamp(slot.worker->seconds_left(), 0.0, seconds);
  }
  ::poll(watched.data(), watched.size(), static_cast<int>(std::ceil(seconds * 1000)));
  signalfd_siginfo signal{};
  if (watched.front().revents == 0 || ::read(signals_.get(), &signal, sizeof signal) < 0) return 0;
  return static_cast<int>(signal.ssi_signo);
}

}  // namespace glparity::run
