#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "harness/exec/dispatch.hpp"

namespace glparity::exec {

/// One register for each of a program's, with room for the lanes of a batch. All start as a uniform 0.
class RegisterFile {
 public:
  /// With a `width` in bytes all have that one, for keeping something beside each value.
  explicit RegisterFile(const CpuDispatch& dispatch, std::optional<std::uint32_t> width = {});

  Register& operator[](std::uint32_t reg) { return registers_[reg]; }
  const Register& operator[](std::uint32_t reg) const { return registers_[reg]; }

  [[nodiscard]] numeric::Number number_at(std::uint32_t reg, numeric::Scalar type, std::size_t lane) const {
    const Register& source = registers_[reg];
    return {type, numeric::size_of(type) == 4 ? source.at<std::uint32_t>(lane) : source.at<std::uint64_t>(lane)};
  }
  [[nodiscard]] bool is_true(std::uint32_t reg, std::size_t lane) const {
    return registers_[reg].at<std::uint32_t>(lane) != 0;
  }

  void set_uniform(std::uint32_t reg, numeric::Number value);
  /// Makes a register varying, with 0 in these lanes.
  void clear_lanes(std::uint32_t reg, numeric::Scalar type, Chunks lanes) {
    kernels_.moves_of(type).blend(registers_[reg].make_varying(), registers_[zero_register], lanes);
  }
  /// Changes one lane, and keeps the others of `kept`.
  void set_lane(std::uint32_t reg, std::uint32_t lane, numeric::Number value, Chunks kept);
  /// Copies a value into `lanes` of a register, and keeps that of the `kept` ones.
  void assign(std::uint32_t to, std::uint32_t from, numeric::Scalar type, Chunks lanes, Chunks kept);

  /// It starts with bank 0, and gets any other by a copy.
  void use_bank(std::uint32_t bank) {
    if (bank == bank_) return;
    registers_.swap(other_banks_[bank_]);
    registers_.swap(other_banks_[bank]);
    bank_ = bank;
  }
  void copy_to_bank(std::uint32_t bank);

 private:
  struct alignas(64) Line {
    std::array<std::byte, 64> bytes;
  };

  std::vector<Register> make_bank();
  /// Makes a register varying without losing the values of `kept`.
  std::byte* spread(std::uint32_t reg, numeric::Scalar type, Chunks kept);

  const LaneKernels& kernels_;
  std::vector<std::vector<Line>> storage_;
  std::vector<std::size_t> lane_bytes_;  ///< by register, of all its lanes
  std::vector<Register> registers_;
  std::vector<std::vector<Register>> other_banks_;  ///< that of `bank_` is empty
  std::uint32_t bank_ = 0;
};

}  // namespace glparity::exec
