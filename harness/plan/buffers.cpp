#include "harness/plan/buffers.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/base/suggest.hpp"
#include "harness/data/case_limits.hpp"
#include "harness/data/encode.hpp"
#include "harness/data/mipmaps.hpp"
#include "harness/data/resources.hpp"
#include "harness/data/types.hpp"
#include "harness/data/values.hpp"
#include "harness/plan/image_shape.hpp"
#include "harness/runtime/resources.hpp"

namespace glparity::plan {

using model::BufferSpec;
using runtime::Memory;
using shader::Type;

namespace {

Type array_of(Type element) { return shader::array_type(std::move(element), 0, shader::Layout::std430); }

}  // namespace

std::size_t buffer_named(const model::Script& script, const std::string& name, const data::Scope& scope, int line) {
  const auto found = std::ranges::find(script.buffers, name, &BufferSpec::name);
  if (found != script.buffers.end()) return static_cast<std::size_t>(found - script.buffers.begin());
  std::vector<std::string> names(script.buffers.size());
  std::ranges::transform(script.buffers, names.begin(), &BufferSpec::name);
  scope.fail(line, fmt::format("the case has no buffer `{0}`; {1}", name,
                               names.empty() ? fmt::format("add [buffer.{}]", name) : base::suggest(name, names)));
}

Buffers::Buffers(const model::Script& script, const std::vector<const shader::Resource*>& first_bindings,
                 const data::Scope& scope, std::optional<std::uint64_t> seed)
    : script_(script), scope_(scope) {
  std::uint64_t total = 0;
  for (const BufferSpec& spec : script.buffers) {
    Buffer buffer = typed(spec, first_bindings[buffers_.size()]);
    buffer.view.name = spec.name;
    buffer.view.memory = buffers_.size();
    for (const model::Contents& contents : spec.contents) {
      model::View view = part(buffer, contents.member, contents.line);
      if (view.image && spec.image.value().mipmaps) {
        view.image->levels = 1;
        view.type = view.image->host_type();
      }
      buffer.sources.emplace_back(contents, view, scope, seed);
    }
    settle_length(spec, buffer);
    buffer.bytes =
        spec.bytes ? spec.bytes->size() : buffer.view.offset + data::bytes_for(buffer.view.type, buffer.length);
    buffer.view.type = data::with_length(buffer.view.type, buffer.length);
    total += buffer.bytes;
    if (buffer.bytes > runtime::max_memory_bytes || total > data::max_case_bytes) {
      scope.fail(spec.line, fmt::format("`{}` would take {} bytes; the limits are {} for a buffer and {} for a case",
                                        spec.name, buffer.bytes, runtime::max_memory_bytes, data::max_case_bytes));
    }
    buffers_.push_back(std::move(buffer));
  }
}

Buffers::Buffer Buffers::typed(const BufferSpec& spec, const shader::Resource* binding) const {
  if (spec.image) {
    const shader::ImageShape shape = image_shape(spec, binding, scope_);
    return {{.type = shape.host_type(), .image = shape}};
  }
  if (!spec.type.empty()) return {{.type = array_of(data::parse_type(spec.type, scope_, spec.line))}};
  if (binding != nullptr && (!spec.bytes || data::bytes_for(binding->type, 0) <= spec.bytes->size())) {
    const std::vector<shader::Member>& members = binding->type.members;
    return {.view = data::payload_of(*binding), .only_member = members.size() == 1 ? members.front().name : ""};
  }
  const bool holds_groups = std::ranges::any_of(script_.steps, [&spec](const model::CaseStep& step) {
    return std::holds_alternative<model::Dispatch>(step) && std::get<model::Dispatch>(step).indirect == spec.name;
  });
  if (!spec.bytes && !holds_groups) {
    scope_.fail(spec.line,
                fmt::format("no dispatch binds the buffer `{}`; name it in a `bind`, give it a `type`, or remove it",
                            spec.name));
  }
  return {{.type = array_of(shader::scalar_type(numeric::Scalar::u32))}};
}

void Buffers::settle_length(const BufferSpec& spec, Buffer& buffer) const {
  const Type& type = buffer.view.type;
  if (spec.bytes) {
    buffer.length = shader::unsized_length(type, spec.bytes->size() - buffer.view.offset);
    return;
  }
  if (!spec.counted_member.empty() && !part(buffer, spec.counted_member, spec.count->line).type.is_unsized()) {
    scope_.fail(spec.count->line, fmt::format("the kernel fixes the size of `{}.{}`; remove its `count`", spec.name,
                                              spec.counted_member));
  }
  std::optional<std::uint64_t> length;
  if (spec.count) length = scope_.natural(*spec.count, "`count`", runtime::max_memory_bytes);
  if (const auto fixed = data::Elements(type).fixed_length; fixed && length && length != fixed) {
    scope_.fail(spec.count->line,
                fmt::format("`{}` is a {} in the kernel, so its `count` is {}, not {}; remove `count`, "
                            "or give the buffer its own `type`",
                            spec.name, type.name, *fixed, *length));
  }
  for (data::ScalarSource& source : buffer.sources) {
    const Type& part = source.view().type;
    const bool spans_the_elements =
        part.is_unsized() || (type.kind == Type::Kind::array && part.kind == Type::Kind::array);
    if (spec.count && spans_the_elements) source.default_count(*length);
    if (!length && part.is_unsized()) length = source.length();
  }
  if (!length && type.is_unsized()) {
    scope_.fail(spec.line, fmt::format("the kernel leaves the length of `{}` open; add a `count`", spec.name));
  }
  buffer.length = length.value_or(0);
}

model::View Buffers::part(const Buffer& buffer, std::string_view path, int line) const {
  if (path.starts_with('.')) path.remove_prefix(1);
  const std::string_view first = path.substr(0, data::word_length(path));
  const Type& element = *data::Elements(buffer.view.type).element;
  const bool names_an_inner_member = std::ranges::count(element.members, first, &shader::Member::name) != 0;
  if (first == buffer.only_member && !names_an_inner_member) path.remove_prefix(first.size());
  return data::select(buffer.view, path, scope_, line);
}

model::View Buffers::find(const std::string& name, int line) const {
  // The name of a buffer may itself look like a path, as "Lights[0]" does.
  std::size_t end = name.size();
  const std::size_t shortest = std::min(name.find_first_of(".["), end);
  while (end > shortest && std::ranges::count(script_.buffers, name.substr(0, end), &BufferSpec::name) == 0) {
    end = name.find_last_of(".[", end - 1);
  }
  return part(buffers_[buffer_named(script_, name.substr(0, end), scope_, line)], std::string_view(name).substr(end),
              line);
}

std::vector<model::Filling> Buffers::fillings() const {
  std::vector<model::Filling> all;
  for (std::size_t index = 0; index < buffers_.size(); ++index) {
    for (std::size_t i = 0; i < buffers_[index].sources.size(); ++i) {
      const data::ScalarSource& source = buffers_[index].sources[i];
      const model::Contents& contents = script_.buffers[index].contents[i];
      const auto* const random = std::get_if<model::Contents::Random>(&contents.form);
      const data::Elements shape(source.view().type);
      all.push_back({source.view(), contents.member, source.bounds(), random != nullptr && random->whole, shape.head,
                     shape.width});
      all.back().view.type = data::with_length(source.view().type, buffers_[index].length);
    }
  }
  return all;
}

std::shared_ptr<Memory> Buffers::make_memory(std::size_t index) const {
  const Buffer& buffer = buffers_[index];
  if (const auto& bytes = script_.buffers[index].bytes)
    return std::make_shared<Memory>(*bytes, script_.buffers[index].roundings);
  if (buffer.sources.empty()) {
    const std::optional<shader::ImageShape>& image = buffer.view.image;
    return std::make_shared<Memory>(image ? Memory::image_output(buffer.bytes, *image->format)
                                          : Memory::output(buffer.bytes));
  }
  std::vector<std::byte> bytes = runtime::zeroed_bytes(buffer.bytes);
  std::vector<runtime::Rounding> roundings;
  for (const data::ScalarSource& source : buffer.sources) source.write(buffer.length, bytes, roundings);
  if (buffer.view.image && script_.buffers[index].image.value().mipmaps)
    data::generate_mipmaps(*buffer.view.image, bytes);
  return std::make_shared<Memory>(std::move(bytes), std::move(roundings));
}

}  // namespace glparity::plan
