#include "harness/analysis/ranges/ranges.hpp"

#include <fmt/format.h>

#include "harness/analysis/finding_log.hpp"
#include "harness/analysis/ranges/range_domain.hpp"
#include "harness/analysis/slices.hpp"
#include "harness/exec/interleaver.hpp"
#include "harness/exec/scheduler.hpp"

namespace glparity::ranges {

using analysis::Finding;
using numeric::Number;
using numeric::Scalar;
using references::Range;

namespace {

/// True if the width is that of a few roundings at the size of the summed terms, or a choice between whole numbers.
bool is_only_rounding(const Range& range, Scalar type) {
  const double width = range.high - range.low;
  if (range.grain >= 0 && width <= 2) return true;
  const double share = range.authority == references::Authority::deqp || type == Scalar::f16
                           ? 0x1p-6
                           : 0x1p-16 * std::max(1.0F, range.additions / 16);
  return width <= range.size * std::min(share, 0x1p-6);
}

void run_in_slices(const exec::CpuDispatch& dispatch, RangeState& state, unsigned threads) {
  state.first_origin(dispatch);  // from here on, that only reads
  std::vector<Observations> seen(analysis::slice_count(dispatch), state.seen);
  analysis::for_each_slice(dispatch, threads, [&](const analysis::Slice& slice) {
    seen[slice.index].skip_epochs(slice.first_batch);
    RangeDomain domain(dispatch, state, seen[slice.index], slice);
    exec::Scheduler scheduler(dispatch, domain);
    for (std::uint64_t batch = slice.first_batch; batch < slice.end_batch; ++batch) scheduler.run_batch(batch);
  });
  for (const Observations& of_slice : seen) state.seen.append(of_slice);
}

}  // namespace

struct AllowedRanges::State : RangeState {
  using RangeState::RangeState;
};

AllowedRanges::AllowedRanges(const runtime::Job& job, const exec::CpuOptions& options, Inputs inputs) {
  const auto run = [&](bool may_slice) {
    state_.reset();  // first, or two would be in memory
    state_ = std::make_unique<State>(job, inputs);
    state_->run(options, [&](const exec::CpuDispatch& dispatch) {
      if (may_slice && analysis::suits_slices(dispatch)) return run_in_slices(dispatch, *state_, options.threads);
      std::deque<RangeDomain> domains;
      exec::run_interleaved(dispatch, domains, *state_);
    });
  };
  try {
    run(true);
  } catch (const analysis::SlicesMeet&) {
    run(false);
  }
}

AllowedRanges::AllowedRanges(AllowedRanges&&) noexcept = default;
AllowedRanges& AllowedRanges::operator=(AllowedRanges&&) noexcept = default;
AllowedRanges::~AllowedRanges() = default;

Allowed AllowedRanges::at(const ScalarPlace& place) const {
  const Shadow& shadow = state_->shadows[place.memory];
  const auto address = static_cast<std::uint32_t>(place.offset);
  const std::span<const std::byte> memory = state_->job.memories[place.memory]->read();
  if (place.type == Scalar::i32 || place.type == Scalar::u32) {  // the texels of an image are asked for by the million
    WordRange word;
    shadow.describe(address, memory, {&word, 1});
    if (word.kind == WordRange::Kind::between && word.type == place.type) {
      return {.low = {place.type, word.low},
              .high = {place.type, word.high},
              .written = Allowed::Written::yes,
              .computed = word.computed,
              .is_open = state_->seen.widenings.is_open(word.origin),
              .authority = word.authority,
              .origin = word.origin};
    }
  }
  const std::byte* const bytes = &memory[place.offset];
  const Number plain = Number::load(place.type, bytes);
  const Shadow::Mark mark = shadow.mark(address);
  Allowed allowed{.low = plain, .high = plain, .written = mark.written, .computed = mark.computed};
  if (shadow.is_clobbered()) {
    allowed.written = std::max(mark.written, Allowed::Written::maybe);
    allowed.computed = true;
  } else if (mark.written == Allowed::Written::no &&
             !(numeric::is_float(place.type) && std::isnan(plain.to_double()))) {
    return allowed;
  }

  // Any bits but 0 are true, and a range may be kept as its distance from them.
  const Number stored{place.type, place.type == Scalar::boolean ? Number::load(Scalar::u32, bytes).bits : plain.bits};
  const exec::Location at{address, exec::word_bytes, held_as(place.type), place.type};
  const exec::Storage storage = exec::Storage::of(memory);
  const Range range =
      is_small(place.type) ? shadow.load(storage, at, Shadow::any_epoch) : shadow.load(at, stored, Shadow::any_epoch);
  allowed.anything = range.anything;
  allowed.authority = range.authority;
  allowed.origin = range.origin;
  allowed.is_open = state_->seen.widenings.is_open(range.origin) ||
                    (range.origin == 0 && std::isinf(range.magnitude()) && !(range.anything && allowed.computed));
  if (range.anything || (range.is_point() && !numeric::is_float(place.type))) return allowed;
  const Scalar type = range.fields == references::Fields::float_bits ? Scalar::f32 : place.type;
  // Bounds are doubles themselves, so the relative error of a subnormal double is lost when they are computed.
  const bool is_rounded_double = type == Scalar::f64 && range.computed && range.grain == Range::no_grain;
  constexpr double lost = 8 * std::numeric_limits<double>::denorm_min();
  allowed.low.bits = Number::from_double(type, is_rounded_double ? range.low - lost : range.low).bits;
  allowed.high.bits = Number::from_double(type, is_rounded_double ? range.high + lost : range.high).bits;
  if (!is_small(place.type)) allowed.fields = range.fields;
  allowed.only_rounding = numeric::is_float(type) && is_only_rounding(range, type);
  return allowed;
}

void AllowedRanges::words_at(std::size_t memory, std::uint64_t offset, std::span<WordRange> words) const {
  state_->shadows[memory].describe(offset, state_->job.memories[memory]->read(), words);
}

std::optional<Instability> AllowedRanges::instability(const Allowed& allowed) const {
  if (allowed.origin == 0) return std::nullopt;
  const auto [module, site] = state_->origin(allowed.origin);
  Instability found{analysis::finding_at(analysis::FindingKind::unstable, *module, *site)};
  std::string& message = found.warning.message;
  const Widening* widening = state_->seen.widenings.find(allowed.origin, allowed.anything);
  if (widening == nullptr) widening = state_->seen.widenings.find(allowed.origin, !allowed.anything);
  if (widening == nullptr) {
    message = site->subject.name.empty()
                  ? "this condition may go either way"
                  : fmt::format("drivers need not agree on what is in `{}` here", site->subject.name);
    return found;
  }
  message = widening->why;
  found.is_noise = widening->is_noise;
  found.is_coarse = widening->is_coarse;
  const Widening* const earlier = state_->seen.widenings.find(widening->earlier, false);
  if (earlier != nullptr && earlier != widening && !found.is_noise) {
    const auto [its_module, its_site] = state_->origin(widening->earlier);
    const Finding place = analysis::finding_at(analysis::FindingKind::unstable, *its_module, *its_site);
    message += fmt::format(". It starts at {}{}: {}", place.file == found.warning.file ? "line " : place.file + ":",
                           place.line, earlier->why);
    found.is_noise = earlier->is_noise;
  }
  return found;
}

std::vector<Finding> AllowedRanges::stalls() const {
  std::vector<Finding> warnings;
  for (std::uint32_t origin = 1; origin < state_->seen.widenings.end(); ++origin) {
    const Widening* const widening = state_->seen.widenings.find(origin, true);
    if (widening == nullptr || !widening->stalls) continue;
    if (const std::optional<Instability> found = instability({.anything = true, .origin = origin}))
      warnings.push_back(found->warning);
  }
  return warnings;
}

bool AllowedRanges::may_index_outside() const { return state_->seen.may_index_outside; }

std::vector<Finding> AllowedRanges::warnings(bool only_near) const { return state_->seen.warnings.findings(only_near); }

}  // namespace glparity::ranges
