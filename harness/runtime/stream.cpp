#include "harness/runtime/stream.hpp"

#include <algorithm>

#include "harness/runtime/executor.hpp"

namespace glparity::runtime {
namespace {

class JobStream final : public Stream {
 public:
  JobStream(Executor& backend, const StreamShape& shape) : backend_(backend), jobs_(shape.slots, shape.job) {
    const Launch& launch = shape.launch();
    for (std::size_t i = 0; i < launch.bindings.size(); ++i) {
      const shader::Resource& resource = launch.module->resources[i];
      if (resource.kind == shader::Resource::Kind::loose_uniforms) uniforms_ = launch.bindings[i].memory.value();
      if (resource.written) output_ = launch.bindings[i].memory.value();
    }
    for (Job& job : jobs_) job.memories[output_] = std::make_shared<Memory>(Memory::output(shape.bytes));
  }

  void submit(std::size_t slot, std::span<const std::byte> uniforms) override {
    jobs_[slot].memories[uniforms_] = std::make_shared<Memory>(std::vector(uniforms.begin(), uniforms.end()));
    backend_.run(jobs_[slot]);
  }

  std::span<const std::byte> wait(std::size_t slot) override { return jobs_[slot].memories[output_]->read(); }

 private:
  Executor& backend_;
  std::vector<Job> jobs_;
  std::size_t uniforms_ = 0;  ///< among the memories, as is the next
  std::size_t output_ = 0;
};

}  // namespace

bool StreamShape::reads_only_loose_uniforms() const {
  return std::ranges::none_of(launch().module->resources, [](const shader::Resource& resource) {
    return resource.read && !resource.written && resource.kind != shader::Resource::Kind::loose_uniforms;
  });
}

std::unique_ptr<Stream> stream_through(Executor& backend, const StreamShape& shape) {
  return std::make_unique<JobStream>(backend, shape);
}

}  // namespace glparity::runtime
