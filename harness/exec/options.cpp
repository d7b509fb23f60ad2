#include "harness/exec/options.hpp"

#include <sched.h>

#include <array>

namespace glparity::exec {

unsigned usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

std::string_view name_of(InstructionSet set) {
  return std::array{"baseline", "AVX2", "AVX-512"}.at(static_cast<std::size_t>(set));
}

std::vector<InstructionSet> available_instruction_sets() {
  std::vector<InstructionSet> sets{InstructionSet::baseline};
#if defined(__x86_64__)
  if (__builtin_cpu_supports("x86-64-v3")) sets.push_back(InstructionSet::avx2);
  if (__builtin_cpu_supports("x86-64-v4")) sets.push_back(InstructionSet::avx512);
#endif
  return sets;
}

}  // namespace glparity::exec
