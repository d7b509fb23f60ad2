#include "harness/analysis/findings/retry_reads.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "harness/ir/dependence.hpp"

namespace glparity::findings {

using ir::Instruction;

namespace {

/// An `atomicCompSwap`, and the innermost loop around it that its result ends.
struct Retry {
  const Instruction* swap;
  std::uint32_t block;
  ir::Loop loop;
};

/// Follows a guess forwards, up to where the swap has tested it.
class GuessFlow {
 public:
  GuessFlow(const ir::Code& code, const ir::Dependence& dependence, const Retry& retry)
      : code_(code), dependence_(dependence), retry_(retry), is_tried_(code.blocks.size()) {
    // The blocks of the loop from which a turn goes on to the swap, and those that follow the swap.
    for (std::uint32_t block = retry.block + 1; block-- > retry.loop.first;) {
      is_tried_[block] =
          block == retry.block || std::ranges::any_of(code.blocks[block].edges, [&](const ir::Edge& edge) {
            return edge.target > block && is_tried_[edge.target];
          });
    }
    follows_swap_.resize(code.blocks.size());
    follows_swap_[retry.block] = true;
    for (std::uint32_t block = retry.block; block <= retry.loop.last; ++block) {
      if (!follows_swap_[block]) continue;
      is_tried_[block] = true;
      for (const ir::Edge& edge : code.blocks[block].edges) {
        if (edge.target > block && retry.loop.contains(edge.target)) follows_swap_[edge.target] = true;
      }
    }
  }

  bool reaches_output(ir::Value guess) {
    values_.assign(code_.values.size(), false);
    steered_.assign(code_.blocks.size(), false);
    arrays_.assign(code_.spaces.size(), false);
    values_[guess] = true;
    for (grew_ = true; std::exchange(grew_, false);) {
      for (std::uint32_t block = 0; block < code_.blocks.size(); ++block) {
        if (writes_guess(block)) return true;
        follow_edges(block);
      }
    }
    return false;
  }

 private:
  [[nodiscard]] bool has(ir::Value value) const { return value != ir::no_value && values_[value]; }
  void mark(std::vector<bool>& set, std::size_t index) {
    grew_ = grew_ || !set[index];
    set[index] = true;
  }

  bool writes_guess(std::uint32_t block) {
    for (const Instruction& instruction : code_.blocks[block].instructions) {
      const ir::Address* const address = instruction.address();
      const bool takes = std::ranges::any_of(instruction.operands, [this](ir::Value value) { return has(value); });
      if (instruction.writes_memory()) {
        // What a turn writes beside the swap, such as the link of a new node, the next turn writes again.
        if (is_tried_[block] || !(takes || steered_[block])) continue;
        if (code_.spaces[address->space].kind != ir::Space::Kind::local) return true;
        mark(arrays_, address->space);
      } else if (instruction.result != ir::no_value && (takes || (address != nullptr && arrays_[address->space]))) {
        mark(values_, instruction.result);
      }
    }
    return false;
  }

  void follow_edges(std::uint32_t index) {
    const ir::Block& block = code_.blocks[index];
    // In the loop a guess may choose the way: a stale one costs a turn, or shows what was true a moment ago.
    const bool steers = has(block.condition) && !retry_.loop.contains(index);
    if (steers) {
      for (std::uint32_t next = index + 1; next < dependence_.join(index); ++next) mark(steered_, next);
    }
    for (const ir::Edge& edge : block.edges) {
      if (follows_swap_[index] && (edge.target <= retry_.loop.first || edge.target > retry_.loop.last)) continue;
      for (const ir::Move& move : edge.moves) {
        if (has(move.from) || steers || (steered_[index] && !retry_.loop.contains(index))) mark(values_, move.to);
      }
    }
  }

  const ir::Code& code_;
  const ir::Dependence& dependence_;
  Retry retry_;
  std::vector<bool> is_tried_;      ///< by block
  std::vector<bool> follows_swap_;  ///< by block, within one turn
  std::vector<bool> values_;
  std::vector<bool> steered_;  ///< by block: the guess decides whether it runs
  std::vector<bool> arrays_;   ///< by space
  bool grew_ = false;
};

std::optional<Retry> retry_of(const ir::Dependence& dependence, const std::vector<ir::Loop>& loops,
                              const Instruction& swap, std::uint32_t block) {
  const std::vector<bool> follows = dependence.effects({swap.result});
  for (const ir::Loop loop : loops) {  // inner ones first
    if (!loop.contains(block)) continue;
    if (std::ranges::any_of(dependence.exits(loop), [&follows](ir::Dependence::Node exit) { return follows[exit]; }))
      return Retry{&swap, block, loop};
  }
  return std::nullopt;
}

void add_guesses(const ir::Code& code, const ir::Dependence& dependence, const Retry& retry,
                 std::set<const Instruction*>& guesses) {
  const std::vector<bool> feeds = dependence.causes({retry.swap->result, dependence.running(retry.block)});
  GuessFlow flow(code, dependence, retry);
  for (const ir::Block& block : code.blocks) {
    for (const Instruction& load : block.instructions) {
      if (!load.is<ir::Load>() || load.address()->space != retry.swap->address()->space) continue;
      if (feeds[load.result] && !guesses.contains(&load) && !flow.reaches_output(load.result)) guesses.insert(&load);
    }
  }
}

}  // namespace

std::set<const Instruction*> find_retry_reads(const ir::Code& code) {
  std::set<const Instruction*> guesses;
  std::optional<ir::Dependence> dependence;
  const std::vector<ir::Loop> loops = ir::loops_of(code);
  for (std::uint32_t block = 0; block < code.blocks.size(); ++block) {
    for (const Instruction& instruction : code.blocks[block].instructions) {
      const auto* const update = instruction.get_if<ir::AtomicUpdate>();
      if (update == nullptr || update->atomic != ir::Atomic::compare_exchange || instruction.result == ir::no_value)
        continue;
      if (!dependence) dependence.emplace(code, ir::Dependence::Through::local_memory);
      if (const auto retry = retry_of(*dependence, loops, instruction, block))
        add_guesses(code, *dependence, *retry, guesses);
    }
  }
  return guesses;
}

}  // namespace glparity::findings
