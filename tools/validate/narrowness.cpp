#include "tools/validate/narrowness.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "harness/judge/widths.hpp"
#include "harness/random/kernel_case.hpp"
#include "references/builtins.hpp"

namespace glparity::validate {

void Narrowness::measure(random::Specimen& specimen) {
  const random::TreeKernel& kernel = specimen.kernel;
  for (const references::Builtin& builtin : references::builtins()) {
    if (kernel.contains([&](const random::Tree& part) { return part.family == builtin.name; }))
      builtins_used_.insert(builtin.name);
  }
  const bool is_highp = kernel.precision == numeric::Precision::high;
  Values& values = kernel.is_program() ? of_programs_ : is_highp ? highp_ : mediump_;
  for (std::size_t i = 0; i < kernel.results.size(); ++i) {
    const random::Tree& tree = kernel.results[i];
    const model::View view = random::result_view(kernel, specimen.plan, i);
    const bool counts_for_width = is_highp && tree.shape.scalar == numeric::Scalar::f32 && !tree.has_statements() &&
                                  tree.depth() >= 2 && tree.depth() <= 3;
    const judge::ViewScalars scalars(view);
    judge::WidthCensus census(scalars);
    scalars.for_each([&](const judge::ViewSite& site) {
      const ranges::Allowed allowed = specimen.analysis.allowed({view.memory, site.offset, site.type});
      census.add(site, allowed);
      if (counts_for_width) ++widths_[std::min(allowed.choices() - 1, max_counted_width)];
    });
    values.judged += census.summary().judged;
    values.all += scalars.size();
  }
}

double Narrowness::Values::share() const {
  return static_cast<double>(judged) / static_cast<double>(std::max<std::uint64_t>(all, 1));
}

double Narrowness::median_width_from(std::uint64_t least) const {
  const std::uint64_t total = std::reduce(widths_.begin() + least, widths_.end());
  std::uint64_t width = least;
  for (std::uint64_t seen = widths_[width]; 2 * seen < total;) seen += widths_[++width];
  return static_cast<double>(width);
}

std::string Narrowness::summary() const {
  std::string text =
      fmt::format("{} of {} builtins and operators\n", builtins_used_.size(), references::builtins().size());
  for (const auto& [name, values] : {std::pair("highp", highp_), {"mediump", mediump_}, {"programs", of_programs_}})
    text += fmt::format("{}: {:.1f}% of {} values judged\n", name, 100 * values.share(), values.all);
  return text + fmt::format("median width at depth 2 to 3: {} ULP; without the exact values: {} ULP\n", median_width(),
                            median_width_from(1));
}

}  // namespace glparity::validate
