#include "harness/ir/simplify.hpp"

#include <algorithm>
#include <numeric>

#include "harness/ir/verify.hpp"

namespace glparity::ir {
namespace {

/// Values that stand for others.
class Aliases {
 public:
  explicit Aliases(const Code& code) : original_(code.values.size()) {
    std::iota(original_.begin(), original_.end(), Value{0});
  }
  void add(Value alias, Value original) { original_[alias] = original; }
  Value operator()(Value value) const {
    while (original_[value] != value) value = original_[value];
    return value;
  }
  void apply(Code& code) const {
    for (Block& block : code.blocks) {
      for (Edge& edge : block.edges) {
        std::erase_if(edge.moves, [this](const Move& move) { return original_[move.to] != move.to; });
      }
      for_each_use(block, [this](Value& value) { value = (*this)(value); });
    }
  }

 private:
  std::vector<Value> original_;
};

/// Removes the merges of one value with itself, unless they carry it out of a loop.
void remove_trivial_moves(Code& code) {
  std::vector<std::uint32_t> made_in(code.values.size(), 0);
  std::vector<std::uint32_t> loop_end(code.blocks.size(), 0);  // of the innermost loop around a block
  for (std::uint32_t b = 0; b < code.blocks.size(); ++b) {
    for (const Instruction& instruction : code.blocks[b].instructions) {
      if (instruction.result != no_value) made_in[instruction.result] = b;
    }
    for (const Edge& edge : code.blocks[b].edges) {
      for (const Move& move : edge.moves) made_in[move.to] = edge.target;
      for (std::uint32_t inner = edge.target; inner <= b; ++inner) {
        if (loop_end[inner] == 0) loop_end[inner] = b;
      }
    }
  }
  const std::vector<std::vector<Value>> sources = move_sources(code);
  Aliases aliases(code);
  for (bool changed = true; changed;) {
    changed = false;
    for (Value merged = 0; merged < sources.size(); ++merged) {
      if (sources[merged].empty() || aliases(merged) != merged) continue;
      const Value only = aliases(sources[merged].front());
      const auto is_trivial = [&](Value from) { return aliases(from) == only || aliases(from) == merged; };
      const std::uint32_t end = loop_end[made_in[only]];
      if (only == merged || (end != 0 && end < made_in[merged]) || !std::ranges::all_of(sources[merged], is_trivial)) {
        continue;
      }
      aliases.add(merged, only);
      changed = true;
    }
  }
  aliases.apply(code);
}

bool is_kept_anyway(const Instruction& instruction) { return instruction.has_effect() || instruction.amends(); }

void remove_dead_values(Code& code) {
  std::vector<std::vector<Value>> needs = move_sources(code);
  std::vector<Value> open;
  for (const Block& block : code.blocks) {
    open.push_back(block.condition);
    for (const Instruction& instruction : block.instructions) {
      std::vector<Value>& list = is_kept_anyway(instruction) ? open : needs[instruction.result];
      list.insert(list.end(), instruction.operands.begin(), instruction.operands.end());
    }
  }
  const std::vector<bool> live = reached_from(std::move(open), needs);
  for (Block& block : code.blocks) {
    std::erase_if(block.instructions, [&](const Instruction& i) { return !is_kept_anyway(i) && !live[i.result]; });
    for (Instruction& instruction : block.instructions) {
      if (instruction.result != no_value && !live[instruction.result]) instruction.result = no_value;
    }
    for (Edge& edge : block.edges) std::erase_if(edge.moves, [&](const Move& move) { return !live[move.to]; });
  }
}

/// Counts the edges into each block, and empties the blocks that have none.
std::vector<std::uint32_t> count_entries(Code& code) {
  std::vector<std::uint32_t> entries(code.blocks.size());
  entries[0] = 1;
  for (std::size_t b = 0; b < code.blocks.size(); ++b) {
    if (entries[b] == 0) code.blocks[b] = {};
    for (const Edge& edge : code.blocks[b].edges) ++entries[edge.target];
  }
  return entries;
}

void append(std::vector<std::uint32_t>& points, const std::vector<std::uint32_t>& more) {
  points.insert(points.end(), more.begin(), more.end());
}

/// Leads edges past blocks that only pass on. The way into a loop stays a block of its own, as all lanes must gather
/// before its first turn.
void skip_empty_blocks(Code& code) {
  const std::vector<std::uint32_t> entries = count_entries(code);
  std::vector<bool> is_header(code.blocks.size());
  for (std::size_t b = code.blocks.size(); b-- > 0;) {
    for (Edge& edge : code.blocks[b].edges) {
      const Block& next = code.blocks[edge.target];
      if (edge.target <= b) {
        is_header[edge.target] = true;
      } else if (next.instructions.empty() && next.edges.size() == 1 && edge.moves.empty() && !is_header[edge.target] &&
                 !is_header[next.edges[0].target] && entries[edge.target] == 1) {
        edge.target = next.edges[0].target;
        edge.moves = next.edges[0].moves;
        append(edge.points, next.points);
        append(edge.points, next.edges[0].points);
      }
    }
  }
}

void join_blocks(Code& code) {
  const std::vector<std::uint32_t> entries = count_entries(code);
  std::vector<std::uint32_t> numbers(code.blocks.size());
  std::vector<Block> kept;
  for (std::size_t b = 0; b < code.blocks.size(); ++b) {
    if (entries[b] == 0) continue;
    Block& block = code.blocks[b];
    if (!kept.empty() && entries[b] == 1 && kept.back().edges.size() == 1 && kept.back().edges[0].target == b &&
        kept.back().edges[0].moves.empty()) {
      // The earlier block is the one that grows, so that a long chain is not copied at each link.
      std::ranges::copy(block.instructions, std::back_inserter(kept.back().instructions));
      block.instructions = std::move(kept.back().instructions);
      append(kept.back().points, kept.back().edges[0].points);
      append(kept.back().points, block.points);
      block.points = std::move(kept.back().points);
      kept.pop_back();
    }
    numbers[b] = static_cast<std::uint32_t>(kept.size());
    kept.push_back(std::move(block));
  }
  for (Block& block : kept) {
    for (Edge& edge : block.edges) edge.target = numbers[edge.target];
  }
  code.blocks = std::move(kept);
}

}  // namespace

std::vector<std::vector<Value>> move_sources(const Code& code) {
  std::vector<std::vector<Value>> sources(code.values.size());
  for (const Block& block : code.blocks) {
    for (const Edge& edge : block.edges) {
      for (const Move& move : edge.moves) sources[move.to].push_back(move.from);
    }
  }
  return sources;
}

std::vector<bool> reached_from(std::vector<Value> open, const std::vector<std::vector<Value>>& next) {
  std::vector<bool> reached(next.size());
  while (!open.empty()) {
    const Value value = open.back();
    open.pop_back();
    if (value == no_value || reached[value]) continue;
    reached[value] = true;
    open.insert(open.end(), next[value].begin(), next[value].end());
  }
  return reached;
}

std::vector<std::uint32_t> use_counts(const Code& code) {
  std::vector<std::uint32_t> uses(code.values.size());
  for (const Block& block : code.blocks) for_each_use(block, [&uses](Value value) { ++uses[value]; });
  return uses;
}

void drop_notes_if(Code& code, const std::function<bool(const Instruction&)>& is_dropped) {
  const auto yes = static_cast<Value>(code.values.size());
  code.values.push_back({numeric::Scalar::boolean, 1});
  Aliases aliases(code);
  for (Block& block : code.blocks) {
    std::erase_if(block.instructions, [&](const Instruction& i) { return i.result == no_value && is_dropped(i); });
    for (Instruction& instruction : block.instructions) {
      auto& [first, second, third, fourth] = instruction.operands;
      const bool is_and = instruction.computes(references::Op::bit_and);
      if (is_dropped(instruction)) {
        aliases.add(instruction.result, instruction.is<InBounds>() ? yes : first);
      } else if (is_and && (aliases(first) == yes || aliases(second) == yes)) {
        aliases.add(instruction.result, aliases(first) == yes ? second : first);
      } else if (instruction.address() != nullptr && second != no_value && aliases(second) == yes) {
        second = no_value;
      }
    }
  }
  aliases.apply(code);
  simplify(code);
}

void simplify(Code& code) {
  count_entries(code);
  remove_dead_values(code);
  remove_trivial_moves(code);
  remove_dead_values(code);
  skip_empty_blocks(code);
  join_blocks(code);
  verify(code);
}

}  // namespace glparity::ir
