#include "harness/sweep/field_ranges.hpp"

#include "harness/judge/widths.hpp"
#include "harness/sweep/call_shape.hpp"
#include "harness/sweep/scan.hpp"

namespace glparity::sweeps {

std::optional<FieldRanges> FieldRanges::of(const Question& question, const Subject& subject) {
  const Axis& axis = question.axes.front();
  if (question.axes.size() != 1 || numeric::is_float(axis.type) || axis.bits() != 32 ||
      subject.type != numeric::Scalar::f32 || question.sweep.tolerance.is_set() || !question.sweep.against.empty() ||
      subject.has_loop())
    return std::nullopt;
  FieldRanges all;
  for (std::uint32_t component = 0; component < subject.components; ++component) {
    const std::uint32_t bits = needed_bits(subject, component);
    Field& field = all.fields_.emplace_back();
    field.shift = bits == 0 ? 0 : std::countr_zero(bits);
    if ((bits >> field.shift) > 0xffff) return std::nullopt;
    field.mask = std::bit_ceil((bits >> field.shift) + 1) - 1;
    std::vector<Point> points;
    for (std::uint32_t pattern = 0; pattern <= field.mask; ++pattern) points.push_back({pattern << field.shift});
    const std::vector<ranges::Allowed> found = subject.allowed(points);
    for (std::size_t i = component; i < found.size(); i += subject.components) {
      const ranges::Allowed& allowed = found[i];
      const bool judges = !allowed.anything && judge::is_judged(allowed, question.scale);
      field.undefined.push_back(allowed.anything);
      field.bounds.emplace_back(judges ? allowed.low.as<float>() : 1, judges ? allowed.high.as<float>() : 0);
    }
  }
  return all;
}

bool FieldRanges::accepts_all(std::uint32_t first, std::uint32_t step, std::span<const std::uint32_t> results) const {
  // Over so many arguments most fields stay the same, and a range that holds their extremes holds all their results.
  constexpr std::uint32_t arguments = 256;
  const std::size_t width = fields_.size();
  unsigned all = 1;
  for (std::size_t start = 0; start < results.size(); start += arguments * width, first += arguments * step) {
    const std::span<const std::uint32_t> block =
        results.subspan(start, std::min(arguments * width, results.size() - start));
    const std::uint64_t last = first + (std::uint64_t{step} * (block.size() / width - 1));
    const ComponentExtremes extremes = extremes_by_component(block, width);
    for (std::size_t component = 0; component < width; ++component) {
      const Field& field = fields_[component];
      if (first >> field.shift == last >> field.shift) {
        for (const std::uint32_t extreme : extremes.at(component))
          all &= static_cast<unsigned>(field.accepts(first, extreme));
        continue;
      }
      std::uint32_t argument = first;
      for (std::size_t i = component; i < block.size(); i += width, argument += step)
        all &= static_cast<unsigned>(field.accepts(argument, block[i]));
    }
  }
  return all != 0;
}

}  // namespace glparity::sweeps
