#pragma once

#include <cstdint>
#include <vector>

#include "harness/exec/lane_ids.hpp"
#include "harness/exec/storage.hpp"

namespace glparity::exec {

/// The storage of each space of a program. Resources and tables are the dispatch's; shared and local spaces are its
/// own.
class BatchMemory {
 public:
  BatchMemory(const CpuDispatch& dispatch, const LaneIds& ids);

  const Storage& operator[](std::uint32_t space) const { return storages_[space]; }
  /// What all lanes of a batch together have of a shared or local space; 0 for the others.
  [[nodiscard]] std::size_t own_bytes(std::uint32_t space) const { return own_[space].words.size() * word_bytes; }

  /// What a faulty kernel reads must not depend on which batch this thread ran before.
  void clear_own();

 private:
  struct Own {
    std::vector<std::uint32_t> words;
    std::vector<std::uint32_t> bases;
  };

  std::vector<Storage> storages_;
  std::vector<Own> own_;
};

}  // namespace glparity::exec
