#include "harness/exec/batch_memory.hpp"

#include <algorithm>
#include <numeric>

namespace glparity::exec {

using ir::Space;

BatchMemory::BatchMemory(const CpuDispatch& dispatch, const LaneIds& ids) {
  for (const Space& space : dispatch.program->code.spaces) {
    Own& own = own_.emplace_back();
    Storage& storage =
        storages_.emplace_back(Storage{.size = static_cast<std::uint32_t>(space.type.size / word_bytes)});
    switch (space.kind) {
      case Space::Kind::resource:
        storage = dispatch.resources[space.resource];
        continue;
      case Space::Kind::table:  // verified code never stores to it
        storage.words = reinterpret_cast<std::uint32_t*>(const_cast<std::byte*>(space.table.data()));
        continue;
      case Space::Kind::local:  // word after word, so that a uniform index reads consecutive lanes
        storage.stride = dispatch.batch_lanes;
        own.words.resize(std::size_t{storage.size} * dispatch.batch_lanes);
        own.bases.resize(dispatch.batch_lanes);
        std::iota(own.bases.begin(), own.bases.end(), 0U);
        break;
      case Space::Kind::shared:
        own.words.resize(std::size_t{storage.size} * dispatch.batch_groups);
        if (dispatch.batch_groups == 1) break;
        for (const std::uint32_t group : ids.groups()) own.bases.push_back(group * storage.size);
        break;
    }
    storage.words = own.words.data();
    storage.bases = own.bases.empty() ? nullptr : own.bases.data();
  }
}

void BatchMemory::clear_own() {
  for (Own& own : own_) std::ranges::fill(own.words, 0);
}

}  // namespace glparity::exec
