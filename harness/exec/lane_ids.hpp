#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "harness/exec/register_file.hpp"

namespace glparity::exec {

/// Which invocation each lane of a batch is: its ids, its group and its subgroup.
class LaneIds {
 public:
  struct Subgroup {
    std::uint32_t first_lane;
    std::uint32_t lanes;
  };

  explicit LaneIds(const CpuDispatch& dispatch);

  /// By lane: its group, counted from the batch's first.
  [[nodiscard]] const std::vector<std::uint32_t>& groups() const { return group_of_; }
  [[nodiscard]] Subgroup subgroup_of(std::uint32_t lane) const {
    const std::uint32_t size = dispatch_.program->code.subgroup_size;
    const std::uint32_t position = local_index_of_[lane] & (size - 1);
    return {lane - position, std::min(size, dispatch_.group_lanes - (local_index_of_[lane] - position))};
  }

  /// Puts an input into the register `result`, which may be left pointing into this object.
  void read(ir::ReadInput input, const Batch& batch, Chunks lanes, RegisterFile& registers, std::uint32_t result) const;

 private:
  void read_group_or_global_id(ir::ReadInput input, const Batch& batch, Chunks lanes, RegisterFile& registers,
                               std::uint32_t result) const;

  const CpuDispatch& dispatch_;
  // By lane.
  std::vector<std::uint32_t> group_of_;
  std::vector<std::uint32_t> local_index_of_;
  std::array<std::vector<std::uint32_t>, 3> local_id_of_;
  std::vector<std::uint32_t> row_x_of_;  ///< gl_GlobalInvocationID.x if the batch starts a row of groups
};

}  // namespace glparity::exec
