#include "harness/data/generators.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "harness/data/encode.hpp"
#include "harness/data/random.hpp"
#include "harness/data/texels.hpp"
#include "harness/data/types.hpp"
#include "harness/data/values.hpp"
#include "references/host_algorithms.hpp"

namespace glparity::data {

using model::Contents;
using model::KnownValue;
using model::Value;
using numeric::Number;
using numeric::Scalar;
using shader::Type;

namespace {

/// A value for every scalar of a view, made from one number or from one element.
class Pattern {
 public:
  /// `value_for` gives the value for the scalar at a position within an element.
  Pattern(const Destination& to, const std::function<Value(std::uint32_t position, Scalar type)>& value_for) {
    const Encoder encoder(to.scope, to.view.name);
    const auto append = [&](const Type& type) {
      std::uint32_t position = 0;
      shader::for_each_scalar(type, 0, 0, [&](const Type& scalar, std::uint64_t) {
        values_.push_back(encoder.scalar(value_for(position++, scalar.scalar), scalar.scalar));
      });
    };
    const Elements shape(to.view.type);
    if (shape.head != 0) append(to.view.type);
    head_ = shape.head;
    append(*shape.element);
  }

  static Pattern of(const Destination& to, const Value& written) {
    const Value value = to.scope.evaluate(written);
    if (!is_composite(value)) return {to, [&value](std::uint32_t, Scalar) { return Value(value); }};
    const Elements shape(to.view.type);
    if (shape.head != 0) {
      to.scope.fail(value.line,
                    fmt::format("`{}` has members before its array; give each member its own contents", to.view.name));
    }
    return Pattern(Encoder(to.scope, to.view.name).exactly(value, *shape.element));
  }

  [[nodiscard]] const KnownValue& operator[](std::uint64_t index) const {
    return values_[index < values_.size() ? index : head_ + ((index - head_) % (values_.size() - head_))];
  }
  [[nodiscard]] std::size_t size() const { return values_.size(); }

 private:
  explicit Pattern(std::vector<KnownValue> values) : values_(std::move(values)) {}

  std::vector<KnownValue> values_;
  std::uint64_t head_ = 0;
};

/// `[1.0, 0, 0, 1]` could mean red or nearly black, so normalised channels take only their codes.
void refuse_fractions(const Value& value, const Destination& to) {
  if (!to.view.image || !is_normalized(*to.view.image->format)) return;
  if (const auto* const list = std::get_if<Value::List>(&value.data)) {
    for (const Value& item : *list) refuse_fractions(item, to);
  } else if (std::holds_alternative<model::Decimal>(value.data)) {
    const shader::ImageFormat& format = *to.view.image->format;
    to.scope.fail(value.line,
                  fmt::format("write the channels of a {} image as integer codes, with {} for 1.0, not as {}",
                              format.name, code_range(format, 0).second, describe(value)));
  }
}

/// The values of a range's start or step, kept in double so that `step = 0.1` does not add up its rounding error.
std::vector<long double> range_terms(const Value& written, const Destination& to) {
  refuse_fractions(written, to);
  const Value value = to.scope.evaluate(written);
  const auto* const list = std::get_if<Value::List>(&value.data);
  const std::uint64_t width = Elements(to.view.type).width;
  if (list != nullptr && list->size() != width) {
    to.scope.fail(value.line, fmt::format("the start and step of a range in `{}` are one number, or a list of {}",
                                          to.view.name, width));
  }
  std::vector<long double> terms;
  for (const Value& item : list != nullptr ? *list : Value::List{value}) {
    const auto whole = whole_number(to.scope.evaluate(item));
    terms.push_back(whole ? static_cast<long double>(*whole)
                          : Encoder(to.scope, to.view.name).scalar(item, Scalar::f64).number.to_double());
  }
  return terms;
}

Pattern random_bound(const std::optional<Value>& written, bool upper, const Destination& to) {
  if (written) {
    refuse_fractions(*written, to);
    return Pattern::of(to, *written);
  }
  return {to, [&](std::uint32_t position, Scalar type) {
            if (numeric::is_float(type) || type == Scalar::boolean) return Value{std::int64_t{upper ? 1 : 0}, to.line};
            if (type == Scalar::i8) return Value{std::int64_t{upper ? 127 : -128}, to.line};
            if (!to.view.image) return Value{std::int64_t{upper ? 255 : 0}, to.line};
            const auto [low, high] = code_range(*to.view.image->format, position);
            return Value{upper ? high : low, to.line};
          }};
}

}  // namespace

Generated generator_for(const Contents::Values& form, const Destination& to) {
  refuse_fractions(form.list, to);
  std::vector<KnownValue> values = Encoder(to.scope, to.view.name).elements(form.list, to.view.type);
  const std::uint64_t count = values.size();
  return {[values = std::move(values)](std::uint64_t index, Scalar) { return values[index]; }, count};
}

Generated generator_for(const Contents::Bits& form, const Destination& to) {
  const Encoder encoder(to.scope, to.view.name + ".bits");
  const std::vector<KnownValue> words =
      encoder.elements(form.words, shader::array_type(shader::scalar_type(Scalar::u32), 0, shader::Layout::std430));
  std::vector<Number> numbers;
  std::size_t next = 0;
  const auto take = [&](const Type& scalar, std::uint64_t) {
    Number number{scalar.scalar, 0};
    for (std::uint32_t shift = 0; shift < 8 * size_of(scalar.scalar); shift += 32) {
      if (next == words.size()) {
        to.scope.fail(to.line, fmt::format("the {} words of `bits` end inside an element of `{}`; give one word for "
                                           "each 32 bits, and none for padding",
                                           words.size(), to.view.name));
      }
      number.bits |= words[next++].number.bits << shift;
    }
    if (number.bits > mask_of(number.type))
      to.scope.fail(to.line, fmt::format("{:#x} in `bits` is too wide for a {} of `{}`; give one word for each value",
                                         number.bits, scalar.name, to.view.name));
    numbers.push_back(Number::load(number.type, &number.bits));
  };
  const Elements shape(to.view.type);
  if (shape.head != 0) shader::for_each_scalar(to.view.type, 0, 0, take);
  while (next < words.size()) shader::for_each_scalar(*shape.element, 0, 0, take);
  const std::uint64_t count = numbers.size();
  return {[numbers = std::move(numbers)](std::uint64_t index, Scalar) { return KnownValue{numbers[index]}; }, count};
}

Generated generator_for(const Contents::Fill& form, const Destination& to) {
  refuse_fractions(form.value, to);
  const Pattern pattern = Pattern::of(to, form.value);
  Generated generated{[pattern](std::uint64_t index, Scalar) { return pattern[index]; }};
  // An image's channels may round the value once more.
  bool is_exact =
      !to.view.image || to.view.image->format->host_scalar() != Scalar::f32 || to.view.image->format->bits[0] == 32;
  for (std::size_t i = 0; i < pattern.size(); ++i) is_exact = is_exact && !pattern[i].other_neighbour;
  if (!is_exact) return generated;
  generated.words = [pattern](std::uint64_t /*first*/, std::size_t part, std::span<std::uint32_t> words) {
    std::ranges::fill(words, pattern[part].number.as<std::uint32_t>());
  };
  return generated;
}

Generated generator_for(const Contents::Range& form, const Destination& to) {
  const std::vector<long double> starts = range_terms(form.start, to);
  const std::vector<long double> ends = range_terms(form.last.value_or(form.step), to);
  const std::uint64_t width = std::max(starts.size(), ends.size());
  const std::uint64_t elements = to.count.value_or(0) * Elements(to.view.type).width / width;
  const auto steps = static_cast<long double>(std::max<std::uint64_t>(elements, 2) - 1);
  return {[=, has_last = form.last.has_value(), encoder = Encoder(to.scope, to.view.name), line = to.line](
              std::uint64_t index, Scalar type) {
    const std::uint64_t element = index / width;
    const long double start = starts[index % starts.size()];
    const long double end = ends[index % ends.size()];
    const auto position = static_cast<long double>(element);
    const long double value = start + (has_last ? (end - start) * position / steps : end * position);
    if (value == std::trunc(value) && value >= -0x1p63L && value < 0x1p64L) {
      const Number whole =
          value < 0 ? Number::of(static_cast<std::int64_t>(value)) : Number::of(static_cast<std::uint64_t>(value));
      return encoder.scalar({whole, line}, type);
    }
    return encoder.scalar({model::Decimal{static_cast<double>(value)}, line}, type);
  }};
}

Generated generator_for(const Contents::Random& form, const Destination& to) {
  const Pattern low = random_bound(form.min, false, to);
  const Pattern high = random_bound(form.max, true, to);
  for (std::size_t i = 0; i < low.size(); ++i) {
    const long double from = references::real_value(low[i].number);
    const long double until = references::real_value(high[i].number);
    const bool whole_enough = !form.whole || !numeric::is_float(low[i].number.type) || std::ceil(from) < until;
    if (!(from <= until) || !std::isfinite(until - from) || !whole_enough) {
      to.scope.fail(to.line, fmt::format("there are no random values for `{}` from {} to {}; give a finite `min` "
                                         "that is below `max`",
                                         to.view.name, low[i].number.decimal(), high[i].number.decimal()));
    }
  }
  std::uint64_t seed = form.seed ? to.scope.natural(*form.seed, "a seed") : seed_from_name(to.view.name);
  if (to.seed) seed = random_bits(seed, *to.seed);
  Generated generated{[low, high, seed, whole = form.whole](std::uint64_t index, Scalar type) {
    const std::uint64_t bits = random_bits(seed, index);
    if (!whole || !numeric::is_float(type))
      return KnownValue{uniform_number(bits, low[index].number, high[index].number)};
    const auto rounded_up = [](const KnownValue& bound) { return Number::of(std::ceil(bound.number.to_double())); };
    const double value = uniform_number(bits, rounded_up(low[index]), rounded_up(high[index])).to_double();
    return KnownValue{Number::from_double(type, std::floor(value))};
  }};
  generated.bounds = [low, high](std::uint64_t index) { return std::pair(low[index].number, high[index].number); };
  if (form.whole) return generated;
  std::vector<Uniform> parts;
  parts.reserve(low.size());
  for (std::size_t i = 0; i < low.size(); ++i) parts.emplace_back(low[i].number, high[i].number);
  generated.words = [parts = std::move(parts), seed](std::uint64_t first, std::size_t part,
                                                     std::span<std::uint32_t> words) {
    parts[part].fill(words, seed, (first * parts.size()) + part, parts.size());
  };
  return generated;
}

}  // namespace glparity::data
