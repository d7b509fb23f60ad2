#include "harness/plan/launches.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/base/errors.hpp"
#include "harness/data/case_limits.hpp"
#include "harness/data/layout_notes.hpp"
#include "harness/data/resources.hpp"
#include "harness/data/types.hpp"
#include "harness/data/values.hpp"
#include "harness/plan/draws.hpp"
#include "harness/plan/image_shape.hpp"
#include "harness/plan/shadertoy.hpp"
#include "harness/runtime/resources.hpp"

namespace glparity::plan {

using model::Dispatch;
using model::Field;
using model::Value;
using shader::Member;
using shader::Resource;

namespace {

constexpr std::uint64_t max_groups = std::numeric_limits<std::uint32_t>::max();

}  // namespace

void Launcher::add(const model::Sequence& sequence, std::span<const BoundDispatch> bound) {
  std::vector<std::pair<std::size_t, std::size_t>> swaps;
  for (const auto& [first, second] : sequence.swaps) {
    const auto [a, b] = swaps.emplace_back(buffer_named(script_, first, scope_, sequence.line),
                                           buffer_named(script_, second, scope_, sequence.line));
    if (a == b) scope_.fail(sequence.line, fmt::format("`swap` names `{}` twice; name two buffers", first));
  }
  std::vector<BoundDispatch> current(bound.begin(), bound.end());
  const std::uint64_t rounds = scope_.natural(sequence.repeat, "`repeat`", data::max_case_runs);
  for (std::uint64_t round = 0; round < rounds; ++round) {
    round_ = {{sequence.counter, {static_cast<std::int64_t>(round)}}};
    for (std::size_t i = 0; i < current.size(); ++i) {
      add(std::get<Dispatch>(script_.steps[sequence.first + i]), current[i]);
      for (BoundDispatch::Choice* const choice : current[i].all_choices()) {
        for (const auto& [a, b] : swaps) {
          if (choice->buffer == a || choice->buffer == b) choice->buffer = choice->buffer == a ? b : a;
        }
      }
    }
  }
  round_.clear();
}

void Launcher::add(const Dispatch& dispatch, BoundDispatch bound) {
  scope_.set_run_variables(round_);
  const std::vector<Value::Table> entries = dispatch.each.empty() ? std::vector<Value::Table>(1) : dispatch.each;
  const std::uint64_t runs =
      entries.size() * (dispatch.repeat ? scope_.natural(*dispatch.repeat, "`repeat`", data::max_case_runs) : 1);
  if (job_.steps.size() + runs > data::max_case_runs) {
    scope_.fail(dispatch.line, fmt::format("the case makes more runs than the limit of {}; loop in the kernel instead",
                                           data::max_case_runs));
  }
  const auto swapped = [&](const std::string& name) -> BoundDispatch::Choice& {
    BoundDispatch& stage =
        bound.vertex.empty() || !data::resources_named(*bound.module, name).empty() ? bound : bound.vertex.front();
    BoundDispatch::Choice& choice = stage.choices[data::resource_named(*stage.module, name, scope_, dispatch.line)];
    if (!choice.buffer)
      scope_.fail(dispatch.line, fmt::format("`swap` names `{}`, which has no buffer; bind one", name));
    return choice;
  };
  for (std::uint64_t run = 0; run < runs; ++run) {
    Value::Table variables = round_;
    variables.push_back({"pass", {static_cast<std::int64_t>(run)}});
    scope_.set_run_variables(variables);
    const Value::Table& entry = entries[run % entries.size()];
    for (const Field& field : entry) variables.push_back({field.name, scope_.evaluate(field.value)});
    scope_.set_run_variables(std::move(variables));
    add_run(dispatch, bound, entry);
    if (dispatch.swap) std::swap(swapped(dispatch.swap->first), swapped(dispatch.swap->second));
  }
  scope_.set_run_variables({});
}

void Launcher::add_run(const Dispatch& dispatch, const BoundDispatch& bound, const Value::Table& entry) {
  const BoundDispatch* const other = bound.vertex.empty() ? nullptr : &bound.vertex.front();
  std::optional<runtime::Launch> vertex;
  if (other != nullptr) vertex = launch_of(dispatch, *other, uniforms_for(entry, *other, &bound, scope_));
  runtime::Launch launch = launch_of(dispatch, bound, uniforms_for(entry, bound, other, scope_));
  if (launch.drawing) {
    connect_stages(dispatch, vertex ? &*vertex : nullptr, launch, scope_, job_);
  } else {
    set_size(dispatch, launch);
  }
  if (vertex) job_.steps.emplace_back(*std::move(vertex));
  job_.steps.emplace_back(std::move(launch));
}

runtime::Launch Launcher::launch_of(const Dispatch& dispatch, const BoundDispatch& bound, const Value::Table& entry) {
  runtime::Launch launch{.module = bound.module, .twin = dispatch.twin};
  for (std::size_t i = 0; i < bound.choices.size(); ++i) {
    launch.bindings.push_back(bound.choices[i].buffer
                                  ? buffer_binding(bound.module->resources[i], bound.choices[i], dispatch.line)
                                  : runtime::Binding{});
  }
  if (bound.module->source.stage == shader::Stage::fragment) launch.drawing = drawing_of(dispatch, launch, scope_);

  const bool gl_rules = source_ == UniformSource::gl_state;
  data::Uniforms& uniforms =
      lasting_uniforms_.try_emplace(bound.module.get(), bound.module, scope_, gl_rules).first->second;
  if (!gl_rules) uniforms = data::Uniforms(bound.module, scope_, false);
  if (bound.module->source.is_shadertoy) set_shadertoy_uniforms(launch, uniforms);
  for (const Field& field : bound.set) uniforms.set(field.name, field.value);
  for (const Field& field : entry) uniforms.set(field.name, field.value);

  std::vector<Member> missing;
  for (std::size_t i = 0; i < bound.choices.size(); ++i) {
    const Resource& resource = bound.module->resources[i];
    if (bound.choices[i].buffer && uniforms.has_values(i)) {
      scope_.fail(dispatch.line,
                  fmt::format("the {} has both a buffer and values in `set`; keep one", data::describe(resource)));
    }
    if (bound.choices[i].buffer || !runtime::holds_uniforms(resource)) continue;
    for (const Member* const member : uniforms.missing(i))
      missing.push_back({uniforms.name_of(i, *member), 0, member->type});
    launch.bindings[i].memory = uniform_memory(resource, uniforms, i, dispatch.line);
  }
  if (!gl_rules) refuse_missing(missing, dispatch.line);
  return launch;
}

std::optional<shader::ByteRange> Launcher::range_of(const BoundDispatch::Choice& choice, int line) const {
  const model::BoundPart& part = choice.part;
  if (!part.offset && !part.size) return std::nullopt;
  const std::size_t index = choice.buffer.value();
  const std::uint64_t bytes = buffers_.bytes(index);
  const std::uint64_t offset = part.offset ? scope_.natural(*part.offset, "`offset`", runtime::max_memory_bytes) : 0;
  const std::uint64_t size =
      part.size ? scope_.natural(*part.size, "`size`", runtime::max_memory_bytes) : bytes - std::min(offset, bytes);
  if (offset % 4 != 0 || size % 4 != 0 || offset + size > bytes) {
    scope_.fail(line, fmt::format("{} bytes at offset {} are not whole words inside `{}`, which has {} bytes", size,
                                  offset, script_.buffers[index].name, bytes));
  }
  return shader::ByteRange{offset, size};
}

void Launcher::refuse_missing(const std::vector<Member>& missing, int line) const {
  if (missing.empty()) return;
  const bool is_bare = source_ == UniformSource::command_line;
  std::string names;
  std::string advice;
  for (const Member& member : missing) {
    names += fmt::format("{}`{} {}`", names.empty() ? "" : ", ", member.type.name, member.name);
    advice += is_bare ? fmt::format(" --set {}=...", member.name)
                      : fmt::format("{} {} = ...", advice.empty() ? "" : ",", member.name);
  }
  scope_.fail(line,
              fmt::format("the kernel uses the uniform{} {}, which nothing sets; add{}", missing.size() == 1 ? "" : "s",
                          names, is_bare ? advice + ", or --guess" : " set = {" + advice + " }"));
}

runtime::Binding Launcher::buffer_binding(const Resource& resource, const BoundDispatch::Choice& choice,
                                          int line) const {
  const std::size_t index = *choice.buffer;
  const model::BufferSpec& spec = script_.buffers[index];
  if (spec.image.has_value() != runtime::is_image(resource)) {
    scope_.fail(line, fmt::format("`swap` would bind `{}` to the {}; swap two blocks or two images", spec.name,
                                  data::describe(resource)));
  }
  if (spec.image) {
    const shader::ImageShape& shape = *buffers_.whole(index).image;
    if (resource.read || resource.written) check_image_binding(spec.name, shape, resource, scope_, line);
    runtime::Binding binding{index, {shape, choice.sampler.value_or(spec.image->sampler)}};
    if (choice.part.level) {
      const auto level = static_cast<std::uint32_t>(scope_.natural(*choice.part.level, "`level`", shape.levels - 1));
      if (shape.levels > 1) binding.image.level = level;
    }
    return binding;
  }
  // The padding that ends a block need not be there.
  const Member& last = resource.type.members.back();
  const std::uint64_t needed = last.offset + data::bytes_for(last.type, 0);
  const std::optional<shader::ByteRange> range = range_of(choice, line);
  if (range && range->size < needed) {
    scope_.fail(line, fmt::format("the {} takes {} bytes, but its `size` is {}", data::describe(resource), needed,
                                  range->size));
  }
  if (!spec.bytes && buffers_.bytes(index) < needed) {
    const std::string padding = data::first_padding(resource.type, resource.name);
    scope_.fail(line, fmt::format("the {} takes {} bytes, but the buffer `{}` has {}; give it a larger `count`{}",
                                  data::describe(resource), needed, spec.name, buffers_.bytes(index),
                                  padding.empty() ? "" : ", with the padding: " + padding));
  }
  return {.memory = index, .range = range};
}

std::size_t Launcher::uniform_memory(const Resource& resource, const data::Uniforms& uniforms, std::size_t index,
                                     int line) {
  const std::vector<std::byte>& bytes = uniforms.bytes(index);
  const auto [last, is_new] = last_uniform_memory_.try_emplace(&resource, job_.memories.size());
  if (is_new || !std::ranges::equal(job_.memories[last->second]->read(), bytes)) {
    uniform_bytes_ += bytes.size();
    if (uniform_bytes_ > data::max_case_bytes) {
      scope_.fail(line, fmt::format("the uniforms of all runs take more than the limit of {} bytes; use a buffer",
                                    data::max_case_bytes));
    }
    last->second = job_.memories.size();
    job_.memories.push_back(std::make_shared<runtime::Memory>(bytes, uniforms.roundings(index)));
  }
  return last->second;
}

void Launcher::set_size(const Dispatch& dispatch, runtime::Launch& launch) const {
  std::array<std::uint32_t, 3> local_size = launch.module->local_size;
  if (launch.module->variable_local_size == dispatch.local_size.empty()) {
    scope_.fail(dispatch.line, dispatch.local_size.empty()
                                   ? "the kernel's local size is variable; add `local_size`"
                                   : "the kernel fixes its own local size; remove `local_size`");
  }
  for (std::size_t axis = 0; axis < dispatch.local_size.size(); ++axis) {
    local_size.at(axis) =
        static_cast<std::uint32_t>(scope_.natural(dispatch.local_size[axis], "`local_size`", max_groups));
    if (local_size.at(axis) == 0) scope_.fail(dispatch.line, "`local_size` must be 1 or more on each axis");
    launch.local_size = local_size;
  }
  for (std::size_t axis = 0; axis < dispatch.groups.size(); ++axis) {
    launch.groups.at(axis) = static_cast<std::uint32_t>(scope_.natural(dispatch.groups[axis], "`groups`", max_groups));
  }
  for (std::size_t axis = 0; axis < dispatch.invocations.size(); ++axis) {
    const std::uint64_t invocations = scope_.natural(dispatch.invocations[axis], "`invocations`", max_groups);
    launch.groups.at(axis) = static_cast<std::uint32_t>((invocations + local_size.at(axis) - 1) / local_size.at(axis));
  }
  if (dispatch.indirect.empty()) return;
  const std::size_t index = buffer_named(script_, dispatch.indirect, scope_, dispatch.line);
  const std::uint64_t offset = scope_.natural(dispatch.indirect_offset, "`offset`", runtime::max_memory_bytes);
  if (offset % 4 != 0 || offset + 12 > buffers_.bytes(index) || script_.buffers[index].image) {
    scope_.fail(dispatch.line,
                fmt::format("`{}` does not hold three group counts at byte {}; `indirect` needs a buffer "
                            "with three words there, at a multiple of 4",
                            dispatch.indirect, offset));
  }
  launch.indirect = {index, offset};
}

}  // namespace glparity::plan
