#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "harness/analysis/ranges/as_written.hpp"
#include "harness/analysis/ranges/paths.hpp"
#include "harness/analysis/ranges/range_column.hpp"
#include "harness/analysis/ranges/shadow.hpp"
#include "harness/exec/machine.hpp"

namespace glparity::ranges {

/// Whether a range excludes a plain value, which only one on a speculative path should do.
inline bool excludes(const references::Range& range, numeric::Number value) {
  return !range.anything && range.fields == references::Fields::whole && !range.contains(value.to_double());
}

/// A range beside each register of a Machine.
///
/// Most integers depend on no rounding. Then the register is plain: its value is all there is, and no range is kept.
class RangeRegisters {
 public:
  RangeRegisters(exec::Machine& plain, const Paths& paths, Inputs inputs);

  [[nodiscard]] bool is_plain(std::uint32_t reg) const { return entries_[reg].is_plain; }
  [[nodiscard]] bool is_uniform(std::uint32_t reg) const {
    return is_plain(reg) ? plain_.registers()[reg].is_uniform() : entries_[reg].column.is_uniform();
  }
  [[nodiscard]] bool has_plain_operands(const exec::Operation& operation) const {
    return std::ranges::all_of(operation.operands, [this](std::uint32_t reg) { return is_plain(reg); });
  }

  [[nodiscard]] bool has_uniform_operands(const exec::Operation& operation) const {
    return std::ranges::all_of(operation.operands, [this](std::uint32_t reg) { return is_uniform(reg); });
  }

  [[nodiscard]] references::Range at(std::uint32_t reg, numeric::Scalar type, std::size_t lane) const {
    const Entry& entry = entries_[reg];
    return entry.is_plain ? given(plain_.registers().number_at(reg, type, lane)) : entry.column.get(lane);
  }
  [[nodiscard]] references::Range operand(const exec::Operation& operation, std::size_t i, std::size_t lane) const {
    return at(operation.operands[i], plain_.program().operand_type(operation, i), lane);
  }
  /// Of a register that is not plain.
  RangeColumn& column(std::uint32_t reg) { return entries_[reg].column; }
  /// Of any register, in these lanes.
  const RangeColumn& column(std::uint32_t reg, numeric::Scalar type, exec::Chunks lanes);
  const RangeColumn& operand_column(const exec::Operation& operation, std::size_t i, exec::Chunks lanes) {
    return column(operation.operands[i], plain_.program().operand_type(operation, i), lanes);
  }

  /// Fills whole chunks of a column with the plain values of a register.
  void set_given(RangeColumn& column, std::uint32_t reg, numeric::Scalar type, exec::Chunks lanes) const;
  /// The lanes keep the ranges that they had, if the register was varying.
  RangeColumn& make_varying(std::uint32_t reg);
  void make_uniform(std::uint32_t reg, const references::Range& range);

  /// Executes an operation whose result is certain.
  void evaluate_plain(const exec::Operation& operation, exec::Chunks lanes);
  /// Executes an operation, and then gives its result the range `rule(lane)`.
  template <class Rule>
  void evaluate(const exec::Operation& operation, exec::Chunks lanes, Rule rule);
  /// The same where some operand varies. `kernel(out, left)` is as a ColumnKernel, and leaves only some lanes to
  /// `rule`. `stays_inside` says that the plain result of the others is in their range if their operands' are.
  template <class Kernel, class Rule>
  void evaluate(const exec::Operation& operation, exec::Chunks lanes, Kernel kernel, Rule rule,
                bool stays_inside = false);
  /// `keep_inside` for all lanes that need it, unless the result is plain.
  void keep_all_inside(const exec::Operation& operation, exec::Chunks lanes);
  /// Moves the plain result of a lane on a speculative path into its range; Paths says why.
  void keep_inside(const exec::Operation& operation, std::uint32_t lane, const references::Range& range,
                   exec::Chunks lanes);

  /// The ranges' part of a move, which must come before the plain one. Those of `joining` are joined with what their
  /// other paths have brought.
  void assign(const exec::Assignment& assignment, exec::Chunks lanes, exec::Chunks waiting, exec::Chunks joining);
  void swap(std::uint32_t a, std::uint32_t b) { std::swap(entries_[a], entries_[b]); }

 private:
  struct Entry {
    bool is_plain = true;
    bool is_converted = false;  ///< though it is plain, `column` has its value in all lanes, for `operand_column`
    RangeColumn column;
  };

  static bool is_certain(const references::Range& range, numeric::Scalar type) {
    return !range.computed || (!numeric::is_float(type) && range.is_point());
  }
  void set_is_plain(std::uint32_t reg, bool is_plain) {
    entries_[reg].is_plain = is_plain;
    entries_[reg].is_converted = false;
  }
  /// As `make_varying`, but the `kept` lanes keep their ranges in any case.
  RangeColumn& spread(std::uint32_t reg, numeric::Scalar type, exec::Chunks kept);

  exec::Machine& plain_;
  const Paths& paths_;
  std::vector<Entry> entries_;  ///< by register
  exec::Mask some_lanes_;
  RangeColumn shared_;
};

template <class Rule>
void RangeRegisters::evaluate(const exec::Operation& operation, exec::Chunks lanes, Rule rule) {
  plain_.execute(operation, lanes);
  const bool uniform = plain_.registers()[operation.result].is_uniform() && has_uniform_operands(operation);
  const numeric::Scalar type = operation.instruction->type;
  const bool any_forked = paths_.any_forked();
  bool all_certain = true;
  if (uniform) {
    const references::Range range = rule(exec::first_lane(lanes));
    make_uniform(operation.result, range);
    all_certain = is_certain(range, type);
    if (any_forked && excludes(range, plain_.result(operation, 0))) {
      plain_.registers().set_uniform(operation.result, numeric::Number::from_double(type, range.low));
    }
  } else {
    RangeColumn& out = make_varying(operation.result);
    exec::for_each_lane(lanes, [&](std::uint32_t lane) {
      const references::Range range = rule(lane);
      out.set(lane, range);
      all_certain = all_certain && is_certain(range, type);
      if (any_forked && paths_.is_speculative(lane)) keep_inside(operation, lane, range, lanes);
    });
  }
  set_is_plain(operation.result, all_certain);
}

template <class Kernel, class Rule>
void RangeRegisters::evaluate(const exec::Operation& operation, exec::Chunks lanes, Kernel kernel, Rule rule,
                              bool stays_inside) {
  plain_.execute(operation, lanes);
  RangeColumn& out = make_varying(operation.result);
  some_lanes_.clear();
  bool all_certain = kernel(out.data(), some_lanes_);
  exec::for_each_lane(some_lanes_, [&](std::uint32_t lane) {
    const references::Range range = rule(lane);
    out.set(lane, range);
    all_certain = all_certain && is_certain(range, operation.instruction->type);
    if (paths_.is_speculative(lane)) keep_inside(operation, lane, range, lanes);
  });
  if (!stays_inside) keep_all_inside(operation, lanes);
  set_is_plain(operation.result, all_certain);
}

}  // namespace glparity::ranges
