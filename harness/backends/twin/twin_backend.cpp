#include "harness/backends/twin/twin_backend.hpp"

#include <algorithm>
#include <cstring>
#include <deque>

#include "harness/backends/cpu/cpu_backend.hpp"
#include "harness/base/errors.hpp"
#include "harness/runtime/resources.hpp"
#include "harness/runtime/twin.hpp"

namespace glparity::twin {

using runtime::Executor;
using runtime::Job;
using runtime::Launch;
using shader::Resource;
using shader::Type;

namespace {

bool has_twin(const runtime::Step& step) { return std::holds_alternative<Launch>(step) && std::get<Launch>(step).twin; }

/// The arguments of one launch, as glparity/plugin.h describes them.
class TwinArguments {
 public:
  TwinArguments(const Job& job, const Launch& launch) {
    for (std::size_t i = 0; i < launch.bindings.size(); ++i) {
      const Resource& resource = launch.module->resources[i];
      const runtime::Binding& binding = launch.bindings[i];
      if (!binding.memory) continue;
      runtime::Memory& memory = *job.memories[*binding.memory];
      if (runtime::holds_uniforms(resource)) add_uniforms(resource, memory.read());
      // Jobs share what their kernels only read, so a twin that strays there must get a copy.
      add_buffer(resource, binding, job.writes(*binding.memory) ? memory.write() : copy_of(memory.read()));
    }
  }

  [[nodiscard]] const std::vector<glparity_argument>& list() const { return arguments_; }

 private:
  std::span<std::byte> copy_of(std::span<const std::byte> bytes) {
    return copies_.emplace_back(bytes.begin(), bytes.end());
  }

  void add(const std::string& name, const Type& type, std::span<std::byte> bytes, std::size_t stride) {
    const Type* leaf = &type;
    while (leaf->kind == Type::Kind::array) leaf = &leaf->element();
    const std::string& scalar =
        texts_.emplace_back(leaf->kind == Type::Kind::structure ? "" : numeric::glsl_name(leaf->scalar));
    arguments_.push_back({texts_.emplace_back(name).c_str(), scalar.c_str(), bytes.data(), bytes.size(), stride});
  }

  void add_uniforms(const Resource& resource, std::span<const std::byte> bytes) {
    for (const shader::Member& member : resource.type.members) {
      std::vector<std::byte>& packed = copies_.emplace_back();
      shader::for_each_scalar(member.type, member.offset, 0, [&](const Type& scalar, std::uint64_t offset) {
        if (offset + scalar.size <= bytes.size())
          packed.insert(packed.end(), &bytes[offset], &bytes[offset] + scalar.size);
      });
      add(member.name, member.type, packed, 0);
    }
  }

  void add_buffer(const Resource& resource, const runtime::Binding& binding, std::span<std::byte> bytes) {
    for (const std::string& name : runtime::names_of(resource)) {
      const Type type = runtime::is_image(resource) ? shader::scalar_type(binding.image.shape.format->host_scalar())
                                                    : runtime::payload_type(resource);
      add(name, type, bytes, type.kind == Type::Kind::array ? type.stride : 0);
    }
  }

  std::vector<glparity_argument> arguments_;
  std::deque<std::string> texts_;
  std::deque<std::vector<std::byte>> copies_;
};

void run_twin(const Job& job, const Launch& launch) {
  const TwinArguments arguments(job, launch);
  glparity_launch call{.argument_count = arguments.list().size(), .arguments = arguments.list().data()};
  std::ranges::copy(launch.local_size.value_or(launch.module->local_size), call.local_size);
  std::ranges::copy(launch.groups, call.groups);
  if (launch.indirect) {
    std::memcpy(call.groups, &job.memories[launch.indirect->memory]->read()[launch.indirect->offset],
                sizeof call.groups);
  }
  launch.twin->run(call);
}

class TwinBackend : public Executor {
 public:
  TwinBackend() {
    info_.name = twin_backend_name;
    info_.driver.clear();
  }

  [[nodiscard]] const runtime::BackendInfo& info() const override { return info_; }
  std::optional<std::string> compile_log(const shader::PreparedSource& source) override {
    return cpu_->compile_log(source);
  }

  void run(const Job& job) override {
    if (std::ranges::none_of(job.steps, has_twin)) throw Unsupported("no kernel has a C++ twin");
    for (const runtime::Step& step : job.steps) {
      if (has_twin(step)) {
        run_twin(job, std::get<Launch>(step));
      } else {
        cpu_->run({job.memories, {step}});
      }
    }
  }

 private:
  std::unique_ptr<Executor> cpu_ = cpu::make_cpu_backend();
  runtime::BackendInfo info_ = cpu_->info();
};

}  // namespace

std::unique_ptr<Executor> make_twin_backend() { return std::make_unique<TwinBackend>(); }

}  // namespace glparity::twin
