#include "harness/analysis/ranges/shadow.hpp"

#include <bit>
#include <cstring>
#include <utility>

#include "references/range_fields.hpp"
#include "references/range_small.hpp"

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

Shadow::Shadow(std::size_t bytes, bool has_contents, std::shared_ptr<NearPalette> palette, std::uint32_t granule)
    : shift_(std::countr_zero(granule)),
      words_(word_of(bytes + granule - 1)),
      has_contents_(has_contents),
      marks_(words_),
      cells_(words_),
      palette_(is_fine() ? nullptr : std::move(palette)),
      near_numbers_(palette_ ? words_ : 0) {}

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
    if (mark.near) near_numbers_[target] = from.near_numbers_[source];
    if (mark.ranged && !mark.near) cells_[target] = from.cells_[source];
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

[[gnu::flatten]] bool Shadow::are_certain(std::span<const exec::Touch> touches,
                                          const exec::MemoryAccess& access) const {
  if (has_contents_ && is_plain()) return true;
  if (is_fine() || size_of(access.type) == 8)
    return std::ranges::all_of(touches,
                               [&](exec::Touch touch) { return is_certain(access.location(touch.word << shift_)); });
  return std::ranges::all_of(touches, [this](exec::Touch touch) {
    const Mark mark = marks_[touch.word];
    return !mark.ranged && (has_contents_ || mark.written != Allowed::Written::no);
  });
}

void Shadow::store_plain(std::span<const exec::Touch> touches, const exec::MemoryAccess& access, bool computed) {
  if (is_fine() || size_of(access.type) == 8) {
    for (const exec::Touch touch : touches) store_plain(access.location(touch.word << shift_), computed);
    return;
  }
  for (Mark* const marks = marks_.data(); const exec::Touch touch : touches)
    marks[touch.word] = Mark{Allowed::Written::yes, false, computed};
}

std::size_t Shadow::store_packed(std::span<const exec::Touch> touches, const Writes& writes) {
  // On copies, as the compiler must otherwise assume that each write changes the originals.
  const auto [type, ranges, computed, epoch] = writes;
  Mark* const marks = marks_.data();
  Cell* const cells = cells_.data();
  std::uint8_t* const near_numbers = near_numbers_.data();
  NearPalette* const palette = numeric::is_float(type) ? nullptr : palette_.get();
  bool any_ranged = false;
  std::size_t done = 0;
  for (; done < touches.size(); ++done) {
    const auto [lane, word] = touches[done];
    const PackedBlock& x = ranges[lane / PackedBlock::lanes];
    const std::size_t i = lane % PackedBlock::lanes;
    if (x.kind[i] == PackedBlock::other) break;
    if (x.kind[i] != PackedBlock::ranged) {
      marks[word] = Mark{Allowed::Written::yes, false, computed || x.kind[i] == PackedBlock::point};
      continue;
    }
    any_ranged = true;
    if (palette != nullptr && x.near[i] != 0) {
      if (const std::optional<std::uint8_t> number = palette->number_of({x.origin[i], x.near[i]})) {
        marks[word] = Mark{Allowed::Written::yes, true, true, true};
        near_numbers[word] = *number;
        continue;
      }
    }
    marks[word] = Mark{Allowed::Written::yes, true, true};
    Cell& cell = cells[word];
    cell.low = x.low[i];
    cell.high = x.high[i];
    cell.size = x.size[i];
    cell.origin = x.origin[i];
    cell.additions = static_cast<std::uint16_t>(x.additions[i]);
    cell.grain = static_cast<std::int16_t>(x.grain[i]);
    cell.epoch = epoch;
    cell.type = cell.stored = type;
    cell.traits = Traits{.mixed = x.mixed[i] != 0, .authority = static_cast<references::Authority>(x.authority[i])};
  }
  if (any_ranged) note_range();
  return done;
}

void Shadow::load_packed(std::span<const exec::Touch> touches, std::uint8_t epoch, PackedBlock* out,
                         exec::Mask& left) const {
  const Mark* const marks = marks_.data();
  const Cell* const cells = cells_.data();
  for (const auto [lane, word] : touches) {
    PackedBlock& x = out[lane / PackedBlock::lanes];
    const std::size_t i = lane % PackedBlock::lanes;
    const Mark mark = marks[word];
    x.kind[i] = PackedBlock::copied;
    if (!mark.ranged && (has_contents_ || mark.written != Allowed::Written::no)) continue;
    const Cell cell = mark.ranged && !mark.near ? cells[word] : Cell{};
    if (cell.type != Scalar::f32 || cell.traits.anything || cell.additions > PackedBlock::most_additions) {
      exec::add_lane(left, lane);
      continue;
    }
    const bool has_history = epoch == any_epoch || epoch == cell.epoch;
    const bool straddles = std::bit_cast<float>(cell.low) < 0 && std::bit_cast<float>(cell.high) > 0;
    x.kind[i] = PackedBlock::ranged;
    x.low[i] = cell.low;
    x.high[i] = cell.high;
    x.size[i] = has_history ? cell.size : 0;
    x.origin[i] = cell.origin;
    x.additions[i] = has_history ? cell.additions : 0;
    x.authority[i] = static_cast<std::uint32_t>(cell.traits.authority);
    x.mixed[i] = (has_history ? cell.traits.mixed : straddles) ? 1 : 0;
    x.grain[i] = cell.grain;
  }
}

inline Shadow::Cell Shadow::cell_of(std::size_t word, std::uint32_t plain) const {
  if (!marks_[word].near) return cells_[word];
  const Near near = (*palette_)[near_numbers_[word]];
  const bool is_signed = near.type() == Scalar::i32;
  Cell cell{.low = plain - near.below(),
            .high = plain + near.above(),
            .origin = near.origin,
            .grain = near.grain(),
            .type = near.type(),
            .stored = near.type()};
  cell.traits.mixed = is_signed && static_cast<std::int32_t>(cell.low) < 0 && static_cast<std::int32_t>(cell.high) > 0;
  cell.traits.authority = near.authority();
  return cell;
}

void Shadow::describe(std::uint64_t address, std::span<const std::byte> plain, std::span<WordRange> words) const {
  if (is_fine()) return void(std::ranges::fill(words, WordRange{}));
  // On copies, as in `store_packed`.
  const std::size_t first = word_of(address);
  const Mark* const marks = marks_.data();
  const Cell* const cells = cells_.data();
  const std::uint8_t* const near_numbers = near_numbers_.data();
  const NearPalette* const palette = palette_.get();
  const bool is_clobbered = clobbered_;
  for (std::size_t word = first; WordRange& out : words) {
    const Mark mark = marks[word];
    if (is_clobbered || mark.written != Allowed::Written::yes) {
      const bool is_untouched = !is_clobbered && mark.written == Allowed::Written::no;
      out = {.kind = is_untouched ? WordRange::Kind::untouched : WordRange::Kind::other, .computed = mark.computed};
    } else if (mark.ranged && !mark.near) {
      const Cell& cell = cells[word];
      const bool is_simple =
          size_of(cell.type) == 4 && !cell.traits.anything && cell.traits.fields == references::Fields::whole;
      out = {cell.low,   cell.high,     is_simple ? WordRange::Kind::between : WordRange::Kind::other,
             cell.type,  mark.computed, cell.traits.authority,
             cell.origin};
    } else {
      std::uint32_t value = 0;
      std::memcpy(&value, &plain[word * exec::word_bytes], sizeof value);
      const Near near = mark.near ? (*palette)[near_numbers[word]] : Near{};
      out = {
          value - near.below(), value + near.above(), mark.near ? WordRange::Kind::between : WordRange::Kind::certain,
          near.type(),          mark.computed,        near.authority(),
          near.origin};
    }
    ++word;
  }
}

Range Shadow::unpack(const Cell& cell, exec::Location at) const {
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

void Shadow::mark_rest(exec::Location at) {
  for (std::size_t i = 1; i < size_of(at.stored) >> shift_; ++i)
    cells_[word_of(at.address) + i].traits.is_second = true;
}

bool Shadow::holds_whole(const exec::Location& at) const {
  return all_granules(at, [&](std::uint32_t address) {
    const Cell& cell = cells_[word_of(address)];
    if (!mark(address).ranged || mark(address).near) return false;
    return address == at.address ? !cell.traits.is_second && size_of(cell.stored) == size_of(at.stored)
                                 : cell.traits.is_second;
  });
}

Range Shadow::load_small(const exec::Storage& storage, exec::Location at, std::uint8_t epoch) const {
  if (clobbered_ || is_certain(at)) return load(at, storage.load(at), epoch);
  if (holds_whole(at)) {
    const Cell& cell = cells_[word_of(at.address)];
    const exec::Location own{at.address, at.stride, cell.type, cell.stored};
    const Range range = load(own, storage.load(own), epoch);
    return cell.stored == at.stored
               ? range
               : marked(references::from_code(references::code_of(range, cell.stored), at.stored), cell.origin);
  }
  // A field of a word.
  const std::uint32_t inside = at.address % exec::word_bytes;
  if (at.address - inside + exec::word_bytes > storage.bytes()) return references::any_value();
  const Range word = load(storage, {at.address - inside, at.stride, Scalar::u32}, epoch);
  return marked(references::from_code(references::bits_in(word, 8 * inside, at.stored), at.stored), word.origin);
}

Range Shadow::load(exec::Location at, Number plain, std::uint8_t epoch) const {
  if (clobbered_) return marked(references::any_value(), clobber_origin_);
  if (!has_value(at.address)) return references::any_value();
  const bool is_wide = at.is_wide();
  const Mark mark = marks_[word_of(at.address)];
  const bool second_is_ranged = is_wide && marks_[word_of(at.last())].ranged;
  if (is_fine() && !is_certain(at) && !holds_whole(at)) return references::any_value();
  if (!mark.ranged) return second_is_ranged ? references::any_value() : given(plain);

  const Cell cell = cell_of(word_of(at.address), plain.as<std::uint32_t>());
  const bool is_whole = !cell.traits.is_second && size_of(cell.type) == numeric::size_of(at.type) &&
                        (!is_wide || (second_is_ranged && !marks_[word_of(at.last())].near &&
                                      cells_[word_of(at.last())].traits.is_second));
  if (!is_whole) return marked(references::any_value(), cell.origin);

  Range range = unpack(cell, at);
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
