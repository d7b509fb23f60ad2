#include "harness/runtime/stream.hpp"

#include <algorithm>

#include "harness/runtime/executor.hpp"

namespace glparity::runtime {
namespace {

constexpr std::size_t uniform_memory = 0;
constexpr std::size_t output_memory = 1;

class JobStream final : public Stream {
 public:
  JobStream(Executor& backend, const StreamShape& shape) : backend_(backend), jobs_(shape.slots) {
    Launch launch{.module = shape.module, .groups = shape.groups};
    for (const shader::Resource& resource : shape.module->resources) {
      Binding& binding = launch.bindings.emplace_back();
      if (resource.kind == shader::Resource::Kind::loose_uniforms) binding.memory = uniform_memory;
      if (resource.written) binding.memory = output_memory;
    }
    for (Job& job : jobs_) job = {{nullptr, std::make_shared<Memory>(Memory::output(shape.bytes))}, {launch}};
  }

  void submit(std::size_t slot, std::span<const std::byte> uniforms) override {
    jobs_[slot].memories[uniform_memory] = std::make_shared<Memory>(std::vector(uniforms.begin(), uniforms.end()));
    backend_.run(jobs_[slot]);
  }

  std::span<const std::byte> wait(std::size_t slot) override { return jobs_[slot].memories[output_memory]->read(); }

 private:
  Executor& backend_;
  std::vector<Job> jobs_;
};

}  // namespace

std::unique_ptr<Stream> stream_through(Executor& backend, const StreamShape& shape) {
  return std::make_unique<JobStream>(backend, shape);
}

}  // namespace glparity::runtime
