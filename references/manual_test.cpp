#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <fstream>

#include "harness/base/files.hpp"
#include "references/accuracy.hpp"
#include "references/builtins.hpp"

namespace glparity::references {
namespace {

std::string manual_page() {
  std::string page = R"(# Accuracy rules

What [allowed ranges](ranges.md) permit for each operation. This page is generated from the tables in `references/`: run
`GLPARITY_UPDATE_DOCS=1 build/bin/references_test` after changing them.

## Operations

The source is that of the rule for highp and for desktop `float`. The rules for mediump and lowp are dEQP's, as the
specification gives none; only that of `sin` and `cos` is wider up to π, by our policy.
Where that column is empty, the highp rule applies in the ULP of the lower precision. `double`
follows the highp rule in its own ULP, with one more for each operation. That is our policy: the specification promises
it only single precision. Operations on integers are exact wherever GLSL defines them.

| Operation | highp | mediump | Source |
|---|---|---|---|
)";
  for (const Accuracy& rule : accuracy_rules()) {
    if (rule.rules != Rules::glsl) continue;
    page += fmt::format("| `{}` | {} | {} | {} |\n", rule.name, rule.highp, rule.mediump, name_of(rule.authority));
  }
  page +=
      "\n## Inherited rules\n\nThese builtins may have whatever error their formula can have.\n\n"
      "| Builtin | Formula | Source |\n|---|---|---|\n";
  for (const Builtin& builtin : builtins()) {
    if (!builtin.formula.empty())
      page += fmt::format("| `{}` | {} | {} |\n", builtin.name, builtin.formula, name_of(builtin.authority));
  }
  page += R"(
All other builtins are one of the operations above, or an exact selection.

## Vulkan

[Vulkan GLSL and SPIR-V](vulkan.md), and any kernel on the backend `vulkan`, follow the appendix "Vulkan Environment for SPIR-V" of
Vulkan 1.4. Operations without a row here have the rule above, for `float16_t` in its own ULP.

| Operation | 32 bits | 16 bits |
|---|---|---|
)";
  for (const Accuracy& rule : accuracy_rules()) {
    if (rule.rules == Rules::vulkan) page += fmt::format("| `{}` | {} | {} |\n", rule.name, rule.highp, rule.mediump);
  }
  return page + R"(
- `normalize` is x · inversesqrt(dot(x, x)).
- A driver may assume that there are no infinities, so arithmetic that may give one may give anything. That `min`, `max` and
  comparisons handle one, and that `exp(-inf)` is 0, is our policy.
- RelaxedPrecision has no bounds, and gets those of mediump. It counts in every GLSL version, and lowp is the same.
- Vulkan mirrors the range of an inherited rule about the exact result. Ours is that of the formula, so it can be narrower on one side.
)";
}

TEST(Manual, ListsTheRulesOfTheTables) {
  const std::filesystem::path path = GLPARITY_SOURCE_DIR "/docs/accuracy.md";
  if (std::getenv("GLPARITY_UPDATE_DOCS") != nullptr) std::ofstream(path) << manual_page();
  EXPECT_EQ(base::read_file(path, 1 << 20), manual_page());
}

}  // namespace
}  // namespace glparity::references
