#pragma once

#include <cstring>
#include <memory>
#include <string>
#include <vector>

#include "harness/backends/cpu/cpu_backend.hpp"
#include "harness/front/glsl/compile.hpp"

namespace glparity::cpu {

/// For tests and benchmarks: a job of one launch, whose resources are given in the order of their declarations.
class TestKernel {
 public:
  explicit TestKernel(const std::string& text, const shader::Target& target = {}, std::uint32_t groups = 1) {
    job.steps.emplace_back(
        runtime::Launch{.module = glsl::compile({.units = {{"test.comp", text}}}, target), .groups = {groups, 1, 1}});
  }

  template <class T>
  TestKernel& input(const std::vector<T>& values, const shader::ImageView& image = {}) {
    const auto bytes = std::as_bytes(std::span(values));
    return bind(runtime::Memory({bytes.begin(), bytes.end()}), image);
  }
  TestKernel& output(std::size_t words) { return bind(runtime::Memory::output(4 * words), {}); }

  TestKernel& run(const exec::CpuOptions& options = {}) {
    make_cpu_backend(options)->run(job);
    return *this;
  }

  /// The contents of the last resource, or of an earlier one.
  template <class T>
  [[nodiscard]] std::vector<T> read(std::size_t from_last = 0) const {
    const std::span<const std::byte> bytes = job.memories[job.memories.size() - 1 - from_last]->read();
    std::vector<T> values(bytes.size() / sizeof(T));
    std::memcpy(values.data(), bytes.data(), values.size() * sizeof(T));
    return values;
  }

  runtime::Launch& launch() { return std::get<runtime::Launch>(job.steps.front()); }

  runtime::Job job;

 private:
  TestKernel& bind(runtime::Memory memory, const shader::ImageView& image) {
    launch().bindings.push_back({job.memories.size(), image});
    job.memories.push_back(std::make_shared<runtime::Memory>(std::move(memory)));
    return *this;
  }
};

}  // namespace glparity::cpu
