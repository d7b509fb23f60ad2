#include "harness/random/generator.hpp"

#include "harness/random/expressions.hpp"
#include "harness/random/programs.hpp"

namespace glparity::random {

namespace {

constexpr std::uint64_t percent_of_programs = 25;

}  // namespace

Dialect dialect_of(const shader::Target& target, bool is_fragment) {
  const bool has_extension = !target.extensions || target.extensions->contains("GL_ARB_gpu_shader_int64");
  return {target.language, target.language.version >= 450 && has_extension, is_fragment};
}

TreeKernel random_kernel(std::uint64_t seed, const Dialect& dialect) {
  Dice dice(data::random_bits(seed, 1));
  if (!dialect.is_fragment && dice.chance(percent_of_programs)) return random_program(dice);
  return random_expressions(Dice(data::random_bits(seed, 0)), dialect);
}

}  // namespace glparity::random
