#include "bench/workloads.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <ctime>

#include "harness/front/glsl/kernel_source.hpp"

namespace glparity::bench {

cpu::TestKernel Workload::on(const shader::Target& target, std::uint32_t count) const {
  const std::uint32_t groups = count / inputs_per_group;
  cpu::TestKernel kernel(glsl::read_source(GLPARITY_BENCH_KERNELS "/" + std::string(name) + ".comp").text, target,
                         groups);
  if (is_square) {
    const auto side = static_cast<std::uint32_t>(std::sqrt(groups));
    kernel.launch().groups = {side, side, 1};
  }
  std::vector<float> values(std::size_t{groups} * inputs_per_group);
  std::uint32_t state = 1;
  for (float& value : values) value = static_cast<float>((state = (state * 1664525) + 1013904223) >> 8) * 0x1p-24F;
  kernel.input(values);
  return outputs_per_group == 0 ? kernel.input(std::vector<std::uint32_t>(256))
                                : kernel.output(std::size_t{groups} * outputs_per_group);
}

void Best::time(const std::function<void()>& work) {
  const std::clock_t cpu_start = std::clock();
  const auto wall_start = std::chrono::steady_clock::now();
  work();
  wall = std::min(wall, std::chrono::duration<double>(std::chrono::steady_clock::now() - wall_start).count());
  cpu = std::min(cpu, static_cast<double>(std::clock() - cpu_start) / CLOCKS_PER_SEC);
}

}  // namespace glparity::bench
