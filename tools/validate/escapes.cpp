#include "tools/validate/escapes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "harness/backends/cpu/cpu_backend.hpp"
#include "harness/judge/view_scalars.hpp"

namespace glparity::validate {

using model::Plan;
using runtime::Executor;
using shader::Target;

namespace {

class Shrinker {
 public:
  using Fails = std::function<bool(const TreeKernel&)>;

  Shrinker(TreeKernel start, const Target& target, const Fails& fails)
      : best_(std::move(start)), target_(target), fails_(fails) {}

  TreeKernel run() && {
    const std::vector<Tree> results = best_.results;
    for (std::size_t i = 0; i < results.size() && best_.results.size() > 1; ++i) accept({results[i]});
    while (take_step()) {
    }
    return std::move(best_);
  }

 private:
  /// Tries the kernel with another tree in one place.
  using Replace = std::function<bool(const Tree&)>;

  bool take_step() {
    const std::vector<Tree> results = best_.results;
    for (std::size_t i = 0; i < results.size(); ++i) {
      const Replace replace = [&](const Tree& tree) {
        std::vector<Tree> changed = results;
        changed[i] = tree;
        return accept(std::move(changed));
      };
      if (replace_by_part(results[i], std::nullopt, replace) || simplify_operands(results[i], replace)) return true;
    }
    return false;
  }

  /// A result may change its type; an operand must keep `shape`.
  static bool replace_by_part(const Tree& tree, const std::optional<Shape>& shape, const Replace& replace) {
    return std::ranges::any_of(tree.operands, [&](const Tree& part) {
      const bool fits = shape ? part.shape == *shape : !part.operands.empty();
      return fits ? replace(part) : replace_by_part(part, shape, replace);
    });
  }

  bool simplify_operands(const Tree& tree, const Replace& replace) {
    for (std::size_t i = 0; i < tree.operands.size(); ++i) {
      const Tree& operand = tree.operands[i];
      if (operand.operands.empty()) continue;
      const Replace in_operand = [&](const Tree& other) {
        Tree changed = tree;
        changed.operands[i] = other;
        return replace(changed);
      };
      if (in_operand(as_input(operand)) || replace_by_part(operand, operand.shape, in_operand) ||
          simplify_operands(operand, in_operand)) {
        return true;
      }
    }
    return false;
  }

  /// An input with the values that `cpu` gives the tree.
  Tree as_input(const Tree& tree) {
    const Plan plan = plan_of(with_results({tree}), target_);
    cpu_->run(plan.job);
    Input input{best_.precision};
    const std::span<const std::byte> bytes = plan.job.memories[plan.buffers[0].memory]->read();
    judge::ViewScalars(plan.buffers[0]).for_each([&](const judge::ViewSite& site) {
      input.values.push_back(judge::load(bytes, site));
    });
    return {.shape = tree.shape, .input = std::make_shared<Input>(std::move(input))};
  }

  [[nodiscard]] TreeKernel with_results(std::vector<Tree> results) const {
    return {best_.precision, std::move(results), best_.terms};
  }

  bool accept(std::vector<Tree> results) {
    TreeKernel kernel = with_results(std::move(results));
    try {
      if (!fails_(kernel)) return false;
      best_ = std::move(kernel);
      return true;
    } catch (const shader::CompileError&) {
      return false;  // without its guard, a constant may be an error, such as a divisor of 0
    }
  }

  TreeKernel best_;
  const Target& target_;
  const Fails& fails_;
  std::unique_ptr<Executor> cpu_ = cpu::make_cpu_backend({.threads = 1});
};

}  // namespace

std::optional<Escape> find_escape(const Plan& plan, const ranges::AllowedRanges& ranges, Executor& backend) {
  const runtime::Job finished = plan.job.clone();
  backend.run(finished);
  std::optional<Escape> first;
  for (std::size_t result = 0; result < plan.buffers.size(); ++result) {
    const model::View& view = plan.buffers[result];
    const std::span<const std::byte> bytes = finished.memories[view.memory]->read();
    judge::ViewScalars(view).for_each([&](const judge::ViewSite& site) {
      const ranges::Allowed allowed = ranges.at({view.memory, site.offset, site.type});
      const numeric::Number value = judge::load(bytes, site);
      if (first || allowed.admits(value)) return;
      first = {result, static_cast<std::uint32_t>(site.offset / view.type.stride), value, allowed};
    });
  }
  return first;
}

std::string SmallestCase::text() const {
  return fmt::format("{}// i = {}: r{} has {} ({}), allowed {}\n", listing(kernel, escape.lane), escape.lane,
                     escape.result, escape.value.decimal(), escape.value.hex(), escape.allowed.text());
}

TreeKernel shrink(const TreeKernel& kernel, const Target& target, const std::function<bool(const TreeKernel&)>& fails) {
  return Shrinker(kernel, target, fails).run();
}

SmallestCase shrink_escape(const TreeKernel& kernel, const Escape& escape, const Target& target, Executor& backend) {
  Escape latest = escape;
  TreeKernel smallest = shrink(kernel, target, [&](const TreeKernel& smaller) {
    const Plan plan = plan_of(smaller, target);
    const std::optional<Escape> found = find_escape(plan, ranges::AllowedRanges(plan.job, {}, {.threads = 1}), backend);
    latest = found.value_or(latest);
    return found.has_value();
  });
  return {std::move(smallest), latest};
}

}  // namespace glparity::validate
