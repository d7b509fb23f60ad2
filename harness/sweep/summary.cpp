#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "harness/sweep/figures.hpp"

namespace glparity::sweeps {

using model::SweepCase;
using model::SweepFigures;

namespace {

void append(std::string& list, const std::string& item) { list += (list.empty() ? "" : ", ") + item; }

/// Only all is "100%".
std::string percent(std::uint64_t part, std::uint64_t whole) {
  if (part == whole) return "100%";
  return fmt::format("{:.4g}%", std::min(100 * static_cast<double>(part) / static_cast<double>(whole), 99.99));
}

std::string coverage(const SweepFigures& figures) {
  const std::string inputs = grouped(figures.inputs) + " inputs";
  std::string text = fmt::format("{}: {}", figures.sampled ? "a sample of " + inputs : inputs, figures.scope);
  if (is_complete(figures)) return text;
  return fmt::format("{} (only {} of the sweep's {} parts)", text, std::ranges::count(figures.parts, '1'),
                     figures.parts.size());
}

std::string place_of(const SweepCase& found, const SweepFigures& figures) {
  const std::string component = figures.components == 1 ? "" : fmt::format(".{} = ", "xyzw"[found.component % 4]);
  return fmt::format("at {}: {}{} ({}), exactly {}", found.arguments, component, found.actual.decimal(),
                     found.actual.hex(), found.exact);
}

std::string verdicts(const SweepFigures& figures) {
  std::string text = figures.tolerance.empty() ? "outside the allowed range: " : "beyond " + figures.tolerance + ": ";
  text +=
      grouped(figures.tolerance.empty() ? figures.failed - figures.unreachable - figures.not_finite : figures.failed);
  if (figures.undefined > 0) text += fmt::format("; {} have no defined result", grouped(figures.undefined));
  if (figures.too_wide > 0) text += fmt::format("; {} are in a range too wide to judge by", grouped(figures.too_wide));
  return figures.referenced ? text : text + "; compared bit for bit with cpu, no reference";
}

std::string histogram(const std::vector<std::uint64_t>& counts) {
  const std::uint64_t total = std::reduce(counts.begin(), counts.end());
  std::string bins;
  for (std::size_t i = 1; i < counts.size(); ++i) {
    const std::string bin = i < model::sweep_bins.size() ? fmt::format("to {} ULP", model::sweep_bins.at(i))
                                                         : fmt::format("over {}", model::sweep_bins.back());
    if (counts[i] > 0) append(bins, fmt::format("{}: {}", bin, percent(counts[i], total)));
  }
  return "correctly rounded: " + percent(counts.front(), total) + (bins.empty() ? "" : "; " + bins);
}

std::string worst_binades(std::vector<model::BinadeError> binades) {
  constexpr std::size_t shown = 4;
  std::ranges::stable_sort(binades, std::greater(), &model::BinadeError::max_ulp);
  std::string list;
  for (std::size_t i = 0; i < std::min(shown, binades.size()); ++i) {
    const double from = binades[i].from;
    append(list, fmt::format("{:.4g} from {}2^{}", binades[i].max_ulp, from < 0 ? "-" : "", std::ilogb(from)));
  }
  return "worst binades, in ULP: " + list;
}

std::string fates(const model::SweepCensus& census) {
  const std::array<std::pair<const char*, std::uint64_t>, 5> counts{{{"zero", census.zero},
                                                                     {"subnormal", census.subnormal},
                                                                     {"normal", census.normal},
                                                                     {"infinite", census.infinite},
                                                                     {"NaN", census.nan}}};
  std::string list;
  for (const auto& [fate, count] : counts) {
    if (count > 0) append(list, fmt::format("{} {}", grouped(count), fate));
  }
  return list;
}

}  // namespace

std::string grouped(std::uint64_t count) {
  return count < 1000 ? std::to_string(count) : fmt::format("{},{:03}", grouped(count / 1000), count % 1000);
}

std::vector<std::string> summary_of(const SweepFigures& figures) {
  std::vector<std::string> lines{coverage(figures), verdicts(figures)};
  for (const SweepCase& found : figures.worst_beyond_bound) {
    lines.push_back(fmt::format("{} pass only as the range is rounded outward: {:.6g} ULP exceeds {}, {}",
                                grouped(figures.beyond_bound), found.ulp, found.allowed, place_of(found, figures)));
  }
  for (const SweepCase& found : figures.worst) {
    lines.push_back(fmt::format("largest error: {:.6g} ULP {}", found.ulp, place_of(found, figures)));
  }
  for (const SweepCase& found : figures.worst_abs) {
    lines.push_back(fmt::format("largest absolute error: {:.3g} {}", found.abs, place_of(found, figures)));
  }
  if (figures.correctly_rounded) lines.push_back(histogram(figures.histogram));
  if (figures.binades.size() > 1 && figures.max_ulp > 0.5) lines.push_back(worst_binades(figures.binades));
  for (const model::SweepCensus& census : figures.specials) {
    if (const std::string list = fates(census); !list.empty()) lines.push_back(census.kind + " gave: " + list);
  }
  return lines;
}

}  // namespace glparity::sweeps
