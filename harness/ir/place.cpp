#include "harness/ir/place.hpp"

#include <numeric>

namespace glparity::ir {

using numeric::Number;
using numeric::Scalar;
using references::Term;
using references::Terms;
using shader::Type;

namespace {

/// In memory a bool is a uint, and anything but 0 is true.
Scalar stored_as(Scalar type) { return type == Scalar::boolean ? Scalar::u32 : held_as(type); }

numeric::Precision precision_of(const Type& scalar) {
  return scalar.scalar == Scalar::f16 ? numeric::Precision::half : scalar.precision;
}

CodeBuilder::Slot slot_at(std::uint64_t position) { return static_cast<CodeBuilder::Slot>(position); }

}  // namespace

Place::Place(CodeBuilder& builder, const Type& type, Subject name)
    : builder_(&builder),
      type_(&type),
      name_(std::move(name)),
      index_(builder.word(0)),
      in_bounds_(builder.truth(true)),
      space_index_(builder.word(0)) {}

Place Place::in_slots(CodeBuilder& builder, const Type& type, CodeBuilder::Slot first, Subject name) {
  Place place(builder, type, std::move(name));
  place.start_ = first;
  return place;
}

Place Place::in_spaces(CodeBuilder& builder, const Type& type, std::uint32_t first, std::uint32_t count,
                       std::uint64_t offset, Subject name) {
  Place place(builder, type, std::move(name));
  place.start_ = offset;
  place.first_space_ = first;
  place.space_count_ = place.spaces_left_ = count;
  return place;
}

Place Place::member(std::size_t index) const {
  Place part = *this;
  const shader::Member& member = type_->members[index];
  part.type_ = &member.type;
  part.start_ += units(member.offset);
  part.name_ = name_.name + (name_.name.empty() ? "" : ".") + member.name;
  return part;
}

Term Place::checked_index(Term index, Term length, InBounds of) {
  builder_->context().site.subject = name_;
  in_bounds_ = in_bounds_ & builder_->in_bounds(index, length, of);
  return convert(Scalar::u32, index);
}

Place Place::element(Term index) const {
  Place part = *this;
  const Term position =
      part.checked_index(index, length(), type_->count == 0 ? InBounds{first_space_, space_count_} : InBounds{});
  part.type_ = &type_->element();
  const auto stride = static_cast<std::uint32_t>(units(type_->stride));
  const std::optional<Number> fixed = builder_->constant_value(position);
  if (fixed && (!is_in_slots() || fixed->bits < type_->count)) {
    part.start_ += fixed->bits * stride;
    return part;
  }
  const bool is_first = builder_->constant_value(index_) == Number::of(0U);
  part.scale_ = is_first ? stride : std::gcd(scale_, stride);
  part.index_ =
      is_first ? position : (index_ * (double(scale_) / part.scale_)) + (position * (double(stride) / part.scale_));
  if (is_in_slots()) {
    part.choices_.clear();
    for (const std::uint32_t choice : choices_) {
      for (std::uint32_t i = 0; i < type_->count; ++i) part.choices_.push_back(choice + (i * stride));
    }
  }
  return part;
}

Place Place::space_element(Term index, std::uint32_t length) const {
  Place part = *this;
  part.spaces_left_ /= length;
  part.space_index_ = space_index_ + (part.checked_index(index, builder_->word(length)) * part.spaces_left_);
  return part;
}

Place Place::moved_by(Term bytes, Term is_there) const {
  Place part = *this;
  // An address is aligned at least to the largest scalar behind it.
  std::uint32_t unit = 1;
  shader::for_each_scalar(*type_, 0, 1, [&unit](const Type& scalar, std::uint64_t /*offset*/) {
    unit = std::max(unit, std::min(size_of(scalar.scalar), 4U));
  });
  part.moved_ = bytes;
  part.scale_ = unit;
  part.index_ = bytes / unit;
  const Term room =
      in_its_space([this](std::uint32_t space, Term /*enabled*/) { return Terms{size_in(space)}; }).front();
  const auto needed = static_cast<double>(std::max<std::uint64_t>(type_->size, 1) - 1);
  builder_->context().site.subject = "the bytes of " + name_.name;
  part.in_bounds_ =
      in_bounds_ & builder_->in_bounds(select(is_there, bytes, builder_->word(~0U)), max(room, needed) - needed);
  return part;
}

Term Place::size_in(std::uint32_t space) const {
  const std::optional<shader::ByteRange>& range = builder_->code().spaces[space].range;
  return range ? builder_->word(static_cast<std::uint32_t>(range->size)) : builder_->space_size(space);
}

Terms Place::in_its_space(const std::function<Terms(std::uint32_t space, Term enabled)>& access) const {
  Terms result;
  for (std::uint32_t i = 0; i < space_count_; ++i) {
    const Term chosen = space_count_ == 1 ? builder_->truth(true) : equals(space_index_, i);
    if (builder_->constant_value(chosen) == Number::of(false) && (i + 1 < space_count_ || !result.empty())) continue;
    const Terms own = access(first_space_ + i, in_bounds_ & chosen);
    if (result.empty()) result = own;
    for (std::size_t k = 0; k < own.size(); ++k) result[k] = select(chosen, own[k], result[k]);
  }
  for (Term& term : result) term = builder_->require(term, in_bounds_, {}, {});
  return result;
}

Term Place::length() const {
  if (type_->count != 0) return builder_->word(static_cast<std::uint32_t>(type_->count));
  return in_its_space([this](std::uint32_t space, Term /*enabled*/) {
           const Term whole = size_in(space);
           const Term size = moved_.algebra == nullptr ? whole : max(whole, moved_) - moved_;
           const auto start = static_cast<double>(start_);
           return Terms{(max(size, start) - start) / static_cast<double>(type_->stride)};
         })
      .front();
}

std::vector<Place::Component> Place::components() const {
  std::vector<Component> all;
  shader::for_each_scalar(*type_, 0, 0, [&](const Type& scalar, std::uint64_t offset) {
    all.push_back({&scalar, start_ + units(offset)});
  });
  return all;
}

std::vector<std::pair<CodeBuilder::Slot, Scalar>> Place::slots() const {
  std::vector<std::pair<CodeBuilder::Slot, Scalar>> result;
  if (!is_in_slots()) return result;
  for (const Component& component : components()) result.emplace_back(slot_at(component.start), component.type->scalar);
  return result;
}

void Place::forget() const {
  for (const auto& [slot, type] : slots()) builder_->unset(slot);
  if (!is_in_slots() && builder_->code().spaces[first_space_].kind == Space::Kind::local)
    builder_->forget(first_space_);
}

Term Place::read_slot(Component component) const {
  Term result = builder_->read(slot_at(component.start + choices_[0]), component.type->scalar);
  for (std::size_t i = 1; i < choices_.size(); ++i) {
    result = select(equals(index_ * scale_, choices_[i]),
                    builder_->read(slot_at(component.start + choices_[i]), result.type), result);
  }
  return builder_->require(result, in_bounds_, {}, {});
}

void Place::write_slot(Component component, Term term) const {
  for (const std::uint32_t choice : choices_) {
    const CodeBuilder::Slot slot = slot_at(component.start + choice);
    const Term value =
        choices_.size() == 1 ? term : select(equals(index_ * scale_, choice), term, builder_->read(slot, term.type));
    builder_->write(slot, builder_->require(value, in_bounds_, {}, {}));
  }
}

Term Place::access(Component component, const std::function<Term(Address, Term enabled)>& emit) const {
  const Terms result = in_its_space([&](std::uint32_t space, Term enabled) {
    const bool always = builder_->constant_value(enabled) == Number::of(true);
    const Scalar type = component.type->scalar;
    const Term term = emit({space, scale_, component.start + builder_->code().spaces[space].start(),
                            is_small(type) ? std::optional(type) : std::nullopt},
                           always ? Term{} : enabled);
    return term.algebra == nullptr ? Terms{} : Terms{convert(held_as(type), term)};
  });
  return result.empty() ? Term{} : result.front();
}

Terms Place::read() const {
  builder_->context().site.subject = name_;
  Terms terms;
  for (const Component& component : components()) {
    const auto load = [&](Address address, Term enabled) {
      return builder_->load(stored_as(component.type->scalar), address, index_, enabled);
    };
    terms.push_back(is_in_slots() ? read_slot(component)
                                  : builder_->narrow(access(component, load), precision_of(*component.type)));
  }
  return terms;
}

Terms Place::write(Terms terms, bool narrows) const {
  builder_->context().site.subject = name_;
  const std::vector<Component> targets = components();
  for (std::size_t i = 0; i < targets.size(); ++i) {
    if (narrows) terms[i] = builder_->narrow(terms[i], precision_of(*targets[i].type));
    if (is_in_slots()) {
      write_slot(targets[i], terms[i]);
    } else {
      const Term data = convert(stored_as(targets[i].type->scalar), terms[i]);
      access(targets[i], [&](Address address, Term enabled) {
        builder_->store(address, index_, enabled, data);
        return Term{};
      });
    }
  }
  return terms;
}

Term Place::atomic(Atomic atomic, references::Op op, Term data, Term expected) const {
  builder_->context().site.subject = name_;
  const Component target = components().front();
  data = convert(stored_as(target.type->scalar), data);
  return access(target, [&](Address address, Term enabled) {
    return builder_->atomic({address, atomic, op}, index_, enabled, data, expected);
  });
}

}  // namespace glparity::ir
