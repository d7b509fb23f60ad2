#include "harness/reduce/vk_runner_writer.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <span>

#include "harness/backends/registry.hpp"
#include "harness/base/errors.hpp"
#include "harness/front/spirv/for_driver.hpp"
#include "harness/front/spirv/tools.hpp"
#include "harness/reduce/probes.hpp"
#include "harness/runtime/resources.hpp"

namespace glparity::reduce {

using shader::Resource;

namespace {

std::span<const std::byte> bytes_of(const runtime::Job& job, const runtime::Binding& binding) {
  if (!binding.memory) return {};
  const std::span<const std::byte> all = job.memories[*binding.memory]->read();
  return binding.range ? all.subspan(binding.range->offset, binding.range->size) : all;
}

/// Zeros too, as VkRunner does not clear its buffers. It takes no hexadecimal numbers.
std::string set_bytes(const std::string& command, std::span<const std::byte> bytes) {
  constexpr std::size_t line_bytes = 256;
  std::string text;
  for (std::size_t at = 0; at < bytes.size();) {
    const numeric::Scalar type = at + 4 <= bytes.size() ? numeric::Scalar::u32 : numeric::Scalar::u8;
    text += fmt::format("{} {} {}", command, glsl_name(type), at);
    for (const std::size_t end = std::min(at + line_bytes, bytes.size()); at + size_of(type) <= end;
         at += size_of(type))
      text += " " + numeric::Number::load(type, &bytes[at]).decimal();
    text += '\n';
  }
  return text;
}

/// Some versions read `<=` as `<`, so that one is written with the next value.
std::string probe_line(std::uint32_t binding, std::uint64_t offset, std::string_view comparison,
                       numeric::Number bound) {
  if (comparison == "<=") {
    const double value = bound.to_double();
    numeric::Number next = bound;
    next.bits =
        (is_float(bound.type) && value <= 0 ? (value == 0 ? 1 : bound.bits - 1) : bound.bits + 1) & mask_of(bound.type);
    return next.to_double() >= value ? probe_line(binding, offset, "<", next) : "";
  }
  return fmt::format("probe ssbo {} {} {} {} {}\n", glsl_name(bound.type), binding, offset, comparison,
                     bound.held().decimal());
}

/// In a script each binding is one buffer of its own.
void refuse_what_scripts_lack(const runtime::Launch& launch, const spirv::DriverModule& code) {
  const std::vector<Resource>& resources = launch.module->resources;
  if (std::ranges::any_of(resources, [](const Resource& each) { return each.address_in.has_value(); }))
    throw Unsupported("VkRunner has no buffer references");
  std::map<std::size_t, bool> is_written;
  for (const spirv::Descriptor& descriptor : code.descriptors) {
    if (descriptor.kind != spirv::Descriptor::Kind::resource || runtime::is_image(resources[descriptor.resources[0]]))
      throw Unsupported("that format cannot hold the contents of an image");
    if (descriptor.count != 1) throw Unsupported("VkRunner has no arrays of descriptors");
    const Resource& resource = resources[descriptor.resources[0]];
    const std::optional<std::size_t> memory = launch.bindings[descriptor.resources[0]].memory;
    if (!memory) continue;
    const auto [earlier, is_first] = is_written.try_emplace(*memory, resource.written);
    if (!is_first && (earlier->second || resource.written))
      throw Unsupported(fmt::format("VkRunner cannot give `{}` the buffer of another block", resource.name));
  }
}

}  // namespace

std::string vk_runner_test_for(const Reduced& reduced, const model::Result& result) {
  const auto& launch = std::get<runtime::Launch>(reduced.job.steps.front());
  const spirv::DriverModule code = spirv::for_driver(*launch.module, {});
  refuse_what_scripts_lack(launch, code);
  std::string inputs;
  std::string checks;
  if (code.push_constants) inputs = set_bytes("push", bytes_of(reduced.job, launch.bindings[*code.push_constants]));
  for (const spirv::Descriptor& descriptor : code.descriptors) {
    const Resource& resource = launch.module->resources[descriptor.resources[0]];
    const runtime::Binding& binding = launch.bindings[descriptor.resources[0]];
    const std::span<const std::byte> bytes = bytes_of(reduced.job, binding);
    const std::string buffer =
        fmt::format("{} {}", runtime::holds_uniforms(resource) ? "ubo" : "ssbo", descriptor.binding);
    inputs += fmt::format("\n# {}\n{} {}\n{}", resource.name.empty() ? "uniforms" : resource.name, buffer,
                          std::max<std::uint64_t>(bytes.size(), 4), set_bytes(buffer + " subdata", bytes));
    if (binding.memory != reduced.witness.place.memory || !resource.written) continue;
    const std::uint64_t offset = reduced.witness.place.offset - (binding.range ? binding.range->offset : 0);
    checks = probes(reduced, resource, offset, [&](std::string_view comparison, numeric::Number bound) {
      return probe_line(descriptor.binding, offset, comparison, bound);
    });
  }
  return fmt::format(
      "{}\n\n[require]\nvulkan 1.{}.0\n{}\n\n[compute shader spirv]\n{}\n[test]\nubo layout std430\ncompute entrypoint "
      "{}\n{}\ncompute "
      "{}\n{}",
      heading(result), code.minor_version(), fmt::join(backends::vulkan_features_for(*launch.module), "\n"),
      spirv::disassembled(code.words), code.entry, inputs, fmt::join(launch.groups, " "), checks);
}

}  // namespace glparity::reduce
