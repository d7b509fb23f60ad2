#include "harness/exec/lane_ids.hpp"

#include <algorithm>

namespace glparity::exec {

using ir::Input;
using numeric::Number;

namespace {

const std::byte* lane_data(const std::vector<std::uint32_t>& table) {
  return reinterpret_cast<const std::byte*>(table.data());
}

}  // namespace

LaneIds::LaneIds(const CpuDispatch& dispatch) : dispatch_(dispatch) {
  for (auto* const table : {&group_of_, &local_index_of_, &row_x_of_}) table->resize(dispatch.batch_lanes);
  for (auto& table : local_id_of_) table.resize(dispatch.batch_lanes);
  for (std::uint32_t lane = 0; lane < dispatch.batch_lanes; ++lane) {
    // Lanes that only fill up the last chunk count as part of the last group.
    group_of_[lane] = std::min(lane / dispatch.group_lanes, dispatch.batch_groups - 1);
    local_index_of_[lane] = lane % dispatch.group_lanes;
    const Axes local = dispatch.local_id(local_index_of_[lane]);
    for (std::size_t axis = 0; axis < 3; ++axis) local_id_of_[axis][lane] = local[axis];
    row_x_of_[lane] = (group_of_[lane] * dispatch.local_size[0]) + local[0];
  }
}

void LaneIds::read(ir::ReadInput input, const Batch& batch, Chunks lanes, RegisterFile& registers,
                   std::uint32_t result) const {
  const auto share = [&](const std::vector<std::uint32_t>& table, std::uint32_t distinct) {
    if (distinct == 1) return registers.set_uniform(result, {});
    registers[result].make_varying();
    registers[result].data = lane_data(table);
  };
  switch (input.input) {
    case Input::group_count:
      return registers.set_uniform(result, Number::of(dispatch_.groups[input.axis]));
    case Input::local_size:
      return registers.set_uniform(result, Number::of(dispatch_.local_size[input.axis]));
    case Input::local_index:
      return share(local_index_of_, dispatch_.group_lanes);
    case Input::local_id:
      return share(local_id_of_[input.axis], dispatch_.local_size[input.axis]);
    case Input::group_id:
    case Input::global_id:
      return read_group_or_global_id(input, batch, lanes, registers, result);
  }
}

void LaneIds::read_group_or_global_id(ir::ReadInput input, const Batch& batch, Chunks lanes, RegisterFile& registers,
                                      std::uint32_t result) const {
  const std::uint32_t axis = input.axis;
  const std::uint32_t size = dispatch_.local_size[axis];
  const bool is_global = input.input == Input::global_id;
  const std::uint32_t groups = batch.lanes / dispatch_.group_lanes;
  Axes group = dispatch_.group_id(batch.first_group);
  if (group[0] + groups <= dispatch_.groups[0]) {  // in one row of groups, the id is a start plus a table
    registers.set_uniform(result, Number::of(group[axis] * (is_global ? size : 1)));
    if ((axis != 0 || groups == 1) && (!is_global || size == 1)) return;
    const Register start = registers[result];  // the uniform chunk lies apart from the lanes
    const Register table{lane_data(!is_global  ? group_of_
                                   : axis == 0 ? row_x_of_
                                               : local_id_of_[axis]),
                         ~std::size_t{0}};
    return dispatch_.program->add_words(registers[result].make_varying(), table, start, start, lanes);
  }
  auto* const out = reinterpret_cast<std::uint32_t*>(registers[result].make_varying());
  for (std::uint32_t first = 0; first < batch.lanes; first += dispatch_.group_lanes) {
    for (std::uint32_t lane = first; lane < first + dispatch_.group_lanes; ++lane) {
      out[lane] = is_global ? (group[axis] * size) + local_id_of_[axis][lane] : group[axis];
    }
    for (std::size_t i = 0; i < 3 && ++group[i] == dispatch_.groups[i]; ++i) group[i] = 0;
  }
}

}  // namespace glparity::exec
