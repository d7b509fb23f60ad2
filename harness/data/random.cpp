#include "harness/data/random.hpp"

#include <algorithm>
#include <cmath>

#include "harness/exec/multiversion.hpp"
#include "harness/numeric/float_format.hpp"

namespace glparity::data {

Uniform::Uniform(numeric::Number low, numeric::Number high)
    : low_(low),
      mask_(mask_of(low.type)),
      span_((high.bits - low.bits) & mask_),
      from_(low.to_double()),
      to_(high.to_double()),
      last_(is_float(low.type) ? numeric::next_toward(low.type, to_, from_) : to_) {}

inline std::uint64_t Uniform::integer_for(std::uint64_t bits) const {
  using Wide = unsigned __int128;
  return (low_.bits + static_cast<std::uint64_t>(((Wide{span_} * bits) + bits) >> 64U)) & mask_;
}

inline double Uniform::real_for(std::uint64_t bits) const {
  const double share = static_cast<double>(static_cast<std::int64_t>(bits >> 11U)) * 0x1p-53;
  // Rounding to a float keeps the order, and both ends are floats.
  const double value = ((1 - share) * from_) + (share * to_);
  const double above = value < from_ ? from_ : value;
  return last_ < above ? last_ : above;
}

numeric::Number Uniform::operator()(std::uint64_t bits) const {
  return numeric::is_float(low_.type) ? numeric::Number::from_double(low_.type, real_for(bits))
                                      : numeric::Number{low_.type, integer_for(bits)};
}

void Uniform::fill(std::span<std::uint32_t> words, std::uint64_t seed, std::uint64_t first, std::uint64_t step) const {
  exec::widest<&fill_words>(*this, words, seed, first, step);
}

void Uniform::fill_words(Uniform own, std::span<std::uint32_t> words, std::uint64_t seed, std::uint64_t first,
                         std::uint64_t step) {
  const auto fill_with = [&](auto value_for) {
    for (std::size_t i = 0; i < words.size(); ++i) words[i] = value_for(random_bits(seed, first + (i * step)));
  };
  if (numeric::is_float(own.low_.type))
    return fill_with(
        [&own](std::uint64_t bits) { return std::bit_cast<std::uint32_t>(static_cast<float>(own.real_for(bits))); });
  // `integer_for` in two halves, since no vector holds 128 bits.
  fill_with([low = own.low_.bits, count = own.span_ + 1](std::uint64_t bits) {
    return static_cast<std::uint32_t>(low +
                                      ((((bits >> 32U) * count) + (((bits & 0xffffffffU) * count) >> 32U)) >> 32U));
  });
}

}  // namespace glparity::data
