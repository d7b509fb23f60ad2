#include "harness/exec/register_file.hpp"

#include <algorithm>

namespace glparity::exec {

RegisterFile::RegisterFile(const CpuDispatch& dispatch, std::optional<std::uint32_t> width)
    : kernels_(dispatch.program->kernels) {
  for (const Program::RegisterInfo& info : dispatch.program->registers) {
    lane_bytes_.push_back(
        info.constant != ir::no_value ? 0 : std::size_t{dispatch.batch_lanes} * width.value_or(info.width));
  }
  registers_ = make_bank();
}

std::vector<Register> RegisterFile::make_bank() {
  std::vector<Register> bank;
  for (const std::size_t bytes : lane_bytes_) {
    const std::size_t lines = (Register::uniform_bytes + bytes) / sizeof(Line);
    bank.push_back({.storage = storage_.emplace_back(lines).front().bytes.data()});
    bank.back().make_uniform();
  }
  return bank;
}

void RegisterFile::copy_to_bank(std::uint32_t bank) {
  if (other_banks_.size() <= bank) other_banks_.resize(bank + 1);
  std::vector<Register>& copy = other_banks_[bank];
  if (copy.empty()) copy = make_bank();
  for (std::size_t reg = 0; reg < copy.size(); ++reg) {
    const Register& source = registers_[reg];
    if (source.is_uniform()) {
      std::memcpy(copy[reg].make_uniform(), source.data, Register::uniform_bytes);
    } else {
      std::memcpy(copy[reg].make_varying(), source.data, lane_bytes_[reg]);
    }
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
