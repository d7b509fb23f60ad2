#include "harness/ir/place.hpp"

#include <numeric>

namespace glparity::ir {

using numeric::Number;
using numeric::Scalar;
using references::Term;
using references::Terms;
using shader::Type;

namespace {

using Kind = Instruction::Kind;

std::uint32_t words(std::uint64_t bytes) { return static_cast<std::uint32_t>(bytes / 4); }

}  // namespace

Place::Place(CodeBuilder& builder, const Type& type, std::string name)
    : builder_(&builder),
      type_(&type),
      name_(std::move(name)),
      index_(builder.word(0)),
      in_bounds_(builder.truth(true)),
      space_index_(builder.word(0)) {}

Place Place::in_slots(CodeBuilder& builder, const Type& type, CodeBuilder::Slot first, std::string name) {
  Place place(builder, type, std::move(name));
  place.word_ = first;
  return place;
}

Place Place::in_spaces(CodeBuilder& builder, const Type& type, std::uint32_t first, std::uint32_t count,
                       std::uint64_t offset, std::string name) {
  Place place(builder, type, std::move(name));
  place.word_ = words(offset);
  place.first_space_ = first;
  place.space_count_ = place.spaces_left_ = count;
  return place;
}

Place Place::member(std::size_t index) const {
  Place part = *this;
  const shader::Member& member = type_->members[index];
  part.type_ = &member.type;
  part.word_ += words(member.offset);
  part.name_ += (name_.empty() ? "" : ".") + member.name;
  return part;
}

Term Place::checked_index(Term index, Term length) {
  builder_->context().site.subject = name_;
  in_bounds_ = in_bounds_ & builder_->in_bounds(index, length);
  return convert(Scalar::u32, index);
}

Place Place::element(Term index) const {
  Place part = *this;
  Term position = part.checked_index(index, length());
  if (!swizzle_.empty()) {
    Term component = builder_->word(swizzle_[0]);
    for (std::uint32_t i = 1; i < swizzle_.size(); ++i) {
      component = select(equals(position, i), builder_->word(swizzle_[i]), component);
    }
    position = component;
    part.swizzle_.clear();
  }
  part.type_ = &type_->element();
  const std::uint32_t stride = words(type_->stride);
  const std::optional<Number> fixed = builder_->constant_value(position);
  if (fixed && (!is_in_slots() || fixed->bits < type_->count)) {
    part.word_ += fixed->as<std::uint32_t>() * stride;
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

Place Place::swizzled(const std::vector<std::uint32_t>& components) const {
  Place part = *this;
  part.swizzle_ = components;
  for (std::uint32_t& component : part.swizzle_) component = swizzle_.empty() ? component : swizzle_[component];
  return part;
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
  if (!swizzle_.empty()) return builder_->word(static_cast<std::uint32_t>(swizzle_.size()));
  if (type_->count != 0) return builder_->word(static_cast<std::uint32_t>(type_->count));
  return in_its_space([this](std::uint32_t space, Term /*enabled*/) {
           const Term size = builder_->emit({.kind = Kind::space_words, .space = space}, {});
           return Terms{(max(size, word_) - word_) / words(type_->stride)};
         })
      .front();
}

std::vector<Place::Component> Place::components() const {
  std::vector<Component> all;
  shader::for_each_scalar(
      *type_, 0, 0, [&](const Type& scalar, std::uint64_t offset) { all.push_back({&scalar, word_ + words(offset)}); });
  if (swizzle_.empty()) return all;
  std::vector<Component> selected;
  selected.reserve(swizzle_.size());
  for (const std::uint32_t component : swizzle_) selected.push_back(all[component]);
  return selected;
}

std::vector<std::pair<CodeBuilder::Slot, Scalar>> Place::slots() const {
  std::vector<std::pair<CodeBuilder::Slot, Scalar>> result;
  if (!is_in_slots()) return result;
  for (const Component& component : components()) result.emplace_back(component.word, component.type->scalar);
  return result;
}

Term Place::read_slot(Component component) const {
  Term result = builder_->read(component.word + choices_[0], component.type->scalar);
  for (std::size_t i = 1; i < choices_.size(); ++i) {
    result =
        select(equals(index_ * scale_, choices_[i]), builder_->read(component.word + choices_[i], result.type), result);
  }
  return builder_->require(result, in_bounds_, {}, {});
}

void Place::write_slot(Component component, Term term) const {
  for (const std::uint32_t choice : choices_) {
    const CodeBuilder::Slot slot = component.word + choice;
    const Term value =
        choices_.size() == 1 ? term : select(equals(index_ * scale_, choice), term, builder_->read(slot, term.type));
    builder_->write(slot, builder_->require(value, in_bounds_, {}, {}));
  }
}

Term Place::access(Instruction instruction, Component component, Term data, Term expected) const {
  // In memory a bool is a uint, and anything but 0 is true.
  const Scalar type = component.type->scalar;
  instruction.type = type == Scalar::boolean ? Scalar::u32 : type;
  instruction.scale = scale_;
  instruction.offset = component.word;
  if (data.algebra != nullptr) data = convert(instruction.type, data);
  const Terms result = in_its_space([&](std::uint32_t space, Term enabled) {
    instruction.space = space;
    const bool always = builder_->constant_value(enabled) == Number::of(true);
    const Term term = builder_->emit(instruction, {index_, always ? Term{} : enabled, data, expected});
    return instruction.kind == Kind::store ? Terms{} : Terms{convert(type, term)};
  });
  return result.empty() ? Term{} : result.front();
}

Terms Place::read() const {
  builder_->context().site.subject = name_;
  Terms terms;
  for (const Component& component : components()) {
    terms.push_back(is_in_slots()
                        ? read_slot(component)
                        : builder_->narrow(access({.kind = Kind::load}, component, {}, {}), component.type->precision));
  }
  return terms;
}

Terms Place::write(Terms terms, bool narrows) const {
  builder_->context().site.subject = name_;
  const std::vector<Component> targets = components();
  for (std::size_t i = 0; i < targets.size(); ++i) {
    if (narrows) terms[i] = builder_->narrow(terms[i], targets[i].type->precision);
    if (is_in_slots()) {
      write_slot(targets[i], terms[i]);
    } else {
      access({.kind = Kind::store}, targets[i], terms[i], {});
    }
  }
  return terms;
}

Term Place::atomic(Atomic atomic, references::Op op, Term data, Term expected) const {
  builder_->context().site.subject = name_;
  return access({.kind = Kind::atomic, .op = op, .variant = static_cast<std::uint8_t>(atomic)}, components().front(),
                data, expected);
}

}  // namespace glparity::ir
