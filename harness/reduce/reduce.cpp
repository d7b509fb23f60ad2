#include "harness/reduce/reduce.hpp"
#include "harness/backends/cpu/cpu_backend.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <cstring>
#include <deque>
#include <utility>

#include "harness/base/errors.hpp"
#include "harness/front/glsl/compile.hpp"

namespace glparity::reduce {

using numeric::Number;
using ranges::ScalarPlace;
using run::Outcome;
using runtime::Job;
using runtime::Launch;
using shader::Target;

namespace {

run::TrialOptions without_findings() {
  run::TrialOptions options;
  options.judge.policy.looks = false;
  return options;
}

using Axes = std::array<std::uint32_t, 3>;

/// Runs on `cpu` that clearing the inputs of one memory may take.
constexpr int clearing_budget = 200;

const Launch& launch_of(const Job& job) { return std::get<Launch>(job.steps.front()); }

Number value_in(const Job& job, const ScalarPlace& place) {
  return Number::load(place.type, &job.memories[place.memory]->read()[place.offset]);
}

Job finished_by(runtime::Executor& backend, const Job& job) {
  Job finished = job.clone();
  backend.run(finished);
  return finished;
}

Job alone(const Job& state, Launch launch) {
  if (const auto indirect = std::exchange(launch.indirect, std::nullopt)) {
    std::memcpy(launch.groups.data(), &state.memories[indirect->memory]->read()[indirect->offset],
                sizeof launch.groups);
  }
  Job job{.steps = {std::move(launch)}};
  for (const auto& memory : state.memories) job.memories.push_back(std::make_shared<runtime::Memory>(memory->clone()));
  return job;
}

/// For a driver's fault, the first dispatch that is wrong by itself: later ones only pass its error on. Otherwise the
/// last one that writes the witness.
std::optional<Reduced> isolate(const Outcome& outcome, runtime::Executor& backend) {
  std::optional<Reduced> found;
  Job state = outcome.plan->job.clone();
  for (const runtime::Step& step : outcome.plan->job.steps) {
    if (const auto* const transfer = std::get_if<runtime::Transfer>(&step)) {
      runtime::run_transfer(state, *transfer);
      continue;
    }
    const Job job = alone(state, std::get<Launch>(step));
    if (outcome.result.cause == model::Cause::driver) {
      const model::Plan plan{.job = job, .buffers = outcome.plan->buffers};
      const Outcome single =
          run::Trial([&](const Target&) -> const model::Plan& { return plan; }, without_findings()).run(backend);
      if (single.result.cause == model::Cause::driver && single.witness) {
        return Reduced{job, *single.witness, value_in(*single.finished, single.witness->place)};
      }
    }
    state = finished_by(backend, job);
    const ScalarPlace& place = outcome.witness->place;
    if (job.writes(place.memory)) found = Reduced{job, *outcome.witness, value_in(state, place)};
  }
  return found;
}

/// The job that runs only `count` work groups from `first`, which believe that they are still part of the whole.
Job with_groups(const Job& whole, const Axes& first, const Axes& count, const Target& target) {
  Launch launch = launch_of(whole);
  const auto vector = [](const Axes& v) { return fmt::format("uvec3({}u, {}u, {}u)", v[0], v[1], v[2]); };
  const Axes size = launch.local_size.value_or(launch.module->local_size);
  const Axes invocation{first[0] * size[0], first[1] * size[1], first[2] * size[2]};
  glsl::KernelSource source;
  for (std::string text : launch.module->source.units) {
    RE2::GlobalReplace(&text, R"(\bgl_NumWorkGroups\b)", vector(launch.groups));
    RE2::GlobalReplace(&text, R"(\bgl_WorkGroupID\b)", fmt::format("(\\0 + {})", vector(first)));
    RE2::GlobalReplace(&text, R"(\bgl_GlobalInvocationID\b)", fmt::format("(\\0 + {})", vector(invocation)));
    source.units.push_back({"reduced.comp", std::move(text)});
    source.units.back().last_own_line = launch.module->source.files.front().last_own_line;
  }
  for (const shader::Constant& constant : launch.module->constants)
    source.constants.emplace_back(constant.key(), constant.value.decimal());
  launch.module = glsl::compile(source, target);
  launch.groups = count;
  return {whole.memories, {std::move(launch)}};
}

/// Halves the work groups along each axis, for as long as one half gives the witness its value on `cpu`.
Job cut_groups(const Job& whole, const ScalarPlace& place, runtime::Executor& cpu, const Target& target) {
  const Number right = value_in(finished_by(cpu, whole), place);
  if (right == value_in(whole, place) || launch_of(whole).module->source.units.empty()) return whole;
  Job best = whole;
  Axes first{};
  Axes count = launch_of(whole).groups;
  const auto keep_only = [&](std::size_t axis, std::uint32_t skipped, std::uint32_t kept) {
    Axes from = first;
    Axes some = count;
    from.at(axis) += skipped;
    some.at(axis) = kept;
    Job part = with_groups(whole, from, some, target);
    if (value_in(finished_by(cpu, part), place) != right) return false;
    std::tie(best, first, count) = std::tuple(std::move(part), from, some);
    return true;
  };
  for (std::size_t axis = 0; axis < 3; ++axis) {
    for (std::uint32_t half = 0; (half = count.at(axis) / 2) > 0;) {
      if (!keep_only(axis, 0, half) && !keep_only(axis, half, count.at(axis) - half)) break;
    }
  }
  return best;
}

struct Word {
  ScalarPlace place;
  Number value;
};

std::vector<Word> words_changed(const Job& job, const Job& finished) {
  std::vector<Word> words;
  const std::vector<std::uint32_t> granules = job.granules();
  for (std::size_t memory = 0; memory < job.memories.size(); ++memory) {
    const std::uint32_t size = granules[memory];
    for (std::uint64_t at = 0;
         job.memories[memory] != finished.memories[memory] && at + size <= job.memories[memory]->size(); at += size) {
      const ScalarPlace place{memory, at, numeric::integer_type(size, false)};
      if (value_in(finished, place) != value_in(job, place)) words.push_back({place, value_in(finished, place)});
    }
  }
  return words;
}

bool still_writes(const Job& job, const std::vector<Word>& words, runtime::Executor& cpu) {
  try {
    const Job finished = finished_by(cpu, job);
    return std::ranges::all_of(words, [&](const Word& word) { return value_in(finished, word.place) == word.value; });
  } catch (const LimitExceeded&) {
    return false;
  }
}

/// Zeroes ever smaller parts of each memory, as long as `cpu` still writes the same.
Job clear_unused(const Job& original, const ScalarPlace& witness, runtime::Executor& cpu) {
  const std::vector<Word> words = words_changed(original, finished_by(cpu, original));
  Job job = alone(original, launch_of(original));
  for (std::size_t i = 0; i < launch_of(job).bindings.size(); ++i) {
    const std::optional<std::size_t> index = launch_of(job).bindings[i].memory;
    if (!index) continue;
    runtime::Memory& memory = *job.memories[*index];
    // shader_runner refuses a uniform that the driver has optimised away, so those are tried one by one.
    const std::size_t finest =
        launch_of(job).module->resources[i].kind == shader::Resource::Kind::storage_block ? 64 : 4;
    std::deque<std::pair<std::size_t, std::size_t>> parts{{0, memory.size()}};
    for (int runs = 0; runs < clearing_budget && !parts.empty(); ++runs, parts.pop_front()) {
      const auto [start, size] = parts.front();
      const std::span<std::byte> part = memory.write().subspan(start, size);
      const std::vector<std::byte> saved(part.begin(), part.end());
      std::ranges::fill(part, std::byte{});
      if (std::ranges::equal(part, saved) || still_writes(job, words, cpu)) continue;
      std::ranges::copy(saved, part.begin());
      const std::size_t half = size / 8 * 4;
      if (size > finest && half > 0) parts.insert(parts.end(), {{start, half}, {start + half, size - half}});
    }
  }
  value_in(original, witness).store(&job.memories[witness.memory]->write()[witness.offset]);
  return job;
}

}  // namespace

std::optional<Reduced> reduce(const Outcome& outcome, runtime::Executor& backend) {
  std::optional<Reduced> reduced = isolate(outcome, backend);
  if (!reduced) return std::nullopt;
  const ScalarPlace& place = reduced->witness.place;
  const auto keep_if_still_wrong = [&](Job smaller) {
    if (value_in(finished_by(backend, smaller), place) == reduced->wrong) reduced->job = std::move(smaller);
  };
  try {
    // A cleared step or bound can make a loop endless; a small budget gives up on that quickly.
    const auto cpu = cpu::make_cpu_backend({.loop_budget = std::uint64_t{1} << 20});
    keep_if_still_wrong(cut_groups(reduced->job, place, *cpu, backend.info().target));
    keep_if_still_wrong(clear_unused(reduced->job, place, *cpu));
  } catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch): the case as cut so far still shows the fault
  }
  return reduced;
}

}  // namespace glparity::reduce
