#include "harness/analysis/findings/footprint.hpp"

#include <numeric>

namespace glparity::findings {

using ir::Instruction;

namespace {

Footprint footprint_of(const ir::Code& code, const Instruction& access) {
  const ir::Address& address = *access.address();
  const std::uint64_t width = numeric::size_of(access.stored_type());
  const std::optional<std::uint64_t>& index = code.values[access.operands[ir::index_operand]].constant;
  if (index || address.stride == 0) {
    const std::uint64_t first = address.offset + (index.value_or(0) * address.stride);
    return {first, first + width, width, width};
  }
  const ir::Space& space = code.spaces[address.space];
  const std::size_t member = space.member_at(address.offset);
  const bool is_last = member + 1 >= space.type.members.size();
  const std::uint64_t start = space.type.members.empty() ? 0 : space.type.members[member].offset;
  return {start + ((address.offset - start) % address.stride),
          is_last ? runtime::max_memory_bytes : space.type.members[member + 1].offset, address.stride, width};
}

}  // namespace

bool Footprint::may_overlap(const Footprint& other) const {
  if (first >= other.end || other.first >= end) return false;
  const std::uint64_t period = std::gcd(stride, other.stride);
  const std::uint64_t ahead = ((other.first % period) + period - (first % period)) % period;
  return ahead < width || period - ahead < other.width;
}

std::vector<SharedAccess> shared_accesses(const exec::CpuDispatch& dispatch) {
  const ir::Code& code = dispatch.program->code;
  std::vector<SharedAccess> accesses;
  for (std::uint32_t block = 0; block < code.blocks.size(); ++block) {
    for (const Instruction& instruction : code.blocks[block].instructions) {
      if (instruction.address() == nullptr) continue;
      const std::uint32_t space = instruction.address()->space;
      const bool is_shared = code.spaces[space].kind == ir::Space::Kind::shared;
      if (!is_shared && code.spaces[space].kind != ir::Space::Kind::resource) continue;
      accesses.push_back({&instruction, block, is_shared ? ~std::size_t{space} : dispatch.memory_of(space),
                          footprint_of(code, instruction)});
    }
  }
  return accesses;
}

}  // namespace glparity::findings
