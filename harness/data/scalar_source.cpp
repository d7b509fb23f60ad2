#include "harness/data/scalar_source.hpp"

#include <fmt/format.h>

#include "harness/data/generators.hpp"
#include "harness/data/texels.hpp"
#include "harness/data/types.hpp"

namespace glparity::data {

ScalarSource::ScalarSource(const model::Contents& contents, model::View view, const Scope& scope,
                           std::optional<std::uint64_t> seed)
    : view_(std::move(view)), scope_(&scope), line_(contents.line) {
  if (contents.count) count_ = scope.natural(*contents.count, "`count`", runtime::max_memory_bytes);
  const Destination to{view_, scope, line_, seed, count_};
  Generated generated = std::visit([&to](const auto& form) { return generator_for(form, to); }, contents.form);
  generator_ = std::move(generated.generator);
  if (!generated.scalars) return;
  const Elements shape(view_.type);
  if (*generated.scalars < shape.head || (*generated.scalars - shape.head) % shape.width != 0) {
    scope.fail(line_, fmt::format("{} numbers do not make whole elements of `{}`, where each {} takes {}",
                                  *generated.scalars, view_.name, shape.element->name, shape.width));
  }
  given_ = (*generated.scalars - shape.head) / shape.width;
}

void ScalarSource::generate(std::uint64_t length, const Visit& visit) const {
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

  const shader::ImageFormat* const format = view_.image ? view_.image->format : nullptr;
  const auto fit_channel = [&](numeric::Number number, std::uint32_t channel) {
    if (numeric::is_float(number.type)) return nearest_in_channel(*format, channel, number);
    const auto [low, high] = code_range(*format, channel);
    if (number.to_double() < static_cast<double>(low) || number.to_double() > static_cast<double>(high)) {
      scope_->fail(line_, fmt::format("{} does not fit the {} image `{}`; use codes from {} to {}", number.decimal(),
                                      format->name, view_.name, low, high));
    }
    return number;
  };
  std::uint64_t index = 0;
  shader::for_each_scalar(view_.type, view_.offset, length, [&](const shader::Type& scalar, std::uint64_t offset) {
    if (given_ && index == shape.scalars(*given_)) index = shape.head;
    model::KnownValue value = generator_(index, scalar.scalar);
    if (format != nullptr)
      value.number = fit_channel(value.number, static_cast<std::uint32_t>(index % format->channels));
    visit(value, offset);
    ++index;
  });
}

}  // namespace glparity::data
