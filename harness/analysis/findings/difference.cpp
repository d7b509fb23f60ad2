#include "harness/analysis/findings/difference.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "harness/analysis/finding_log.hpp"

namespace glparity::findings {

using numeric::Number;
using runtime::Job;

namespace {

bool same_memory(const Job& a, const Job& b, std::size_t memory) {
  return a.memories[memory] == b.memories[memory] ||
         std::ranges::equal(a.memories[memory]->read(), b.memories[memory]->read());
}

std::string first_difference(const ir::Space& space, const Job& usual, const Job& other, std::size_t memory,
                             const OrderMarks& ignored) {
  const std::span<const std::byte> expected = usual.memories[memory]->read();
  const std::span<const std::byte> got = other.memories[memory]->read();
  std::string text;
  shader::for_each_scalar(space.type, 0, shader::unsized_length(space.type, expected.size()),
                          [&](const shader::Type& type, std::uint64_t offset) {
                            if (!text.empty() || offset + type.size > expected.size()) return;
                            const Number a = Number::load(type.scalar, &expected[offset]);
                            const Number b = Number::load(type.scalar, &got[offset]);
                            if (!differ(a, b) || ignored.contains(memory, offset)) return;
                            text = fmt::format("{} is {} instead of {}", analysis::element_name(space, offset),
                                               b.decimal(), a.decimal());
                          });
  return text;
}

}  // namespace

bool differ(Number a, Number b) {
  if (a == b || !numeric::is_float(a.type)) return a != b;
  const double x = a.to_double();
  const double y = b.to_double();
  return !(std::isnan(x) && std::isnan(y)) && !(std::fabs(x - y) <= 0x1p-8 * (std::fabs(x) + std::fabs(y)));
}

std::map<std::size_t, std::string> differences(const Job& usual, const Job& other, const exec::CpuOptions& options,
                                               const OrderMarks& ignored) {
  std::map<std::size_t, std::string> texts;
  std::set<std::pair<const shader::Resource*, std::size_t>> compared;
  for (const runtime::Step& step : usual.steps) {
    const auto* const launch = std::get_if<runtime::Launch>(&step);
    for (std::size_t i = 0; launch != nullptr && i < launch->bindings.size(); ++i) {
      const shader::Resource& resource = launch->module->resources[i];
      if (!resource.written) continue;
      const std::size_t memory = launch->bindings[i].memory.value();
      if (texts.contains(memory) || !compared.insert({&resource, memory}).second || same_memory(usual, other, memory))
        continue;
      const auto program = exec::program_for(*launch, exec::Purpose::findings, options);
      std::string text = first_difference(program->code.spaces[i], usual, other, memory, ignored);
      if (!text.empty()) texts[memory] = std::move(text);
    }
  }
  return texts;
}

bool same_results(const Job& a, const Job& b) {
  for (std::size_t memory = 0; memory < a.memories.size(); ++memory) {
    if (!same_memory(a, b, memory)) return false;
  }
  return true;
}

}  // namespace glparity::findings
