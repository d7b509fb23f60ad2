#include "harness/reduce/shader_test_writer.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <set>

#include "harness/base/errors.hpp"
#include "harness/reduce/probes.hpp"

namespace glparity::reduce {

using model::Result;
using numeric::Number;
using numeric::Scalar;
using shader::Resource;
using shader::Type;

namespace {

using Bytes = std::span<const std::byte>;

std::string opening(const shader::Language& language, std::vector<std::string> units, const Result& result) {
  const int version = language.es ? language.version : std::max(language.version, 330);
  std::string text = fmt::format("{0}\n\n[require]\nGL{1} >= {2}.{3}\nGLSL{1} >= {2}.{3}0\n", heading(result),
                                 language.es ? " ES" : "", version / 100, version / 10 % 10);
  for (std::string& unit : units) {
    RE2::GlobalReplace(&unit, R"((?m)^\[)", " [");  // in the first column it would open a section
    text += fmt::format("\n[compute shader]\n{}\n", unit);
  }
  return text + "[test]\n";
}

bool is_zero(Bytes bytes) {
  return std::ranges::all_of(bytes, [](std::byte byte) { return byte == std::byte{}; });
}

/// A `uniform` command for each scalar, vector and matrix; with `skip_zero`, for those that are not zero already.
std::string set_uniform(const Type& type, const std::string& name, Bytes bytes, std::uint64_t offset, bool skip_zero) {
  std::string text;
  if (type.kind == Type::Kind::structure) {
    for (const shader::Member& member : type.members) {
      text += set_uniform(member.type, name + "." + member.name, bytes, offset + member.offset, skip_zero);
    }
    return text;
  }
  if (type.kind == Type::Kind::array) {
    for (std::uint64_t i = 0; i < type.count; ++i) {
      text += set_uniform(type.element(), fmt::format("{}[{}]", name, i), bytes, offset + (i * type.stride), skip_zero);
    }
    return text;
  }
  bool zero = true;
  shader::for_each_scalar(type, offset, 0, [&](const Type& scalar, std::uint64_t at) {
    const Number value = Number::load(scalar.scalar == Scalar::boolean ? Scalar::i32 : scalar.scalar, &bytes[at]);
    zero &= value.bits == 0;
    text += " " + value.decimal();
  });
  const std::string spelling = type.scalar != Scalar::boolean ? type.name
                               : type.count == 1              ? "int"
                                                              : "i" + type.name.substr(1);
  return zero && skip_zero ? "" : fmt::format("uniform {} {}{}\n", spelling, name, text);
}

std::string set_uniforms(const Resource& resource, Bytes bytes) {
  const std::size_t bracket = resource.name.find('[');
  const bool loose = resource.kind == Resource::Kind::loose_uniforms;
  const std::string prefix = resource.instance.empty() ? "" : resource.name.substr(0, bracket) + ".";
  std::string text;
  if (!loose)
    text = fmt::format("ubo array index {}\n",
                       bracket == std::string::npos ? 0 : std::stoi(resource.name.substr(bracket + 1)));
  for (std::size_t i = 0; i < resource.type.members.size(); ++i) {
    const shader::Member& member = resource.type.members[i];
    // shader_runner does not clear the buffers that it makes for blocks.
    const bool starts_at_zero = loose && !resource.uses[i].has_initializer;
    if (resource.uses[i].read)
      text += set_uniform(member.type, prefix + member.name, bytes, member.offset, starts_at_zero);
  }
  return text;
}

std::string set_buffer(const Resource& resource, int binding, Bytes bytes) {
  const bool counters = resource.kind == Resource::Kind::atomic_counters;
  std::string text = counters ? fmt::format("atomic counter buffer {} {}\n", binding, bytes.size() / 4)
                              : fmt::format("\n# {}\nssbo {} {}\n", resource.name, binding, bytes.size());
  for (std::size_t at = 0; at + 4 <= bytes.size(); at += 4) {
    if (is_zero(bytes.subspan(at, 4))) continue;
    const Number word = Number::load(Scalar::u32, &bytes[at]);
    text += counters ? fmt::format("atomic counter {} {} {}\n", binding, at / 4, word.decimal())
                     : fmt::format("ssbo {} subdata int {} {}\n", binding, at, word.hex());
  }
  return text;
}

std::string probes_at(const Reduced& reduced, const Resource& resource, int binding) {
  const ranges::ScalarPlace& place = reduced.witness.place;
  const bool counters = resource.kind == Resource::Kind::atomic_counters;
  const auto probe = [&](std::string_view comparison, Number bound) {
    if (counters)
      return fmt::format("probe atomic counter buffer {} {} {} {}\n", binding, place.offset, comparison,
                         bound.decimal());
    const std::string_view type = numeric::glsl_name(bound.type);
    return fmt::format("probe ssbo {} {} {} {} {}\n", type.substr(0, type.find('_')), binding, place.offset, comparison,
                       bound.type == Scalar::u32 ? bound.hex() : bound.decimal());
  };
  return probes(reduced, resource, place.offset, probe);
}

/// The binding point of each resource. shader_runner cannot assign one, so blocks without get it in their source.
std::vector<int> give_bindings(const shader::Module& module, std::vector<std::string>& units) {
  std::set<int> taken;
  for (const Resource& resource : module.resources) {
    if (resource.kind == Resource::Kind::storage_block) taken.insert(resource.binding);
  }
  std::vector<int> bindings;
  for (const Resource& resource : module.resources) {
    int& binding = bindings.emplace_back(std::max(resource.binding, 0));
    if (resource.kind != Resource::Kind::storage_block || resource.binding >= 0) continue;
    if (resource.name.ends_with(']'))
      throw Unsupported("shader_runner cannot bind an array of blocks that has no `binding`");
    while (!taken.insert(binding).second) ++binding;
    for (std::string& unit : units) {
      RE2::Replace(&unit, R"(\bbuffer\b[^;{}]*\b)" + resource.name + R"(\s*\{)",
                   fmt::format("layout(binding = {}) \\0", binding));
    }
  }
  return bindings;
}

}  // namespace

std::string shader_test_for(const shader::PreparedSource& source, const Result& result) {
  return opening(source.language, source.units, result) + "link success\n";
}

std::string shader_test_for(const Reduced& reduced, const Result& result) {
  const auto& launch = std::get<runtime::Launch>(reduced.job.steps.front());
  std::vector<std::string> units = launch.module->source.units;
  const std::vector<int> bindings = give_bindings(*launch.module, units);
  std::string inputs;
  std::string checks;
  std::string loose_element;
  for (std::size_t i = 0; i < bindings.size(); ++i) {
    const Resource& resource = launch.module->resources[i];
    const std::optional<std::size_t> memory = launch.bindings[i].memory;
    if (!memory || (!resource.read && !resource.written)) continue;
    if (resource.kind == Resource::Kind::image || resource.kind == Resource::Kind::sampler) {
      throw Unsupported("that format cannot hold the contents of an image");
    }
    const Bytes bytes = reduced.job.memories[*memory]->read();
    const bool uniforms =
        resource.kind == Resource::Kind::loose_uniforms || resource.kind == Resource::Kind::uniform_block;
    const std::string commands = uniforms ? set_uniforms(resource, bytes) : set_buffer(resource, bindings[i], bytes);
    if (resource.kind == Resource::Kind::loose_uniforms)
      RE2::PartialMatch(commands, R"((\S+\[[1-9]\d*\]) )", &loose_element);
    inputs += commands;
    if (*memory == reduced.witness.place.memory && resource.written) checks = probes_at(reduced, resource, bindings[i]);
  }
  const bool has_block =
      std::ranges::count(launch.module->resources, Resource::Kind::uniform_block, &Resource::kind) > 0;
  // In a program with a uniform block, shader_runner sets element 0 of a loose array whatever index it is given.
  if (!loose_element.empty() && has_block)
    throw Unsupported("shader_runner cannot set `" + loose_element + "` beside a uniform block");
  const auto axes = [](const std::array<std::uint32_t, 3>& v) { return fmt::format("{} {} {}", v[0], v[1], v[2]); };
  const std::string dispatch =
      launch.local_size ? fmt::format("compute group size {} {}", axes(launch.groups), axes(*launch.local_size))
                        : "compute " + axes(launch.groups);
  return fmt::format("{}{}\n{}\n{}", opening(launch.module->source.language, std::move(units), result), inputs,
                     dispatch, checks);
}

}  // namespace glparity::reduce
