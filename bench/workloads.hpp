#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string_view>

#include "harness/backends/cpu/test_kernel.hpp"

namespace glparity::bench {

/// A kernel of bench/kernels. It reads floats in [0, 1), and writes one buffer.
struct Workload {
  std::string_view name;
  std::uint32_t inputs;  ///< by default
  std::uint32_t inputs_per_group = 256;
  std::uint32_t outputs_per_group = 256;  ///< 0: all groups count into 256 integers
  bool is_square = false;

  [[nodiscard]] cpu::TestKernel on(const shader::Target& target, std::uint32_t count) const;
};

inline constexpr std::array workloads{
    Workload{"affine", 1 << 22},
    Workload{"polynomial", 1 << 22},
    Workload{"transcendental", 1 << 21},
    Workload{"mandelbrot", 1 << 19},
    Workload{"nbody", 1 << 13, 1024, 1024},
    Workload{"matmul", 1 << 16, 256, 256, true},
    Workload{"reduction", 1 << 22, 256, 1},
    Workload{"histogram", 1 << 22, 4096, 0},
    Workload{"bitonic", 1 << 18},
};

/// The least times of some runs, which the machine's other work disturbs least.
struct Best {
  double cpu = 1e9;  ///< of all threads
  double wall = 1e9;

  void time(const std::function<void()>& work);
};

}  // namespace glparity::bench
