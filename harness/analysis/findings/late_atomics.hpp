#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "harness/exec/machine.hpp"

namespace glparity::findings {

/// Holds back atomics on buffers and images whose result is not used, as a GPU may: without a memory barrier, the order
/// of one invocation's accesses to several addresses, "as observed by other shader invocations, is also undefined"
/// (GLSL 4.60, 8.17). That is no race, so only the results can show a memory barrier that is missing between two
/// atomics.
///
/// One takes effect when its caller has a memory barrier or needs the word, or once another has read the word without
/// it.
class LateAtomics {
 public:
  /// It holds back nothing unless the dispatch's schedule asks for it.
  explicit LateAtomics(const exec::CpuDispatch& dispatch);

  [[nodiscard]] bool is_on() const { return !eligible_.empty(); }

  /// For an atomic that is due. True if it has been held back; otherwise the word is ready for it. `key` stands for
  /// `word` of that memory.
  bool holds_back(const exec::Machine& plain, const exec::Operation& operation, std::uint32_t lane, std::uint32_t word,
                  std::uint64_t key);
  void complete(std::uint64_t invocation);
  void complete_all();

 private:
  struct Update {
    const ir::Instruction* instruction;
    exec::Storage storage;
    std::uint32_t word;
    std::uint64_t data;
    std::uint64_t expected;
  };
  using Held = std::map<std::pair<std::uint64_t, std::uint64_t>, std::vector<Update>>;  ///< by key and invocation

  void complete(Held::iterator first, Held::iterator last);
  void complete(std::uint64_t key, std::uint64_t invocation);

  std::set<const ir::Instruction*> eligible_;
  Held held_;
  std::set<std::pair<std::uint64_t, std::uint64_t>> keys_;  ///< the same pairs, with the invocation first
  std::set<std::uint64_t> missed_;                          ///< keys that have been read without what is held
};

}  // namespace glparity::findings
