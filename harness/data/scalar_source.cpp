#include "harness/data/scalar_source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <utility>

#include "harness/base/parallel.hpp"
#include "harness/data/encode.hpp"
#include "harness/data/generators.hpp"
#include "harness/data/texels.hpp"
#include "harness/data/types.hpp"
#include "harness/numeric/float_format.hpp"

namespace glparity::data {

ScalarSource::ScalarSource(const model::Contents& contents, model::View view, const Scope& scope,
                           std::optional<std::uint64_t> seed)
    : view_(std::move(view)), scope_(&scope), line_(contents.line) {
  if (contents.count) count_ = scope.natural(*contents.count, "`count`", runtime::max_memory_bytes);
  const Destination to{view_, scope, line_, seed, count_};
  Generated generated = std::visit([&to](const auto& form) { return generator_for(form, to); }, contents.form);
  generator_ = std::move(generated.generator);
  bounds_ = std::move(generated.bounds);
  words_ = std::move(generated.words);
  if (!generated.scalars) return;
  const Elements shape(view_.type);
  if (*generated.scalars < shape.head || (*generated.scalars - shape.head) % shape.width != 0) {
    scope.fail(line_, fmt::format("{} numbers do not make whole elements of `{}`, where each {} takes {}",
                                  *generated.scalars, view_.name, shape.element->name, shape.width));
  }
  given_ = (*generated.scalars - shape.head) / shape.width;
}

std::uint64_t ScalarSource::checked_length(std::uint64_t length) const {
  const Elements shape(view_.type);
  length = shape.fixed_length.value_or(length);
  if (const auto asked = this->length(); asked && *asked != length) {
    const bool could_repeat = !count_ && *asked < length;
    scope_->fail(line_, fmt::format("`{}` has {} element{} of type {}, but these contents have {}; {}", view_.name,
                                    length, length == 1 ? "" : "s", shape.element->name, *asked,
                                    could_repeat ? "add the rest, or a `count` to repeat them" : "make the two agree"));
  }
  if (given_ && (*given_ > length || (*given_ == 0 && length > 0))) {
    scope_->fail(line_, fmt::format("`{}` has `count` {}, but {} elements are given; values are repeated, never cut",
                                    view_.name, length, *given_));
  }
  return length;
}

numeric::Number ScalarSource::fit_channel(numeric::Number number, std::uint32_t channel) const {
  const shader::ImageFormat& format = *view_.image->format;
  if (numeric::is_float(number.type)) return nearest_in_channel(format, channel, number);
  const auto [low, high] = code_range(format, channel);
  if (number.to_double() < static_cast<double>(low) || number.to_double() > static_cast<double>(high)) {
    scope_->fail(line_, fmt::format("{} does not fit the {} image `{}`; use codes from {} to {}", number.decimal(),
                                    format.name, view_.name, low, high));
  }
  return number;
}

void ScalarSource::fit_channel(std::span<std::uint32_t> words, std::uint32_t channel) const {
  const shader::ImageFormat& format = *view_.image->format;
  const numeric::Scalar type = format.host_scalar();
  if (format.bits.at(channel) == 32) return;
  if (numeric::is_float(type) && format.bits.at(channel) == 16) {
    for (std::uint32_t& word : words)
      word = std::bit_cast<std::uint32_t>(numeric::nearest_half(std::bit_cast<float>(word)));
    return;
  }
  const auto [low, high] = code_range(format, channel);
  unsigned all_fit = numeric::is_float(type) ? 0 : 1;
  for (const std::uint32_t word : words)
    all_fit &= static_cast<unsigned>(word - static_cast<std::uint32_t>(low) <= static_cast<std::uint32_t>(high - low));
  if (all_fit != 0) return;
  for (std::uint32_t& word : words) word = fit_channel({type, word}, channel).as<std::uint32_t>();
}

void ScalarSource::write(std::uint64_t length, std::vector<std::byte>& bytes,
                         std::vector<runtime::Rounding>& roundings) const {
  bool in_words = words_ && view_.type.kind == shader::Type::Kind::array;
  std::vector<std::uint64_t> offsets;
  if (in_words) {
    shader::for_each_scalar(view_.type.element(), view_.offset, 0,
                            [&](const shader::Type& scalar, std::uint64_t offset) {
                              in_words = in_words && size_of(scalar.scalar) == 4;
                              offsets.push_back(offset);
                            });
  }
  if (!in_words) {
    return generate(length, [&](const model::KnownValue& value, std::uint64_t offset) {
      store_value(value, offset, bytes, roundings);
    });
  }
  length = checked_length(length);
  constexpr std::uint64_t block = 4096;
  base::for_each_index((length + block - 1) / block, 0, [&](std::size_t index) {
    std::array<std::uint32_t, block> room;
    const std::span words = std::span(room).first(std::min(block, length - (index * block)));
    const std::uint64_t stride = view_.type.stride;
    for (std::size_t part = 0; part < offsets.size(); ++part) {
      words_(index * block, part, words);
      if (view_.image) fit_channel(words, static_cast<std::uint32_t>(part % view_.image->format->channels));
      std::byte* const first = &bytes[offsets[part] + (index * block * stride)];
      for (std::size_t i = 0; i < words.size(); ++i) std::memcpy(first + (i * stride), &words[i], sizeof words[i]);
    }
  });
}

void ScalarSource::generate(std::uint64_t length, const Visit& visit) const {
  const Elements shape(view_.type);
  length = checked_length(length);
  const shader::ImageFormat* const format = view_.image ? view_.image->format : nullptr;
  std::uint64_t index = 0;
  shader::for_each_scalar(view_.type, view_.offset, length, [&](const shader::Type& scalar, std::uint64_t offset) {
    if (given_ && index == shape.scalars(*given_)) index = shape.head;
    model::KnownValue value = generator_(index, scalar.scalar);
    if (format != nullptr) {
      const auto channel = static_cast<std::uint32_t>(index % format->channels);
      const numeric::Number given = std::exchange(value.number, fit_channel(value.number, channel));
      // Random values are as good in one precision as in another, and no reference knows their digits.
      if (given != value.number && !bounds_)
        value.other_neighbour = other_in_channel(*format, channel, given.as<float>());
    }
    visit(value, offset);
    ++index;
  });
}

}  // namespace glparity::data
