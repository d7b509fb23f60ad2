#include "harness/runtime/job.hpp"

#include <algorithm>
#include <cstring>

namespace glparity {

bool Job::writes(std::size_t memory) const {
  return std::ranges::any_of(steps, [memory](const Step& step) {
    const auto* const launch = std::get_if<Launch>(&step);
    if (launch == nullptr) return std::get<Transfer>(step).to == memory;
    for (std::size_t i = 0; i < launch->bindings.size(); ++i) {
      if (launch->bindings[i].memory == memory && launch->module->resources[i].written) return true;
    }
    return false;
  });
}

Job Job::clone() const {
  Job copy = *this;
  for (std::size_t i = 0; i < memories.size(); ++i) {
    if (writes(i)) copy.memories[i] = std::make_shared<Memory>(memories[i]->clone());
  }
  return copy;
}

void run_transfer(const Job& job, const Transfer& transfer) {
  const auto from = job.memories[transfer.from]->read().subspan(transfer.from_offset, transfer.size);
  std::memmove(job.memories[transfer.to]->write().subspan(transfer.to_offset).data(), from.data(), from.size());
}

}  // namespace glparity
