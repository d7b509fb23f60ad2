#include "harness/explore/inputs.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "harness/data/texels.hpp"
#include "harness/data/types.hpp"
#include "harness/data/uniforms.hpp"
#include "harness/data/values.hpp"
#include "harness/numeric/float_format.hpp"
#include "harness/plan/planner.hpp"

namespace glparity::explore {

using model::Filling;
using numeric::Number;
using numeric::Scalar;

namespace {

constexpr std::size_t max_kept_layouts = 64;
/// Beyond it a double skips integers.
constexpr double max_integer = 0x1p53;

/// All finite values of the type, or of the image's channel.
void set_open_bounds(Slot& slot, const model::View& view, std::size_t index) {
  const double most = numeric::is_float(slot.type) ? FLT_MAX : max_integer;
  slot.low = slot.type == Scalar::boolean ? 0 : Number::from_double(slot.type, -most).to_double();
  slot.high = Number::from_double(slot.type, most).to_double();
  if (!view.image) return;
  const shader::ImageFormat& format = *view.image->format;
  const auto channel = static_cast<std::uint32_t>(index % format.channels);
  if (!numeric::is_float(slot.type)) {
    const auto [low, high] = data::code_range(format, channel);
    std::tie(slot.low, slot.high) = std::pair(static_cast<double>(low), static_cast<double>(high));
  } else if (format.bits.at(channel) < 32) {
    slot.high = 32768;  // a power of two that each narrow float holds
    slot.low = format.bits.at(channel) == 16 ? -slot.high : 0;
  }
}

/// As `random` has them: floats stay below `max`.
void set_declared_bounds(Slot& slot, Filling::Bounds bounds) {
  slot.low = bounds.first.to_double();
  slot.high = bounds.second.to_double();
  if (!numeric::is_float(slot.type)) {
    // A 64-bit bound may have been rounded outwards.
    if (std::fabs(slot.low) >= max_integer) slot.low = std::nextafter(slot.low, slot.high);
    if (std::fabs(slot.high) >= max_integer) slot.high = std::nextafter(slot.high, slot.low);
  } else if (slot.whole) {
    slot.low = std::ceil(slot.low);
    slot.high = std::ceil(slot.high) - 1;
  }
  if (!numeric::is_float(slot.type) || slot.low == slot.high || slot.high < bounds.second.to_double()) return;
  slot.high = numeric::next_toward(slot.type, slot.high, slot.low);
}

Field field_of(const Filling& filling, std::string buffer, bool is_open, const runtime::Job& job) {
  Field field{filling.view, std::move(buffer), filling.member};
  const std::span<const std::byte> bytes = job.memories[field.view.memory]->read();
  shader::for_each_scalar(field.view.type, field.view.offset, 0, [&](const shader::Type& scalar, std::uint64_t offset) {
    Slot slot{static_cast<std::uint32_t>(offset), scalar.scalar, filling.whole || !numeric::is_float(scalar.scalar)};
    if (is_open) {
      set_open_bounds(slot, field.view, field.slots.size());
    } else {
      set_declared_bounds(slot, filling.bounds(field.slots.size()));
    }
    field.slots.push_back(slot);
    field.initial.push_back(Number::load(slot.type, &bytes[offset]).to_double());
  });
  field.head = filling.head;
  field.width = filling.width;
  return field;
}

/// Other contents overrule those slots, which then keep their value here.
void fix_slots(Field& field, const model::View& later) {
  if (later.memory != field.view.memory) return;
  std::vector<std::uint64_t> offsets;
  shader::for_each_scalar(later.type, later.offset, 0,
                          [&](const shader::Type&, std::uint64_t at) { offsets.push_back(at); });
  std::ranges::sort(offsets);
  for (std::size_t i = 0; i < field.slots.size(); ++i) {
    if (!std::ranges::binary_search(offsets, field.slots[i].offset)) continue;
    if (std::isnan(field.initial[i])) field.initial[i] = 0;  // so that it equals itself
    field.slots[i].low = field.slots[i].high = field.initial[i];
  }
}

Input initial_input(std::shared_ptr<const Layout> layout) {
  Input input{std::move(layout)};
  for (const Field& field : input.layout->fields) input.values.push_back(field.initial);
  return input;
}

}  // namespace

std::vector<std::size_t> Field::column(std::size_t slot) const {
  if (slot < head) return {slot};
  std::vector<std::size_t> all;
  for (std::size_t i = component(slot); i < slots.size(); i += width) all.push_back(i);
  return all;
}

double Field::fit(std::size_t slot, double value) const {
  const Slot& own = slots[slot];
  if (own.low == own.high) return own.low;
  // A driver may take a subnormal for 0, so a find that needs one would say little.
  if (std::isnan(value) || std::fabs(value) < FLT_MIN) value = 0;
  value = std::clamp(own.whole ? std::round(value) : value, own.low, own.high) + 0.0;  // never -0
  if (own.type != Scalar::f32) return value;
  const Number number = Number::of(static_cast<float>(value));
  if (!view.image) return number.to_double();
  const shader::ImageFormat& format = *view.image->format;
  const double texel =
      data::nearest_in_channel(format, static_cast<std::uint32_t>(slot % format.channels), number).to_double();
  return std::isfinite(texel) ? texel : initial[slot];
}

std::size_t Field::period(const std::vector<double>& values) const {
  const auto first = values.begin() + static_cast<std::ptrdiff_t>(head);
  std::size_t count = 1;
  while (count < elements() && !std::equal(first + static_cast<std::ptrdiff_t>(count * width), values.end(), first))
    count *= 2;
  return std::min(count, elements());
}

runtime::Job Input::job() const {
  runtime::Job job = layout->plan.job;
  for (std::size_t index = 0; index < values.size(); ++index) {
    if (!has_changed(index)) continue;
    const Field& own = field(index);
    std::shared_ptr<runtime::Memory>& memory = job.memories[own.view.memory];
    memory = std::make_shared<runtime::Memory>(memory->clone());
    const std::span<std::byte> bytes = memory->write();
    for (std::size_t slot = 0; slot < own.slots.size(); ++slot) {
      if (values[index][slot] != own.initial[slot])
        Number::from_double(own.slots[slot].type, values[index][slot]).store(&bytes[own.slots[slot].offset]);
    }
  }
  return job;
}

InputSpace::InputSpace(const Subject& subject, const shader::Target& target) : subject_(subject), target_(target) {
  std::vector<std::int64_t> lengths(subject.lengths.size());
  std::ranges::transform(subject.lengths, lengths.begin(), &Subject::Length::first);
  first_ = initial_input(layouts_[lengths] = make_layout(lengths));
}

std::shared_ptr<const Layout> InputSpace::make_layout(const std::vector<std::int64_t>& lengths) const {
  model::Case test = subject_.test;
  for (std::size_t axis = 0; axis < lengths.size(); ++axis)
    data::set_field(test.params, subject_.lengths[axis].name, {lengths[axis]});
  auto layout = std::make_shared<Layout>(Layout{lengths, plan::make_plan(test, target_)});
  const model::Plan& plan = layout->plan;
  for (const Filling& filling : plan.fillings) {
    for (Field& earlier : layout->fields) fix_slots(earlier, filling.view);
    const std::string& buffer = plan.buffers[filling.view.memory].name;
    if (!filling.bounds && std::ranges::count(subject_.members, std::pair(buffer, filling.member)) == 0) continue;
    Field field = field_of(filling, buffer, subject_.is_bare, plan.job);
    if (!field.slots.empty()) layout->fields.push_back(std::move(field));
  }
  if (subject_.uniforms.empty()) return layout;
  const auto& launch = std::get<runtime::Launch>(plan.job.steps.front());
  const data::Scope scope(test, target_.limits);
  const data::Uniforms uniforms(launch.module, scope, false);
  for (const std::string& name : subject_.uniforms) {
    auto [resource, view] = uniforms.locate(name);
    view.name = name;
    view.memory = launch.bindings[resource].memory.value();
    layout->fields.push_back(field_of({.view = view, .width = data::scalar_count(view.type)}, "", true, plan.job));
  }
  return layout;
}

Input InputSpace::resized(const Input& input, std::size_t axis, std::int64_t length) {
  const Subject::Length& bounds = subject_.lengths[axis];
  std::vector<std::int64_t> lengths = input.layout->lengths;
  lengths[axis] = std::clamp(length / bounds.step * bounds.step, bounds.step, bounds.most);
  if (layouts_.size() == max_kept_layouts && !layouts_.contains(lengths)) layouts_.clear();
  std::shared_ptr<const Layout>& layout = layouts_[lengths];
  if (!layout) layout = make_layout(lengths);
  Input other = initial_input(layout);
  for (std::size_t index = 0; index < other.values.size(); ++index) {
    const Field& field = input.field(index);
    const std::vector<double>& old = input.values[index];
    if (!input.has_changed(index)) continue;
    for (std::size_t slot = 0; slot < other.values[index].size(); ++slot)
      other.set(index, slot,
                old[slot < old.size() ? slot : field.head + ((slot - field.head) % (old.size() - field.head))]);
  }
  return other;
}

}  // namespace glparity::explore
