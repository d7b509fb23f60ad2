#include "harness/exec/register_file.hpp"

#include <algorithm>

namespace glparity::exec {

RegisterFile::RegisterFile(const CpuDispatch& dispatch, std::optional<std::uint32_t> width)
    : kernels_(dispatch.program->kernels) {
  for (const Program::RegisterInfo& info : dispatch.program->registers) {
    const std::size_t lane_bytes = info.constant != ir::no_value ? 0 : width.value_or(info.width);
    const std::size_t bytes = Register::uniform_bytes + (dispatch.batch_lanes * lane_bytes);
    registers_.push_back({.storage = storage_.emplace_back(bytes / sizeof(Line)).front().bytes.data()});
    registers_.back().make_uniform();
  }
}

void RegisterFile::set_uniform(std::uint32_t reg, numeric::Number value) {
  std::byte* const out = registers_[reg].make_uniform();
  if (numeric::size_of(value.type) == 4) {
    std::fill_n(reinterpret_cast<std::uint32_t*>(out), chunk_lanes, value.as<std::uint32_t>());
  } else {
    std::fill_n(reinterpret_cast<std::uint64_t*>(out), chunk_lanes, value.bits);
  }
}

std::byte* RegisterFile::spread(std::uint32_t reg, numeric::Scalar type, Chunks kept) {
  const Register before = registers_[reg];
  std::byte* const out = registers_[reg].make_varying();
  if (before.data != out) kernels_.moves_of(type).copy(out, before, kept);
  return out;
}

void RegisterFile::set_lane(std::uint32_t reg, std::uint32_t lane, numeric::Number value, Chunks kept) {
  value.store(spread(reg, value.type, kept) + (std::size_t{lane} * size_of(value.type)));
}

void RegisterFile::assign(std::uint32_t to, std::uint32_t from, numeric::Scalar type, Chunks lanes, Chunks kept) {
  Register& target = registers_[to];
  const Register& source = registers_[from];
  if (kept.empty() && source.is_uniform()) {
    std::memcpy(target.make_uniform(), source.data, Register::uniform_bytes);
  } else if (kept.empty()) {
    kernels_.moves_of(type).copy(target.make_varying(), source, lanes);
  } else if (!target.is_uniform() || !source.is_uniform() ||
             std::memcmp(target.data, source.data, size_of(type)) != 0) {
    kernels_.moves_of(type).blend(spread(to, type, kept), source, lanes);
  }
}

}  // namespace glparity::exec
