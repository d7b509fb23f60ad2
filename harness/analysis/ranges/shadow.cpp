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

Shadow::Shadow(std::size_t words, bool has_contents)
    : words_(words), has_contents_(has_contents), marks_(words), cells_(words) {}

void Shadow::reset() {
  std::fill_n(marks_.data(), words_, Mark{});
  has_ranges_ = smeared_ = false;
}

void Shadow::smear(std::uint32_t origin) {
  if (!smeared_) smear_origin_ = origin;
  smeared_ = true;
}

void Shadow::copy(std::uint32_t address, const Shadow& from, std::uint32_t from_address) {
  if (from.smeared_) smear(from.smear_origin_);
  marks_[address] = from.marks_[from_address];
  if (from.has_contents_ && marks_[address].written == Allowed::Written::no)
    marks_[address].written = Allowed::Written::yes;
  if (marks_[address].ranged) cells_[address] = from.cells_[from_address];
  has_ranges_ = has_ranges_ || marks_[address].ranged;
}

void Shadow::store_bounds(Spot spot, double low, double high, double size) {
  Cell& cell = cells_[spot.address];
  if (numeric::size_of(spot.type) == 4) {
    cell.low = Number::from_double(spot.type, low).as<std::uint32_t>();
    cell.high = Number::from_double(spot.type, high).as<std::uint32_t>();
    return;
  }
  Cell& second = cells_[spot.address + spot.stride] = cell;
  second.traits.is_second = true;
  for (const auto& [value, part] : {std::pair{low, &Cell::low}, {high, &Cell::high}, {size, &Cell::size}}) {
    cell.*part = static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(value));
    second.*part = static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(value) >> 32);
  }
}

Range Shadow::unpack(Spot spot) const {
  const Cell& cell = cells_[spot.address];
  if (cell.traits.anything) return references::any_value();
  const Scalar type = cell.traits.fields == references::Fields::float_bits ? Scalar::f32 : cell.type;
  const auto value = [&](std::uint32_t Cell::* part) {
    if (type == Scalar::f32) return double{std::bit_cast<float>(cell.*part)};
    if (numeric::size_of(type) == 4) return Number{type, cell.*part}.to_double();
    return std::bit_cast<double>(cell.*part | (std::uint64_t{cells_[spot.address + spot.stride].*part} << 32));
  };
  Range range = references::fresh(value(&Cell::low), value(&Cell::high), cell.grain);
  if (numeric::is_float(type)) range.size = std::max(range.size, value(&Cell::size));
  range.additions = unpack_additions(cell.additions);
  range.mixed = cell.traits.mixed;
  range.fields = cell.traits.fields;
  range.authority = cell.traits.authority;
  return range;
}

Range Shadow::load(Spot spot, Number plain, std::uint8_t epoch) const {
  if (smeared_) return marked(references::any_value(), smear_origin_);
  if (!has_value(spot.address)) return references::any_value();
  const bool is_wide = numeric::size_of(spot.type) == 8;
  const Mark mark = marks_[spot.address];
  const bool second_is_ranged = is_wide && marks_[spot.address + spot.stride].ranged;
  if (!mark.ranged) return second_is_ranged ? references::any_value() : given(plain);

  const Cell& cell = cells_[spot.address];
  const bool is_whole = !cell.traits.is_second && size_of(cell.type) == numeric::size_of(spot.type) &&
                        (!is_wide || (second_is_ranged && cells_[spot.address + spot.stride].traits.is_second));
  if (!is_whole) return marked(references::any_value(), cell.origin);
  Range range = unpack(spot);
  if (epoch != any_epoch && epoch != cell.epoch && !range.anything) {
    range.size = range.magnitude();
    range.additions = 0;
    range.mixed = range.low < 0 && range.high > 0;
  }
  // Written as one type and read as another.
  if (numeric::is_float(cell.type) != numeric::is_float(spot.type)) {
    range = references::bitcast_range(range, cell.type, spot.type);
  } else if (cell.type != spot.type && range.fields != references::Fields::float_bits) {
    range = references::wrapped(range, spot.type == Scalar::boolean ? Scalar::u32 : spot.type);
  }
  range.authority = cell.traits.authority;
  return marked(range, cell.origin);
}

}  // namespace glparity::ranges
