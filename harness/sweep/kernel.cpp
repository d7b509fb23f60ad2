#include "harness/sweep/kernel.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace glparity::sweeps {

using numeric::Scalar;
using runtime::KernelText;
using shader::Resource;

namespace {

/// Not unpackHalf2x16, which may flush subnormals and is itself among the things that are swept. Nor does it end in a
/// bit cast: of one that goes straight into a mediump variable, NVIDIA takes the low 16 bits.
constexpr std::string_view from_half_source = R"(
float glparity_half(uint bits) {
  uint magnitude = bits & 0x7fffu;
  uint normal = (magnitude << 13) + (magnitude >= 0x7c00u ? 0x70000000u : 0x38000000u);
  float value = magnitude < 0x400u ? float(magnitude) * 5.9604644775390625e-8 : uintBitsToFloat(normal);
  return (bits & 0x8000u) != 0u ? -value : value;
})";

/// The value of an axis, from a `uint` whose low bits are its pattern.
std::string value_of(const Axis& axis, const std::string& bits) {
  if (axis.is_half()) return fmt::format("glparity_half({})", bits);
  if (axis.type == Scalar::f32) return fmt::format("uintBitsToFloat({})", bits);
  const int spare = 32 - axis.bits();
  return fmt::format("{}(({}) << {}) >> {}", numeric::glsl_name(axis.type), bits, spare, spare);
}

/// A function from the pattern of an input to the bits of the result.
std::string word_function(const Subject& subject, const std::vector<Axis>& axes) {
  const std::string words = shader::vector_type(Scalar::u32, subject.components).name;
  const std::string result = shader::vector_type(subject.type, subject.components).name;
  std::string text = words + " glparity_words(uint glparity_bits) {\n";
  for (std::size_t i = 0; i < axes.size(); ++i) {
    text += fmt::format("{} {} = {};\n", runtime::with_precision(numeric::glsl_name(axes[i].type), axes[i].precision),
                        axes[i].name, value_of(axes[i], i + 1 < axes.size() ? "glparity_bits >> 16" : "glparity_bits"));
  }
  return text + fmt::format("{} glparity_value = ({}\n);\nreturn {}(glparity_value);\n}}",
                            runtime::with_precision(result), subject.expression.text,
                            numeric::is_float(subject.type) ? "floatBitsToUint" : words);
}

/// Where it can be, each store is a whole uvec4: llvmpipe's cost is by the store, not by the byte.
glsl::KernelSource stream_kernel(const Subject& subject, const Grid& grid, KernelShape shape) {
  KernelText text = runtime::text_around(subject.expression);
  text.uniform("glparity_first", "uint");
  text.uniform("glparity_wanted", "uvec2");
  const std::uint32_t width = shape.inputs < 4 ? 1 : 4;
  const std::string stored = shader::vector_type(Scalar::u32, width).name;
  text.buffer("glparity_results", stored, KernelText::Access::write);
  if (std::ranges::any_of(grid.axes(), &Axis::is_half)) text.declare("glparity_half", from_half_source);
  text.declare("glparity_words", word_function(subject, grid.axes()));

  // A loop or an index may be safe only for the inputs in range.
  std::string body = fmt::format("if ({} < glparity_wanted.x) return;\n", KernelText::index);
  body += fmt::format("uint glparity_start = glparity_first + {} * {}u;\n", KernelText::index,
                      shape.inputs * grid.stride());
  std::vector<std::string> words;
  for (std::uint32_t i = 0; i < shape.inputs; ++i) {
    body += fmt::format("{} glparity_{} = glparity_words(glparity_start + {}u);\n",
                        shader::vector_type(Scalar::u32, subject.components).name, i, i * grid.stride());
    for (std::uint32_t c = 0; c < subject.components; ++c) {
      words.push_back(fmt::format("glparity_{}{}", i, subject.components == 1 ? "" : fmt::format("[{}]", c)));
    }
  }
  for (std::size_t i = 0; i < words.size(); i += width) {
    body += fmt::format("glparity_results[{} * {}u + {}u] = {}({});\n", KernelText::index, words.size() / width,
                        i / width, stored, fmt::join(std::span(words).subspan(i, width), ", "));
  }
  return text.source(body, "glparity_wanted.y", shape.local_size);
}

}  // namespace

PartStream::PartStream(runtime::Executor& backend, const Subject& subject, const Grid& grid, std::size_t slots,
                       KernelShape shape)
    : grid_(grid), inputs_(shape.inputs) {
  const model::Value zero{std::int64_t{0}};
  runtime::Job job = subject.job_of(stream_kernel(subject, grid, shape), {"glparity_results"},
                                    {{"glparity_first", zero}, {"glparity_wanted", {model::Value::List{zero, zero}}}},
                                    backend.info().target);
  auto& launch = std::get<runtime::Launch>(job.steps.front());
  launch.groups = runtime::linear_groups(grid.part_size() / shape.inputs, shape.local_size);
  const std::vector<Resource>& resources = launch.module->resources;
  const Resource& uniforms = *std::ranges::find(resources, Resource::Kind::loose_uniforms, &Resource::kind);
  const std::span<const std::byte> values = job.memories[*launch.bindings[&uniforms - resources.data()].memory]->read();
  uniforms_.assign(values.begin(), values.end());
  first_offset_ = std::ranges::find(uniforms.type.members, "glparity_first", &shader::Member::name)->offset;
  wanted_offset_ = std::ranges::find(uniforms.type.members, "glparity_wanted", &shader::Member::name)->offset;
  stream_ = backend.open_stream({std::move(job), sizeof(std::uint32_t) * grid.part_size() * subject.components, slots});
}

void PartStream::submit(std::size_t slot, std::size_t part) {
  numeric::Number::of(grid_.pattern(part, 0)).store(&uniforms_[first_offset_]);
  const std::vector<Run> runs = grid_.runs(part);
  numeric::Number::of(runs.front().offset / inputs_).store(&uniforms_[wanted_offset_]);
  numeric::Number::of((runs.back().offset + runs.back().count + inputs_ - 1) / inputs_)
      .store(&uniforms_[wanted_offset_ + 4]);
  stream_->submit(slot, uniforms_);
}

std::span<const std::uint32_t> PartStream::wait(std::size_t slot) {
  const std::span<const std::byte> bytes = stream_->wait(slot);
  return {reinterpret_cast<const std::uint32_t*>(bytes.data()), bytes.size() / sizeof(std::uint32_t)};
}

}  // namespace glparity::sweeps
