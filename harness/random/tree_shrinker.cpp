#include "harness/random/tree_shrinker.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <ranges>
#include <utility>

#include "harness/random/kernel_case.hpp"

namespace glparity::random {

namespace {

class Shrinker {
 public:
  using Fails = std::function<bool(const TreeKernel&)>;

  Shrinker(TreeKernel start, const shader::Target& target, const Fails& fails)
      : kernel_(std::move(start)), target_(target), fails_(fails) {}

  TreeKernel run() && {
    for (const Tree& result : std::vector(kernel_.results)) {
      if (kernel_.results.size() > 1) attempt(kernel_.results, {result});
    }
    do {
      is_smaller_ = false;
      for (Tree& result : kernel_.results) {
        // A result may change its type.
        while (
            try_parts(result, result, [](const Tree& part) { return !part.is_statement && !part.operands.empty(); })) {
        }
        simplify_operands(result);
      }
      for (Tree& declaration : std::views::reverse(kernel_.declarations)) simplify(declaration);
    } while (is_smaller_);
    return std::move(kernel_);
  }

 private:
  /// Keeps `other` in that place of the kernel if it then still fails.
  template <class T>
  bool attempt(T& place, T other) {
    std::swap(place, other);
    const bool is_kept = still_fails();
    if (!is_kept) place = std::move(other);
    is_smaller_ = is_smaller_ || is_kept;
    return is_kept;
  }

  [[nodiscard]] bool still_fails() const {
    try {
      return fails_(kernel_);
    } catch (const shader::CompileError&) {
      return false;  // a name has lost its declaration, or a constant its guard, as a divisor of 0
    }
  }

  /// Tries the outermost parts of `whole` that fit. It is a copy, as `place` changes meanwhile.
  bool try_parts(Tree& place, Tree whole, const std::function<bool(const Tree&)>& fits) {
    return std::ranges::any_of(whole.operands, [&](Tree& part) {
      return fits(part) ? attempt(place, std::move(part)) : try_parts(place, std::move(part), fits);
    });
  }

  bool try_input(Tree& place) {
    // Only `main` has the inputs, and an operand there may depend on any statement.
    if (kernel_.is_program()) return false;
    std::vector<numeric::Number> values = values_of(place, kernel_, target_);
    return !values.empty() &&
           attempt(place, {.shape = place.shape,
                           .input = std::make_shared<Input>(Input{kernel_.precision, std::move(values)})});
  }

  bool try_constant(Tree& place) {
    if (!kernel_.is_program() || place.shape.rows > 1 || !place.shape.compound.empty() || place.family == "constant")
      return false;
    return attempt(place, constant(place.shape, std::array{numeric::Number{place.shape.scalar, 1}}));
  }

  bool take_step(Tree& place) {
    if (place.is_statement) {
      if (place.text.empty()) return false;
      return attempt(place, statement("")) ||
             try_parts(place, place, [](const Tree& part) { return part.is_statement && !part.text.empty(); });
    }
    if (try_constant(place)) return true;
    const auto fits = [shape = place.shape](const Tree& part) { return !part.is_statement && part.shape == shape; };
    return !place.operands.empty() && (try_input(place) || try_parts(place, place, fits));
  }

  void simplify(Tree& place) {
    while (take_step(place)) {
    }
    simplify_operands(place);
  }

  void simplify_operands(Tree& tree) {
    // With an input for its operand, a derivative would show another bug: suites/driver-bugs/helper-load.toml.
    if (tree.family == "derivative") return;
    // From the end, as a declaration can go only after its uses.
    for (Tree& operand : std::views::reverse(tree.operands)) simplify(operand);
  }

  TreeKernel kernel_;
  const shader::Target& target_;
  const Fails& fails_;
  bool is_smaller_ = false;
};

using Inputs = std::map<std::shared_ptr<const Input>, std::shared_ptr<const Input>>;

void spread_lane(Tree& tree, std::uint32_t lane, Inputs& replaced) {
  for (Tree& operand : tree.operands) spread_lane(operand, lane, replaced);
  if (!tree.input) return;
  Input same = *tree.input;
  const std::size_t size = tree.shape.components();
  for (std::size_t i = 0; i < same.values.size(); ++i) same.values[i] = tree.input->values[(lane * size) + (i % size)];
  tree.input = replaced.try_emplace(tree.input, std::make_shared<Input>(std::move(same))).first->second;
}

}  // namespace

TreeKernel shrink_kernel(TreeKernel kernel, const shader::Target& target,
                         const std::function<bool(const TreeKernel&)>& fails) {
  return Shrinker(std::move(kernel), target, fails).run();
}

TreeKernel with_inputs_of(TreeKernel kernel, std::uint32_t lane) {
  Inputs replaced;
  for (Tree& result : kernel.results) spread_lane(result, lane, replaced);
  return kernel;
}

}  // namespace glparity::random
