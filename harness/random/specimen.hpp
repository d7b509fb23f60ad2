#pragma once

#include <optional>
#include <set>
#include <string>

#include "harness/judge/analysis.hpp"
#include "harness/model/plan.hpp"
#include "harness/random/driver.hpp"
#include "harness/random/tree.hpp"

namespace glparity::random {

/// A kernel with its case and its allowed ranges.
class Specimen {
 public:
  /// Throws as `make_plan` does.
  Specimen(TreeKernel tree_kernel, const shader::Target& target);

  /// An escape comes before a stray value. Throws Unsupported.
  std::optional<Failure> try_on(Driver& driver) { return run(text, driver); }
  /// The driver gets `equivalent`, but is held to the ranges of this kernel: no rewrite can pass by widening them.
  std::optional<Failure> try_on(Driver& driver, const TreeKernel& equivalent);

  /// The kinds of finding that would fail its case.
  std::set<analysis::FindingKind> findings();

  const TreeKernel kernel;
  const std::string text;
  const model::Plan plan;
  judge::Analysis analysis;

 private:
  std::optional<Failure> run(const std::string& given, Driver& driver);
};

}  // namespace glparity::random
