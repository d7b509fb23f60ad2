#include "harness/analysis/shadow.hpp"

#include "references/range_fields.hpp"

namespace glparity {
namespace {

/// Sums longer than this are counted in steps of it, rounded up, so that any length fits a cell.
constexpr float exact_additions = 32768;

std::uint16_t pack_additions(float count) {
  if (count < exact_additions) return static_cast<std::uint16_t>(count);
  return static_cast<std::uint16_t>(std::min(exact_additions + std::ceil(count / exact_additions), 65535.0F));
}

float unpack_additions(std::uint16_t code) {
  const auto count = static_cast<float>(code);
  return count < exact_additions ? count : (count - exact_additions) * exact_additions;
}

std::uint32_t word_of(double value, Scalar type) {
  return type == Scalar::f32 ? std::bit_cast<std::uint32_t>(static_cast<float>(value))
                             : static_cast<std::uint32_t>(static_cast<std::int64_t>(value));
}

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

void Shadow::store(Spot spot, const Range& range, Allowed::Written written, std::uint8_t epoch, bool exactly) {
  const bool is_plain = !range.computed || (range.is_point() && !is_float(spot.type));
  const Mark mark{written, !is_plain, range.computed};
  const bool is_wide = size_of(spot.type) == 8;
  marks_[spot.address] = mark;
  if (is_wide) marks_[spot.address + spot.stride] = mark;
  if (is_plain) return;

  has_ranges_ = true;
  Cell cell{0,
            0,
            0,
            range.origin,
            pack_additions(range.additions),
            range.grain,
            epoch,
            spot.type,
            false,
            range.anything,
            range.mixed,
            range.fields,
            range.authority};
  if (is_wide) {
    Cell second = cell;
    second.is_second = true;
    const auto split = [](double value, std::uint32_t& lower, std::uint32_t& upper) {
      lower = static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(value));
      upper = static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(value) >> 32);
    };
    split(range.low, cell.low, second.low);
    split(range.high, cell.high, second.high);
    split(range.size, cell.size, second.size);
    cells_[spot.address + spot.stride] = second;
  } else if (spot.type == Scalar::f32 || range.fields == Fields::float_bits) {
    const double low = exactly ? float_above(range.low) : float_below(range.low);
    const double high = exactly ? float_below(range.high) : float_above(range.high);
    cell.low = word_of(std::min(low, high), Scalar::f32);
    cell.high = word_of(std::max(low, high), Scalar::f32);
    cell.size = word_of(range.size, Scalar::f32);
  } else if (!range.anything) {
    cell.low = word_of(range.low, spot.type);
    cell.high = word_of(range.high, spot.type);
  }
  cells_[spot.address] = cell;
}

Range Shadow::unpack(Spot spot) const {
  const Cell& cell = cells_[spot.address];
  if (cell.anything) return any_value();
  const Scalar type = cell.fields == Fields::float_bits ? Scalar::f32 : cell.type;
  const auto value = [&](std::uint32_t Cell::* part) {
    if (type == Scalar::f32) return double{std::bit_cast<float>(cell.*part)};
    if (size_of(type) == 4) return Number{type, cell.*part}.to_double();
    return std::bit_cast<double>(cell.*part | (std::uint64_t{cells_[spot.address + spot.stride].*part} << 32));
  };
  Range range = fresh(value(&Cell::low), value(&Cell::high), cell.grain);
  if (is_float(type)) range.size = std::max(range.size, value(&Cell::size));
  range.additions = unpack_additions(cell.additions);
  range.mixed = cell.mixed;
  range.fields = cell.fields;
  range.authority = cell.authority;
  return range;
}

Range Shadow::load(Spot spot, Number plain, std::uint8_t epoch) const {
  if (smeared_) return marked(any_value(), smear_origin_);
  if (!has_value(spot.address)) return any_value();
  const bool is_wide = size_of(spot.type) == 8;
  const Mark mark = marks_[spot.address];
  const bool second_is_ranged = is_wide && marks_[spot.address + spot.stride].ranged;
  if (!mark.ranged) return second_is_ranged ? any_value() : given(plain);

  const Cell& cell = cells_[spot.address];
  const bool is_whole = !cell.is_second && size_of(cell.type) == size_of(spot.type) &&
                        (!is_wide || (second_is_ranged && cells_[spot.address + spot.stride].is_second));
  if (!is_whole) return marked(any_value(), cell.origin);
  Range range = unpack(spot);
  if (epoch != any_epoch && epoch != cell.epoch && !range.anything) {
    range.size = range.magnitude();
    range.additions = 0;
    range.mixed = range.low < 0 && range.high > 0;
  }
  // Written as one type and read as another.
  if (is_float(cell.type) != is_float(spot.type)) {
    range = bitcast_range(range, cell.type, spot.type);
  } else if (cell.type != spot.type && range.fields != Fields::float_bits) {
    range = wrapped(range, spot.type == Scalar::boolean ? Scalar::u32 : spot.type);
  }
  range.authority = cell.authority;
  return marked(range, cell.origin);
}

}  // namespace glparity
