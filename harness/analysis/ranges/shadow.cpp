#include "harness/analysis/ranges/shadow.hpp"

#include "references/range_fields.hpp"

namespace glparity::ranges {

using numeric::Number;
using numeric::Scalar;
using references::Range;

namespace {

Range marked(Range range, std::uint32_t origin) {
  range.origin = origin;
  return range;
}

}  // namespace

Shadow::Shadow(std::size_t bytes, bool has_contents)
    : words_(word_of(bytes)), has_contents_(has_contents), marks_(words_), cells_(words_) {}

void Shadow::reset() {
  std::fill_n(marks_.data(), words_, Mark{});
  has_ranges_ = clobbered_ = false;
}

void Shadow::clobber(std::uint32_t origin) {
  if (!clobbered_) clobber_origin_ = origin;
  clobbered_ = true;
}

void Shadow::copy(std::uint64_t address, const Shadow& from, std::uint64_t from_address, std::uint64_t bytes) {
  for (std::size_t i = 0; i < word_of(bytes); ++i) {
    if (from.clobbered_) clobber(from.clobber_origin_);
    const std::size_t source = word_of(from_address) + i;
    const std::size_t target = word_of(address) + i;
    Mark& mark = marks_[target] = from.marks_[source];
    if (from.has_contents_ && mark.written == Allowed::Written::no) mark.written = Allowed::Written::yes;
    if (mark.ranged) cells_[target] = from.cells_[source];
    has_ranges_ = has_ranges_ || mark.ranged;
  }
}

void Shadow::store_bounds(exec::Location at, double low, double high, double size) {
  Cell& cell = cells_[word_of(at.address)];
  if (numeric::size_of(at.type) == 4) {
    cell.low = Number::from_double(at.type, low).as<std::uint32_t>();
    cell.high = Number::from_double(at.type, high).as<std::uint32_t>();
    return;
  }
  Cell& second = cells_[word_of(at.last())] = cell;
  second.traits.is_second = true;
  for (const auto& [value, part] : {std::pair{low, &Cell::low}, {high, &Cell::high}, {size, &Cell::size}}) {
    cell.*part = static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(value));
    second.*part = static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(value) >> 32);
  }
}

Range Shadow::unpack(exec::Location at) const {
  const Cell& cell = cells_[word_of(at.address)];
  if (cell.traits.anything) return references::any_value();
  const Scalar type = cell.traits.fields == references::Fields::float_bits ? Scalar::f32 : cell.type;
  const auto value = [&](std::uint32_t Cell::* part) {
    if (type == Scalar::f32) return double{std::bit_cast<float>(cell.*part)};
    if (numeric::size_of(type) == 4) return Number{type, cell.*part}.to_double();
    return std::bit_cast<double>(cell.*part | (std::uint64_t{cells_[word_of(at.last())].*part} << 32));
  };
  Range range = references::fresh(value(&Cell::low), value(&Cell::high), cell.grain);
  if (numeric::is_float(type)) range.size = std::max(range.size, value(&Cell::size));
  range.additions = unpack_additions(cell.additions);
  range.mixed = cell.traits.mixed;
  range.fields = cell.traits.fields;
  range.authority = cell.traits.authority;
  return range;
}

Range Shadow::load(exec::Location at, Number plain, std::uint8_t epoch) const {
  if (clobbered_) return marked(references::any_value(), clobber_origin_);
  if (!has_value(at.address)) return references::any_value();
  const bool is_wide = at.is_wide();
  const Mark mark = marks_[word_of(at.address)];
  const bool second_is_ranged = is_wide && marks_[word_of(at.last())].ranged;
  if (!mark.ranged) return second_is_ranged ? references::any_value() : given(plain);

  const Cell& cell = cells_[word_of(at.address)];
  const bool is_whole = !cell.traits.is_second && size_of(cell.type) == numeric::size_of(at.type) &&
                        (!is_wide || (second_is_ranged && cells_[word_of(at.last())].traits.is_second));
  if (!is_whole) return marked(references::any_value(), cell.origin);
  Range range = unpack(at);
  if (epoch != any_epoch && epoch != cell.epoch && !range.anything) {
    range.size = range.magnitude();
    range.additions = 0;
    range.mixed = range.low < 0 && range.high > 0;
  }
  // Written as one type and read as another.
  if (numeric::is_float(cell.type) != numeric::is_float(at.type)) {
    range = references::bitcast_range(range, cell.type, at.type);
  } else if (cell.type != at.type && range.fields != references::Fields::float_bits) {
    range = references::wrapped(range, at.type == Scalar::boolean ? Scalar::u32 : at.type);
  }
  range.authority = cell.traits.authority;
  return marked(range, cell.origin);
}

}  // namespace glparity::ranges
