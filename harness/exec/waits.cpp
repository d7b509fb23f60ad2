#include "harness/exec/waits.hpp"

#include <algorithm>
#include <optional>

#include "harness/ir/dependence.hpp"
#include "harness/ir/verify.hpp"

namespace glparity::exec {
namespace {

/// By space: more than one invocation sees it, and the kernel both reads and writes it.
std::vector<bool> meeting_spaces(const ir::Code& code) {
  std::vector<bool> read(code.spaces.size());
  std::vector<bool> written(code.spaces.size());
  for (const ir::Block& block : code.blocks) {
    for (const ir::Instruction& instruction : block.instructions) {
      if (instruction.address() == nullptr) continue;
      if (!instruction.is<ir::Store>()) read[instruction.address()->space] = true;
      if (instruction.writes_memory()) written[instruction.address()->space] = true;
    }
  }
  for (std::size_t space = 0; space < read.size(); ++space) {
    read[space] = read[space] && written[space] && code.spaces[space].kind != ir::Space::Kind::local;
  }
  return read;
}

/// The values inside a loop that can show what another invocation has done meanwhile.
std::vector<ir::Value> polls_in(const ir::Code& code, ir::Loop loop, const std::vector<bool>& is_meeting) {
  std::vector<ir::Value> polls;
  for (std::uint32_t block = loop.first; block <= loop.last; ++block) {
    for (const ir::Instruction& instruction : code.blocks[block].instructions) {
      const ir::Address* const address = instruction.address();
      if (address == nullptr || instruction.result == ir::no_value || !is_meeting[address->space]) continue;
      const ir::Space& space = code.spaces[address->space];
      if (instruction.is<ir::AtomicUpdate>() || space.is_coherent_at(address->offset)) {
        polls.push_back(instruction.result);
      }
    }
  }
  return polls;
}

}  // namespace

Waits find_waits(const ir::Code& code) {
  Waits waits;
  const std::vector<bool> is_meeting = meeting_spaces(code);
  std::optional<ir::Dependence> dependence;
  for (const ir::Loop loop : ir::loops_of(code)) {
    const std::vector<ir::Value> polls = polls_in(code, loop, is_meeting);
    if (polls.empty()) continue;
    if (!dependence) dependence.emplace(code, ir::Dependence::Through::all_memory);
    const std::vector<bool> steers = dependence->causes(dependence->exits(loop));
    if (std::ranges::none_of(polls, [&steers](ir::Value poll) { return steers[poll]; })) continue;
    waits.steers.resize(code.values.size());
    waits.inside.resize(code.blocks.size());
    for (ir::Value value = 0; value < code.values.size(); ++value) {
      if (steers[value]) waits.steers[value] = true;
    }
    for (std::uint32_t block = loop.first; block <= loop.last; ++block) waits.inside[block] = true;
  }
  return waits;
}

void split_at_meetings(ir::Code& code) {
  const std::vector<bool> is_meeting = meeting_spaces(code);
  std::vector<ir::Block> blocks;
  std::vector<std::uint32_t> first_parts;
  std::vector<std::size_t> last_parts;
  const auto end_part = [&blocks] {
    if (blocks.back().instructions.empty()) return;
    blocks.back().edges.push_back({static_cast<std::uint32_t>(blocks.size()), {}});
    blocks.emplace_back();
  };
  for (ir::Block& block : code.blocks) {
    first_parts.push_back(static_cast<std::uint32_t>(blocks.size()));
    blocks.emplace_back().points = std::move(block.points);
    for (const ir::Instruction& instruction : block.instructions) {
      const bool is_barrier = instruction.is<ir::Barrier>();
      if (is_barrier) end_part();
      blocks.back().instructions.push_back(instruction);
      if (is_barrier || (instruction.address() != nullptr && is_meeting[instruction.address()->space])) end_part();
    }
    blocks.back().condition = block.condition;
    blocks.back().edges = std::move(block.edges);
    blocks.back().site = block.site;
    last_parts.push_back(blocks.size() - 1);
  }
  for (const std::size_t last : last_parts) {
    for (ir::Edge& edge : blocks[last].edges) edge.target = first_parts[edge.target];
  }
  code.blocks = std::move(blocks);
  ir::verify(code);
}

}  // namespace glparity::exec
