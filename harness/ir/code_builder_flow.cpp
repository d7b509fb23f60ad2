// Blocks, the moves between them, and what a branch says of the values that it compares.
#include <algorithm>
#include <ranges>

#include "harness/ir/code_builder.hpp"

namespace glparity::ir {

using numeric::Scalar;
using references::Op;
using references::Term;

void CodeBuilder::start_block(std::uint32_t dominator, bool reachable) {
  while (path_.back() != dominator) {
    scopes_[path_.back()].on_path = false;
    path_.pop_back();
  }
  code_.blocks.emplace_back();
  scopes_.push_back({dominator, true, reachable});
  path_.push_back(current());
}

void CodeBuilder::leave(Label& label) {
  if (!scopes_.back().reachable) return;
  std::vector<Edge>& edges = code_.blocks.back().edges;
  Label::Arrival arrival{current(), edges.size(), slots_, slots_};
  for (Value& value : arrival.refined) value = refined(value);
  label.arrivals_.push_back(std::move(arrival));
  edges.emplace_back();
}

void CodeBuilder::jump(Label& label) {
  leave(label);
  start_block(current(), false);
}

void CodeBuilder::continue_if(Term condition, bool holds, Label& otherwise) {
  if (const std::optional<numeric::Number> known = constant_value(condition)) {
    if ((known->bits != 0) != holds) jump(otherwise);
    return;
  }
  if (!scopes_.back().reachable) return;
  code_.blocks.back().condition = condition.value;
  code_.blocks.back().site = site();
  if (!holds) leave(otherwise);
  code_.blocks.back().edges.push_back({current() + 1, {}});
  if (holds) leave(otherwise);
  start_block(current(), true);
  assume(condition, holds);
}

void CodeBuilder::enter(Label& label) {
  leave(label);
  // The deepest block on the current path that lies on every way here.
  std::uint32_t dominator = current();
  for (const Label::Arrival& arrival : label.arrivals_) {
    std::uint32_t block = arrival.block;
    while (!scopes_[block].on_path) block = scopes_[block].dominator;
    dominator = std::min(dominator, block);
  }
  start_block(dominator, !label.arrivals_.empty());
  if (label.arrivals_.empty()) return;
  for (Label::Arrival& arrival : label.arrivals_) {
    code_.blocks[arrival.block].edges[arrival.edge].target = current();
    arrival.slots.resize(slots_.size(), no_value);
    arrival.refined.resize(slots_.size(), no_value);
  }
  for (Slot slot = 0; slot < slots_.size(); ++slot) merge_slot(label, slot);
  label.arrivals_.clear();
}

void CodeBuilder::merge_slot(Label& label, Slot slot) {
  const Value first = label.arrivals_.front().slots[slot];
  Value any = no_value;
  bool same = true;
  for (const Label::Arrival& arrival : label.arrivals_) {
    same = same && arrival.slots[slot] == first;
    if (arrival.slots[slot] != no_value) any = arrival.slots[slot];
  }
  slots_[slot] = first;
  if (any == no_value) return;
  const std::uint32_t loop = facts_[any].loop;
  if (same && (loop == 0 || std::ranges::count(loops_, loop, &Loop::header) != 0)) return;

  const Scalar type = code_.values[any].type;
  const Value merged = slots_[slot] = add_value({type});
  for (const Label::Arrival& arrival : label.arrivals_) {
    const Value from = or_unset(arrival.refined[slot], type);
    facts_[merged].maybe_unset = facts_[merged].maybe_unset || facts_[from].maybe_unset;
    code_.blocks[arrival.block].edges[arrival.edge].moves.push_back({merged, from});
  }
}

void CodeBuilder::begin_loop(std::span<const std::pair<Slot, Scalar>> changed) {
  const std::uint32_t before = current();
  const bool reachable = scopes_.back().reachable;
  start_block(before, reachable);
  ++memory_epoch_;  // an earlier turn may have stored
  Loop& loop = loops_.emplace_back(Loop{current(), site(), {}});
  Edge entry{current(), {}};
  for (const auto& [slot, type] : changed) {
    const Value from = refined(or_unset(slots_[slot], type));
    slots_[slot] = add_value({type});
    facts_.back().maybe_unset = facts_[from].maybe_unset;
    entry.moves.push_back({slots_[slot], from});
    loop.carried.emplace_back(slot, slots_[slot]);
  }
  if (reachable) code_.blocks[before].edges.push_back(std::move(entry));
}

void CodeBuilder::end_loop() {
  const Loop loop = std::move(loops_.back());
  loops_.pop_back();
  if (scopes_.back().reachable) {
    Edge back{loop.header, {}};
    for (const auto& [slot, carried] : loop.carried) {
      back.moves.push_back({carried, refined(or_unset(slots_[slot], code_.values[carried].type))});
    }
    code_.blocks.back().edges.push_back(std::move(back));
    code_.blocks.back().site = loop.site;
  }
  // Nothing that the loop computed may be reused after it: lanes leave at different turns.
  start_block(scopes_[loop.header].dominator, false);
}

Value CodeBuilder::refined(Value value) const {
  const auto [first, last] = refinements_.equal_range(value);
  for (const auto& [original, refinement] : std::ranges::subrange(first, last) | std::views::reverse) {
    if (scopes_[refinement.block].on_path) return refined(refinement.value);
  }
  return value;
}

void CodeBuilder::refine(Value value, Relation relation, Value other) {
  if (code_.values[value].constant) return;
  const Value before = refined(value);
  const Term after = emit(Assume{relation}, code_.values[value].type, {term(before), term(other)});
  facts_[after.value].precision = facts_[before].precision;
  refinements_.emplace(before, Refinement{after.value, current()});
}

void CodeBuilder::assume(Term condition, bool holds) {
  const std::optional<Instruction> made = facts_[condition.value].definition;
  if (!made || !made->is<Compute>() || !scopes_[facts_[condition.value].block].on_path) return;
  const Op op = made->get_if<Compute>()->op;
  const Value a = made->operands[0];
  const Value b = made->operands[1];
  using enum Relation;
  const auto both = [&](Relation first, Relation second) {
    if (code_.values[a].type == Scalar::boolean) return;
    refine(a, first, b);
    refine(b, second, a);
  };
  if (op == Op::less) {
    both(holds ? less : greater_equal, holds ? greater : less_equal);
  } else if (op == Op::less_equal) {
    both(holds ? less_equal : greater, holds ? greater_equal : less);
  } else if (op == Op::equal || op == Op::not_equal) {
    const Relation relation = holds == (op == Op::equal) ? equal : not_equal;
    both(relation, relation);
  } else if (op == (holds ? Op::bit_and : Op::bit_or)) {
    assume(term(a), holds);
    assume(term(b), holds);
  } else if (op == Op::bit_xor && constant_value(term(b)) == numeric::Number::of(true)) {
    assume(term(a), !holds);
  }
}

}  // namespace glparity::ir
