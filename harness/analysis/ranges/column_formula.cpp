#include "harness/analysis/ranges/column_formula.hpp"

#include "harness/exec/scheduler.hpp"
#include "references/inherited.hpp"

namespace glparity::ranges {

using references::Op;

/// See references/inherited.hpp.
struct ColumnFormulas::Value {
  ColumnFormulas& owner;
  RangeColumn::Blocks blocks;

  [[nodiscard]] Value with(Op op, const Value& y) const {
    const numeric::Scalar type = owner.arithmetic_->type;
    return {owner,
            owner.step(column_kernel(op, type, type, *owner.arithmetic_, owner.set_), blocks, y.blocks, &y == this)};
  }
  Value operator+(const Value& y) const { return with(Op::add, y); }
  Value operator-(const Value& y) const { return with(Op::subtract, y); }
  Value operator*(const Value& y) const { return with(Op::multiply, y); }
  Value operator/(const Value& y) const { return with(Op::divide, y); }
  Value operator-() const { return apply(Op::negate); }
  [[nodiscard]] Value apply(Op op) const { return with(op, *this); }
  [[nodiscard]] Value either(const Value& y) const {
    return {owner, owner.step(column_kernel(ColumnStep::either, owner.set_), blocks, y.blocks, false)};
  }
  [[nodiscard]] Value number(double x) const {
    RangeColumn& column = owner.next_column();
    column.set_uniform(references::given(x, 0));
    return {owner, column.blocks()};
  }
};

RangeColumn& ColumnFormulas::next_column() {
  if (used_ == columns_.size()) columns_.emplace_back();
  return columns_[used_++];
}

RangeColumn::Blocks ColumnFormulas::step(ColumnKernel kernel, RangeColumn::Blocks x, RangeColumn::Blocks y,
                                         bool same_operands) {
  RangeColumn& out = next_column();
  out.reset(batch_lanes_);
  left_now_.clear();
  // Only the last step's origin counts.
  kernel(out.data(), {.arithmetic = *arithmetic_, .operands = {x, y}, .same_operands = same_operands, .origin = 1},
         lanes_, left_now_);
  exec::unite(left_, left_now_, room_);
  return out.blocks();
}

bool ColumnFormulas::has(Op op) { return references::inherited::formula_of<Value>(op) != nullptr; }

bool ColumnFormulas::apply(Op op, RangeColumn::Block* out, const ColumnCall& call, exec::Chunks lanes,
                           exec::Mask& left) {
  arithmetic_ = &call.arithmetic;
  lanes_ = lanes;
  used_ = 0;
  left_.clear();
  ColumnCall last = call;
  last.operands[1] = references::inherited::formula_of<Value>(op)({*this, call.operands[0]}).blocks;
  column_kernel(ColumnStep::end_formula, set_)(out, last, lanes, left);
  exec::unite(left, left_, room_);
  return false;
}

}  // namespace glparity::ranges
