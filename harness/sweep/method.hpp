#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "harness/model/figures.hpp"
#include "harness/sweep/question.hpp"
#include "harness/sweep/sweep.hpp"

namespace glparity::sweeps {

/// A way through the inputs of a sweep, in parts whose figures do not depend on each other or on the machine.
class Method {
 public:
  /// Gets the figures of one part, for each contestant. Parts arrive in order.
  using Collect = std::function<void(std::size_t part, const std::vector<model::SweepFigures>&)>;

  virtual ~Method() = default;

  [[nodiscard]] virtual std::size_t part_count() const = 0;
  /// False if results are only compared with those of `cpu`.
  [[nodiscard]] virtual bool has_reference() const = 0;
  /// `subjects` are the call as compiled for each contestant. Throws as `Executor::run` does.
  virtual void run(std::span<const Contestant> contestants, std::span<const Subject> subjects,
                   std::span<const std::size_t> parts, const Collect& collect) = 0;
};

/// Every input, streamed from the devices while threads judge earlier parts.
std::unique_ptr<Method> exhaustive(const Question& question);
/// A stratified sample, and then a search around its worst points.
std::unique_ptr<Method> sampled(const Question& question);

}  // namespace glparity::sweeps
