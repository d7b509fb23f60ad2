#pragma once

#include "harness/exec/options.hpp"

/// Before a loop whose turns touch different memory.
#if defined(__clang__)
#define GLPARITY_INDEPENDENT_LANES _Pragma("clang loop vectorize(assume_safety)")
#else
#define GLPARITY_INDEPENDENT_LANES _Pragma("GCC ivdep")
#endif

namespace glparity::exec {

/// Compiles `body` once for each instruction set. All of it is inlined into a function that is marked with the set, so
/// no function that the linker may share between sets contains a wide instruction.
template <auto body>
struct Multiversion;

template <class Result, class... Arguments, Result (*body)(Arguments...)>
struct Multiversion<body> {
  [[gnu::flatten]] static Result baseline(Arguments... arguments) { return body(arguments...); }
#if defined(__x86_64__)
  [[gnu::flatten, gnu::target("avx2,fma,bmi,bmi2,lzcnt,popcnt")]] static Result avx2(Arguments... arguments) {
    return body(arguments...);
  }
  [[gnu::flatten, gnu::target("avx512f,avx512dq,avx512vl,avx512bw,avx512cd,fma,bmi,bmi2,lzcnt,popcnt")]] static Result
  avx512(Arguments... arguments) {
    return body(arguments...);
  }
#endif

  static auto of([[maybe_unused]] InstructionSet set) -> Result (*)(Arguments...) {
#if defined(__x86_64__)
    if (set == InstructionSet::avx512) return avx512;
    if (set == InstructionSet::avx2) return avx2;
#endif
    return baseline;
  }
};

/// Calls the version for the best instruction set at hand.
template <auto body, class... Arguments>
auto widest(Arguments... arguments) {
  static const auto function = Multiversion<body>::of(available_instruction_sets().back());
  return function(arguments...);
}

}  // namespace glparity::exec
