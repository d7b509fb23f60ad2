#pragma once

#include <cstdint>
#include <map>

#include "harness/exec/machine.hpp"
#include "harness/exec/scheduler.hpp"

namespace glparity::exec {

/// Invocations of one work group that run in step, and can be set aside. It notices when they only wait.
///
/// A turn of a loop in which they may wait is summed up by two hashes: of what they read from memory, and where; and of
/// the variables that the next turn starts with. Both take in only what the end of the loop depends on.
class Strand {
 public:
  /// How the block that has just run compares with what went before.
  enum class Step : std::uint8_t {
    onward,    ///< it is outside such loops, or ends a turn that read something new
    inside,    ///< its turn has not ended yet
    counting,  ///< its turn read the same as the last, but a variable has changed: it may give up in the end
    idle,      ///< its turn was the same as the last, as all will be until another invocation writes
  };

  /// `bank` is that of its registers in `domain`.
  Strand(Scheduler flow, PausableDomain& domain, std::uint32_t bank)
      : flow_(std::move(flow)), domain_(&domain), bank_(bank) {}

  [[nodiscard]] bool is_done() const { return flow_.is_done(); }
  [[nodiscard]] bool is_at_barrier() const;
  [[nodiscard]] const Scheduler& flow() const { return flow_; }

  Step step();
  /// Goes on from a barrier, which the domain has run for the whole group.
  void pass_barrier();
  /// Gives `lanes` up to a new strand, which takes a copy of the registers into `bank`.
  Strand split(Chunks lanes, std::uint32_t bank);

 private:
  struct Turn {
    std::uint64_t polls_before = 0;  ///< `polls_` at its end
    std::uint64_t polls = 0;
    std::uint64_t variables = 0;
  };

  [[nodiscard]] std::uint64_t hash_of(std::uint32_t reg, numeric::Scalar type, std::uint64_t salt) const;
  void note_poll(std::uint32_t block);
  Step end_turn(std::uint32_t block);

  Scheduler flow_;
  PausableDomain* domain_;
  std::uint32_t bank_;
  std::uint64_t polls_ = 0;              ///< a sum, so that a difference tells of the time between
  std::map<std::uint32_t, Turn> turns_;  ///< the latest, by the block that ends it
};

}  // namespace glparity::exec
