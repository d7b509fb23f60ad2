#include "tools/validate/soundness.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "harness/backends/cpu/cpu_backend.hpp"
#include "harness/base/errors.hpp"
#include "harness/judge/widths.hpp"
#include "references/builtins.hpp"
#include "tools/validate/escapes.hpp"
#include "tools/validate/random_kernel.hpp"

namespace glparity::validate {

using model::Plan;
using numeric::Precision;
using ranges::AllowedRanges;
using runtime::Executor;

std::string SoundnessTrial::run(std::uint64_t seed, Executor& backend) {
  const shader::Target& target = backend.info().target;
  const RandomKernel random = random_kernel(seed, dialect_of(target));
  std::string report;
  try {
    const Plan plan = plan_of(random.kernel, target);
    const AllowedRanges ranges(plan.job, {}, {.threads = 1});
    const std::unique_ptr<Executor> cpu = cpu::make_cpu_backend({.threads = 1});
    report = check(random.kernel, plan, ranges, target, *cpu);
    if (backend.info().name != cpu->info().name) report += check(random.kernel, plan, ranges, target, backend);
    measure(random.kernel, plan, ranges);
    for (std::size_t i = 0; i < references::builtins().size(); ++i) {
      if (random.families.contains(references::builtins()[i].name)) builtins_used_.set(i);
    }
    ++kernels_;
  } catch (const shader::CompileError& error) {
    ++refused_;
    report += fmt::format("does not compile: {}\n{}", error.what(), listing(random.kernel, 0));
  } catch (const DriverError& error) {
    // The context may be lost, and then every later kernel would fail too.
    throw DriverError(fmt::format("seed {}: {}\n{}", seed, error.what(), listing(random.kernel, 0)));
  } catch (const std::runtime_error& error) {
    report += classify("error", backend.info(), random.kernel,
                       fmt::format("{}// {}\n", listing(random.kernel, 0), error.what()));
  }
  return report.empty() ? "" : fmt::format("== seed {}: {}\n", seed, report);
}

std::string SoundnessTrial::check(const TreeKernel& kernel, const Plan& plan, const AllowedRanges& ranges,
                                  const shader::Target& target, Executor& backend) {
  const std::optional<Escape> escape = find_escape(plan, ranges, backend);
  if (!escape) return "";
  const SmallestCase smallest = shrink_escape(kernel, *escape, target, backend);
  return classify("escape", backend.info(), smallest.kernel, smallest.text());
}

std::string SoundnessTrial::note_crash(std::uint64_t seed, const TreeKernel& smallest,
                                       const runtime::BackendInfo& backend) {
  const std::string text = listing(smallest, 0) + "// crashes\n";
  return fmt::format("== seed {}: {}\n", seed, classify("crash", backend, smallest, text));
}

std::string SoundnessTrial::classify(std::string_view event, const runtime::BackendInfo& backend,
                                     const TreeKernel& kernel, const std::string& text) {
  const std::optional<std::size_t> bug = known_driver_bug(backend, text + constant_parts(kernel));
  ++(bug ? bug_counts_.at(*bug) : unexplained_);
  return bug ? fmt::format("known bug `{}` on {}\n{}", driver_bugs.at(*bug).name, backend.name, text)
             : fmt::format("UNEXPLAINED {} on {}\n{}", event, backend.name, text);
}

void SoundnessTrial::measure(const TreeKernel& kernel, const Plan& plan, const AllowedRanges& ranges) {
  for (std::size_t i = 0; i < kernel.results.size(); ++i) {
    const Tree& tree = kernel.results[i];
    const model::View& view = plan.buffers[i];
    const bool counts_for_width = kernel.precision == Precision::high && tree.shape.scalar == numeric::Scalar::f32 &&
                                  !tree.has_statements() && tree.depth() >= 2 && tree.depth() <= 3;
    const judge::ViewScalars scalars(view);
    judge::WidthCensus census(scalars, false);
    scalars.for_each([&](const judge::ViewSite& site) {
      const ranges::Allowed allowed = ranges.at({view.memory, site.offset, site.type});
      census.add(site, allowed);
      if (counts_for_width) ++widths_[std::min(allowed.choices() - 1, max_counted_width)];
    });
    Values& values = values_[static_cast<std::size_t>(kernel.precision)];
    values.judged += census.summary().judged;
    values.all += scalars.size();
  }
}

double SoundnessTrial::share_judged(Precision precision) const {
  const Values& values = values_[static_cast<std::size_t>(precision)];
  return static_cast<double>(values.judged) / static_cast<double>(std::max<std::uint64_t>(values.all, 1));
}

double SoundnessTrial::median_width_from(std::uint64_t least) const {
  const std::uint64_t total = std::reduce(widths_.begin() + least, widths_.end());
  std::uint64_t width = least;
  for (std::uint64_t seen = widths_[width]; 2 * seen < total;) seen += widths_[++width];
  return static_cast<double>(width);
}

std::string SoundnessTrial::summary() const {
  std::string text = fmt::format("{} kernels ran, with {} of {} builtins and operators; {} more did not compile\n",
                                 kernels_, builtins_used_.count(), references::builtins().size(), refused_);
  for (const Precision precision : {Precision::high, Precision::medium}) {
    text += fmt::format("{}: {:.1f}% of {} values judged\n", precision == Precision::high ? "highp" : "mediump",
                        100 * share_judged(precision), values_[static_cast<std::size_t>(precision)].all);
  }
  text += fmt::format("median width at depth 2 to 3: {} ULP; without the exact values: {} ULP\n", median_width(),
                      median_width_from(1));
  for (std::size_t i = 0; i < driver_bugs.size(); ++i) {
    if (bug_counts_[i] > 0) text += fmt::format("known bug `{}`: {} kernels\n", driver_bugs[i].name, bug_counts_[i]);
  }
  return text + fmt::format("unexplained escapes and crashes: {}\n", unexplained_);
}

}  // namespace glparity::validate
