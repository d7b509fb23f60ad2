#include "harness/runtime/job.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace glparity::runtime {
namespace {

/// Shows `visit` the memory of each write, until it returns true.
template <class Visit>
bool any_written(const Job& job, Visit visit) {
  return std::ranges::any_of(job.steps, [&visit](const Step& step) {
    const auto* const launch = std::get_if<Launch>(&step);
    if (launch == nullptr) return visit(std::get<Transfer>(step).to);
    for (std::size_t i = 0; i < launch->bindings.size(); ++i) {
      const std::optional<std::size_t>& memory = launch->bindings[i].memory;
      if (memory && launch->module->resources[i].written && visit(*memory)) return true;
    }
    return false;
  });
}

}  // namespace

bool Job::writes(std::size_t memory) const {
  return any_written(*this, [memory](std::size_t written) { return written == memory; });
}

bool Job::reads(std::size_t memory) const {
  return std::ranges::any_of(steps, [memory](const Step& step) {
    const auto* const launch = std::get_if<Launch>(&step);
    for (std::size_t i = 0; launch != nullptr && i < launch->bindings.size(); ++i) {
      if (launch->bindings[i].memory == memory && launch->module->resources[i].read) return true;
    }
    return false;
  });
}

std::vector<std::uint32_t> Job::granules() const {
  std::vector<std::uint32_t> bytes(memories.size(), 4);
  for (const Step& step : steps) {
    const auto* const launch = std::get_if<Launch>(&step);
    for (std::size_t i = 0; launch != nullptr && i < launch->bindings.size(); ++i) {
      const shader::Resource& resource = launch->module->resources[i];
      const std::optional<std::size_t> memory = launch->bindings[i].memory;
      if (memory && (resource.written || !memories[*memory]->has_contents()))
        bytes[*memory] = std::min(bytes[*memory], smallest_scalar(resource.type));
    }
  }
  // Memories that are copied to each other have the same.
  for (bool changed = true; std::exchange(changed, false);) {
    for (const Step& step : steps) {
      const auto* const transfer = std::get_if<Transfer>(&step);
      if (transfer == nullptr || bytes[transfer->from] == bytes[transfer->to]) continue;
      bytes[transfer->from] = bytes[transfer->to] = std::min(bytes[transfer->from], bytes[transfer->to]);
      changed = true;
    }
  }
  return bytes;
}

Job Job::clone() const {
  Job copy = *this;
  any_written(*this, [&](std::size_t memory) {
    if (copy.memories[memory] == memories[memory])
      copy.memories[memory] = std::make_shared<Memory>(memories[memory]->clone());
    return false;
  });
  return copy;
}

void run_transfer(const Job& job, const Transfer& transfer) {
  const auto from = job.memories[transfer.from]->read().subspan(transfer.from_offset, transfer.size);
  std::memmove(job.memories[transfer.to]->write().subspan(transfer.to_offset).data(), from.data(), from.size());
}

}  // namespace glparity::runtime
