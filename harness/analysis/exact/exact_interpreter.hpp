#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "harness/analysis/exact/exact_code.hpp"
#include "harness/base/errors.hpp"
#include "references/evaluate.hpp"
#include "references/exact.hpp"
#include "references/exact_ball.hpp"

namespace glparity::exact {

/// Runs ExactCode, one invocation at a time, with floats as `T`: Real or Ball. It shares no kernel with `cpu`.
template <class T>
class ExactInterpreter {
 public:
  /// `exact` must outlive it.
  explicit ExactInterpreter(const ExactCode& exact) : exact_(exact), results_(exact.results.size()) {
    for (const ir::ValueInfo& info : exact.code.values) {
      values_.push_back(cell_of({info.type, info.constant.value_or(0)}));
      values_.back().undefined = info.unset;
    }
    for (std::size_t space = 0; space < exact.space_sizes.size(); ++space)
      spaces_.emplace_back(exact.constants[space].empty() ? exact.space_sizes[space] / cell_bytes : 0, undefined());
  }

  void set(std::size_t argument, numeric::Number value) { set_cell(argument, cell_of(value)); }
  /// For an argument that is a float.
  void set(std::size_t argument, const T& value) { set_cell(argument, {.real = value}); }

  /// The results; none if a Ball left something undecided.
  std::span<const T> run() {
    std::uint64_t turns = 0;
    for (std::uint32_t at = 0;;) {
      const ir::Block& block = exact_.code.blocks[at];
      for (const ir::Instruction& instruction : block.instructions) {
        if (!execute(instruction)) return {};
      }
      if (block.edges.empty()) return collect();
      const bool branches = block.edges.size() == 2;
      if (branches && values_[block.condition].undefined) return all_undefined();
      const ir::Edge& edge = block.edges[branches && values_[block.condition].bits == 0 ? 1 : 0];
      if (edge.target <= at && ++turns > max_turns) {
        throw LimitExceeded("in real numbers a loop has not ended after " + std::to_string(max_turns) + " turns");
      }
      follow(edge);
      at = edge.target;
    }
  }

 private:
  static constexpr std::uint64_t max_turns = 1U << 20;
  /// A space has a cell for each place where a scalar can start.
  static constexpr std::uint64_t cell_bytes = 4;

  /// A float is in `real`, anything else in `bits`.
  struct Cell {
    T real{};
    std::uint64_t bits = 0;
    bool undefined = false;
  };

  static Cell undefined() { return {.undefined = true}; }
  static Cell cell_of(numeric::Number number) {
    return numeric::is_float(number.type) ? Cell{.real = T(number)} : Cell{.bits = number.bits};
  }

  void set_cell(std::size_t argument, const Cell& cell) {
    const ExactCode::Port& port = exact_.arguments[argument];
    if (port.space) spaces_[*port.space][port.offset / cell_bytes] = cell;
  }

  const Cell& operand(const ir::Instruction& instruction, std::size_t which) const {
    return instruction.operands[which] == ir::no_value ? absent_ : values_[instruction.operands[which]];
  }

  void follow(const ir::Edge& edge) {
    moved_.clear();
    for (const ir::Move& move : edge.moves) moved_.push_back(values_[move.from]);
    for (std::size_t i = 0; i < moved_.size(); ++i) values_[edge.moves[i].to] = moved_[i];
  }

  std::span<const T> collect() {
    for (std::size_t i = 0; i < results_.size(); ++i) {
      const ExactCode::Port& port = exact_.results[i];
      const Cell& cell = spaces_[port.space.value()][port.offset / cell_bytes];
      results_[i] = cell.undefined                 ? T(double{NAN})
                    : numeric::is_float(port.type) ? cell.real
                                                   : T(numeric::Number{port.type, cell.bits});
    }
    return results_;
  }

  std::span<const T> all_undefined() {
    std::ranges::fill(results_, T(double{NAN}));
    return results_;
  }

  /// The byte at which a load or store starts; nothing if it is switched off or outside its space.
  std::optional<std::uint64_t> offset_of(const ir::Instruction& instruction) const {
    const Cell& index = operand(instruction, ir::index_operand);
    const bool enabled = instruction.operands[ir::enabled_operand] == ir::no_value ||
                         operand(instruction, ir::enabled_operand).bits != 0;
    const ir::Address& address = *instruction.address();
    const std::uint64_t offset = (index.bits * address.stride) + address.offset;
    const bool is_inside = offset + numeric::size_of(instruction.type) <= exact_.space_sizes[address.space];
    return enabled && !index.undefined && is_inside ? std::optional(offset) : std::nullopt;
  }

  /// Constants are bytes, which only their loads give a type.
  Cell load(const ir::Instruction& instruction, std::uint64_t offset) const {
    const std::uint32_t space = instruction.address()->space;
    const std::vector<std::byte>& constants = exact_.constants[space];
    if (constants.empty()) return spaces_[space][offset / cell_bytes];
    return cell_of(numeric::Number::load(instruction.type, &constants[offset]));
  }

  bool execute(const ir::Instruction& instruction) {
    if (instruction.is<ir::Store>()) {
      if (const std::optional<std::uint64_t> offset = offset_of(instruction))
        spaces_[instruction.address()->space][*offset / cell_bytes] = operand(instruction, ir::data_operand);
      return true;
    }
    Cell& result = values_[instruction.result];
    const Cell& a = operand(instruction, 0);
    const Cell& b = operand(instruction, 1);
    if (instruction.is<ir::Compute>()) return compute(instruction, a, b, operand(instruction, 2), result);
    if (instruction.is<ir::Load>()) {
      const std::optional<std::uint64_t> offset = offset_of(instruction);
      result = offset ? load(instruction, *offset) : Cell{.undefined = a.undefined};
    } else if (instruction.is<ir::InBounds>()) {
      result = {.bits = a.bits < b.bits ? 1U : 0U, .undefined = a.undefined};
    } else {
      const bool is_needed = instruction.is<ir::Require>() && !exact_.code.sites[instruction.site].hazard.only_warns();
      result = is_needed && (b.bits == 0 || b.undefined) ? undefined() : a;
    }
    return true;
  }

  bool compute(const ir::Instruction& instruction, const Cell& a, const Cell& b, const Cell& c, Cell& result) {
    const references::Op op = instruction.get_if<ir::Compute>()->op;
    const numeric::Scalar from = exact_.code.values[instruction.operands[0]].type;
    const numeric::Scalar to = instruction.type;
    if (op == references::Op::select && !a.undefined) {
      result = a.bits != 0 ? b : c;
    } else if (a.undefined || b.undefined || c.undefined) {
      result = undefined();
    } else if (op == references::Op::convert && is_float(to)) {
      result = {.real = numeric::is_float(from) ? a.real : T(numeric::Number{from, a.bits})};
    } else if (!numeric::is_float(from)) {
      result = cell_of(
          references::evaluate(op, to, std::array{numeric::Number{from, a.bits}, numeric::Number{from, b.bits}}));
    } else if (op == references::Op::bitcast || op == references::Op::to_half) {
      const std::optional<numeric::Number> nearest = a.real.rounded(from);
      if (!nearest) return false;
      result = std::isnan(nearest->to_double()) ? undefined() : cell_of(references::evaluate(op, to, {&*nearest, 1}));
    } else if (op == references::Op::convert) {
      return to == numeric::Scalar::boolean
                 ? settle(references::exact(references::Op::not_equal, a.real, T()), to, result)
                 : settle(a.real, to, result);
    } else {
      const T second = op == references::Op::ldexp ? T(numeric::Number{numeric::Scalar::i32, b.bits}) : b.real;
      return settle(references::exact(op, a.real, second, c.real), to, result);
    }
    return true;
  }

  static bool settle(const std::optional<T>& value, numeric::Scalar type, Cell& result) {
    if (!value) return false;
    if (numeric::is_float(type)) {
      result = {.real = *value};
      return true;
    }
    const std::optional<numeric::Number> number = value->rounded(type);
    if (number) result = {.bits = number->bits};
    return number.has_value();
  }

  const ExactCode& exact_;
  std::vector<Cell> values_;
  std::vector<std::vector<Cell>> spaces_;
  std::vector<Cell> moved_;
  std::vector<T> results_;
  Cell absent_;
};

}  // namespace glparity::exact
