#include <algorithm>
#include <bit>
#include <deque>
#include <future>
#include <optional>

#include "harness/backends/cpu/cpu_backend.hpp"
#include "harness/base/parallel.hpp"
#include "harness/sweep/kernel.hpp"
#include "harness/sweep/method.hpp"
#include "harness/sweep/part_judge.hpp"

namespace glparity::sweeps {
namespace {

/// Parts that the devices have been given and the judges not yet: one being computed, one being copied.
constexpr std::size_t parts_in_flight = 2;
/// For the results of all backends in all slots.
constexpr std::size_t ring_bytes = std::size_t{160} << 20;

/// The streams of a sweep, which have to be closed last first.
struct Streams {
  Streams() = default;
  Streams(const Streams&) = delete;
  Streams& operator=(const Streams&) = delete;
  ~Streams() {
    while (!all.empty()) all.pop_back();
  }

  std::vector<std::unique_ptr<PartStream>> all;  ///< null for a host function
};

/// One place in the ring, with the judge of what arrives there.
struct Slot {
  Slot(const Question& question, const Grid& grid, std::span<const Subject> subjects)
      : judge(question, grid, subjects), host_results(subjects.size()) {}

  PartJudge judge;
  std::vector<std::vector<std::uint32_t>> host_results;
  std::optional<PartStream> yardstick;  ///< once a part has needed it
  std::size_t part = 0;
  std::future<std::vector<model::SweepFigures>> figures;
};

class Exhaustive final : public Method {
 public:
  explicit Exhaustive(const Question& question) : question_(question), grid_(question.axes, question.sweep.stride) {}

  [[nodiscard]] std::size_t part_count() const override { return grid_.part_count(); }
  [[nodiscard]] bool has_reference() const override {
    return PartJudge::measures(question_) || !question_.sweep.against.empty();
  }

  void run(std::span<const Contestant> contestants, std::span<const Subject> subjects,
           std::span<const std::size_t> parts, const Collect& collect) override {
    const std::size_t slot_count = slots_for(contestants.size(), parts.size());
    Streams streams;
    for (std::size_t i = 0; i < contestants.size(); ++i) {
      runtime::Executor* const backend = contestants[i].backend;
      streams.all.push_back(backend == nullptr
                                ? nullptr
                                : std::make_unique<PartStream>(*backend, subjects[i], grid_, slot_count, shape()));
    }
    std::deque<Slot> slots;
    while (slots.size() < slot_count) slots.emplace_back(question_, grid_, subjects);
    base::Background judges;

    // A slot is collected one turn of the ring after it was submitted.
    for (std::size_t step = 0; step < parts.size() + slot_count; ++step) {
      Slot& slot = slots[step % slot_count];
      if (slot.figures.valid()) collect(slot.part, slot.figures.get());
      if (step < parts.size()) {
        slot.part = parts[step];
        for (const auto& stream : streams.all) {
          if (stream) stream->submit(step % slot_count, slot.part);
        }
      }
      const std::size_t lag = std::min(parts_in_flight, slot_count - 1);
      if (step >= lag && step - lag < parts.size()) {
        const std::size_t ready = (step - lag) % slot_count;
        hand_over(slots[ready], ready, streams, contestants, judges);
      }
    }
  }

 private:
  /// llvmpipe's budget for loops is shared by all inputs of an invocation, and many copies of a library compile slowly.
  [[nodiscard]] KernelShape shape() const {
    if (question_.sweep.library.units.empty()) return {};
    return {.inputs = question_.call.has_loop() ? 1U : 4U};
  }

  [[nodiscard]] std::size_t slots_for(std::size_t streams, std::size_t parts) const {
    const std::size_t bytes = streams * grid_.part_size() * question_.call.components * sizeof(std::uint32_t);
    const std::size_t wanted = std::min(exec::usable_cores() + parts_in_flight + 1, parts + 1);
    return std::clamp<std::size_t>(ring_bytes / bytes, std::min<std::size_t>(2, wanted), wanted);
  }

  void hand_over(Slot& slot, std::size_t index, const Streams& streams, std::span<const Contestant> contestants,
                 base::Background& judges) const {
    std::vector<Words> results;
    results.reserve(streams.all.size());
    for (const auto& stream : streams.all) results.push_back(stream ? stream->wait(index) : Words());
    slot.figures = judges.start([this, &slot, contestants, results]() mutable {
      for (std::size_t i = 0; i < contestants.size(); ++i) {
        if (contestants[i].host) results[i] = compute(contestants[i].host, slot.part, slot.host_results[i]);
      }
      if (PartJudge::yardstick(question_) == nullptr) return slot.judge.judge(slot.part, results, {});
      return slot.judge.judge(slot.part, results, [this, &slot] { return run_yardstick(slot); });
    });
  }

  /// On the thread of the slot's judge, so that a fast device does not wait for one thread to do it for all.
  Words run_yardstick(Slot& slot) const {
    if (!slot.yardstick) slot.yardstick.emplace(*cpu_, *PartJudge::yardstick(question_), grid_, 1, shape());
    slot.yardstick->submit(0, slot.part);
    return slot.yardstick->wait(0);
  }

  Words compute(const std::function<float(float)>& host, std::size_t part, std::vector<std::uint32_t>& results) const {
    results.assign(grid_.part_size(), 0);
    const Axis& axis = grid_.axes().front();
    for (const Run run : grid_.runs(part)) {
      for (std::uint32_t i = run.offset; i < run.offset + run.count; ++i) {
        const std::uint32_t pattern = grid_.pattern(part, i);
        const float x = axis.is_half() ? axis.value(pattern).as<float>() : std::bit_cast<float>(pattern);
        results[i] = std::bit_cast<std::uint32_t>(host(x));
      }
    }
    return results;
  }

  const Question& question_;
  Grid grid_;
  std::unique_ptr<runtime::Executor> cpu_ = cpu::make_cpu_backend({.threads = 1});
};

}  // namespace

std::unique_ptr<Method> exhaustive(const Question& question) { return std::make_unique<Exhaustive>(question); }

}  // namespace glparity::sweeps
