#include "harness/plan/planner.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/base/errors.hpp"
#include "harness/data/layout_notes.hpp"
#include "harness/data/resources.hpp"
#include "harness/data/texels.hpp"
#include "harness/data/types.hpp"
#include "harness/plan/bare_script.hpp"
#include "harness/plan/checks.hpp"
#include "harness/plan/function_plan.hpp"
#include "harness/plan/launches.hpp"
#include "harness/plan/properties.hpp"
#include "harness/plan/rectangles.hpp"

namespace glparity::plan {

using model::Case;
using model::Plan;
using model::Probe;
using model::Script;
using runtime::Memory;
using shader::Target;

namespace {

void check_requirements(const model::Requirements& needs, const Target& target) {
  if (!target.extensions) return;
  if (needs.language &&
      (needs.language->es != target.language.es || needs.language->version > target.language.version)) {
    throw Unsupported(fmt::format("needs GLSL {}", needs.language->name()));
  }
  for (const std::string& name : needs.extensions) {
    if (!target.extensions->contains(name)) throw Unsupported("needs " + name);
  }
  for (const std::string& name : needs.absent_extensions) {
    if (target.extensions->contains(name)) throw Unsupported("needs a driver without " + name);
  }
  for (const auto& [condition, holds] : needs.limits) {
    if (!holds(target.limits)) throw Unsupported("needs " + condition);
  }
}

std::vector<const shader::Resource*> first_bindings(const Script& script,
                                                    const std::vector<BoundDispatch>& dispatches) {
  std::vector<const shader::Resource*> first(script.buffers.size());
  for (const BoundDispatch& bound : dispatches) {
    if (!bound.vertex.empty())
      std::ranges::transform(first, first_bindings(script, bound.vertex), first.begin(),
                             [](const auto* known, const auto* own) { return known != nullptr ? known : own; });
    for (std::size_t i = 0; i < bound.choices.size(); ++i) {
      const std::optional<std::size_t> buffer = bound.choices[i].buffer;
      if (buffer && !bound.choices[i].is_alias && first[*buffer] == nullptr)
        first[*buffer] = &bound.module->resources[i];
    }
  }
  return first;
}

bool is_raw_file(const model::Contents& contents) {
  const auto* const file = std::get_if<model::Contents::File>(&contents.form);
  return file != nullptr && contents.member.empty() && data::extension_of(file->path) != ".npy";
}

/// Empty unless the case, and not the block, says where the values of a buffer lie, and the block has padding.
std::string layout_hint(const model::BufferSpec& spec, const model::View& buffer, const shader::Resource& block) {
  if (spec.image || (spec.type.empty() && std::ranges::none_of(spec.contents, is_raw_file))) return "";
  const shader::Type payload = data::payload_of(block).type;
  const bool has_its_type = payload.kind == shader::Type::Kind::array && payload.element().name == spec.type &&
                            payload.stride == buffer.type.stride;
  const std::string padding = has_its_type ? "" : data::first_padding(block.type, block.name);
  if (padding.empty()) return "";
  return fmt::format("`{}` is given as {}, so it must hold the padding of the {}: {}", spec.name,
                     spec.type.empty() ? "raw bytes" : "an array of " + spec.type, data::describe(block), padding);
}

class Planner {
 public:
  Planner(const Case& test, const Script& script, UniformSource uniforms, const Target& target,
          KeptMemories* kept = nullptr)
      : file_(test.file),
        limits_(target.limits),
        kept_(kept),
        script_(script),
        uniforms_(uniforms),
        scope_(test, target.limits),
        dispatches_(bind_dispatches(script, uniforms, target, scope_)),
        buffers_(script, first_bindings(script, dispatches_), scope_, test.seed) {}

  Plan plan() && {
    // Mistakes in the steps show before any time goes into contents.
    plan_.job.memories.resize(script_.buffers.size());
    add_steps();
    for (std::size_t i = 0; i < script_.buffers.size(); ++i) {
      const auto make = [this, i] { return buffers_.make_memory(i); };
      plan_.job.memories[i] = kept_ != nullptr ? kept_->get(buffers_.whole(i), limits_, make) : make();
      plan_.buffers.push_back(buffers_.whole(i));
    }
    place_rectangles(plan_.job);
    for (const model::CheckSpec& check : script_.checks)
      plan_.checks.push_back(make_check(check, buffers_, plan_.job, scope_));
    for (const model::PropertySpec& property : script_.properties)
      plan_.properties.push_back(make_property(property, file_, plan_, scope_));
    add_layout_hints();
    plan_.fillings = buffers_.fillings();
    return std::move(plan_);
  }

 private:
  void add_layout_hints() {
    for (const BoundDispatch& bound : dispatches_) {
      for (std::size_t i = 0; i < bound.choices.size(); ++i) {
        const std::optional<std::size_t> buffer = bound.choices[i].buffer;
        const std::string hint =
            buffer ? layout_hint(script_.buffers[*buffer], plan_.buffers[*buffer], bound.module->resources[i]) : "";
        if (!hint.empty() && std::ranges::count(plan_.layout_hints, hint) == 0) plan_.layout_hints.push_back(hint);
      }
    }
  }

  void add_steps() {
    Launcher launcher(script_, uniforms_, buffers_, scope_, plan_.job);
    const auto is_probe = [](const model::CaseStep& step) { return std::holds_alternative<Probe>(step); };
    auto bound = dispatches_.begin();
    for (auto step = script_.steps.begin(); step != script_.steps.end(); ++step) {
      const auto sequence = std::ranges::find(script_.sequences, static_cast<std::size_t>(step - script_.steps.begin()),
                                              &model::Sequence::first);
      if (sequence != script_.sequences.end()) {
        const auto count = static_cast<std::ptrdiff_t>(sequence->count);
        launcher.add(*sequence, {bound, bound + count});
        bound += count;
        step += count - 1;
        continue;
      }
      if (const auto* const dispatch = std::get_if<model::Dispatch>(&*step)) launcher.add(*dispatch, *bound++);
      if (const auto* const write = std::get_if<model::Write>(&*step)) add_write(*write);
      if (is_probe(*step)) add_probe(std::get<Probe>(*step), std::all_of(step, script_.steps.end(), is_probe));
    }
  }

  [[nodiscard]] std::size_t buffer_holding(const std::string& name, std::uint64_t offset, std::uint64_t size,
                                           int line) const {
    const std::size_t index = buffer_named(script_, name, scope_, line);
    const std::uint64_t bytes = buffers_.bytes(index);
    if (offset % 4 != 0 || size % 4 != 0 || offset > bytes || size > bytes - offset) {
      scope_.fail(line, fmt::format("{} bytes at offset {} are not whole words inside `{}`, which has {} bytes", size,
                                    offset, name, bytes));
    }
    return index;
  }

  std::size_t add_memory(Memory memory) {
    plan_.job.memories.push_back(std::make_shared<Memory>(std::move(memory)));
    return plan_.job.memories.size() - 1;
  }

  void add_write(const model::Write& write) {
    const std::size_t to = buffer_holding(write.buffer, write.offset, write.bytes.size(), write.line);
    plan_.job.steps.emplace_back(
        runtime::Transfer{add_memory(Memory(write.bytes)), to, 0, write.offset, write.bytes.size()});
  }

  void add_probe(const Probe& probe, bool nothing_changes_later) {
    std::vector<model::KnownValue> values;
    std::uint64_t size = 0;
    shader::for_each_scalar(probe.type, 0, 0, [&](const shader::Type& scalar, std::uint64_t offset) {
      values.push_back({probe.expected.at(values.size() % probe.expected.size())});
      size = std::max(size, offset + scalar.size);
    });
    model::View view{probe.name, buffer_holding(probe.buffer, probe.offset, size, probe.line), probe.offset,
                     probe.type};
    if (!nothing_changes_later) {
      const std::size_t copy = add_memory(Memory::output(size));
      plan_.job.steps.emplace_back(runtime::Transfer{view.memory, copy, view.offset, 0, size});
      view.memory = copy;
      view.offset = 0;
    }
    model::Reference reference = known_values(std::move(values));
    if (probe.nearest_passing) {
      reference.values = [view, nearest = probe.nearest_passing](const runtime::Job& finished) {
        return std::vector<model::KnownValue>{
            {nearest(data::read_scalars(view, finished.memories[view.memory]->read()).front())}};
      };
    }
    plan_.checks.push_back({std::move(view), std::move(reference), probe.tolerance});
  }

  const std::filesystem::path& file_;
  const shader::Limits& limits_;
  KeptMemories* kept_;
  const Script& script_;
  UniformSource uniforms_;
  data::Scope scope_;
  std::vector<BoundDispatch> dispatches_;
  Buffers buffers_;
  Plan plan_;
};

/// Plans each kind of case.
struct BodyPlanner {
  Plan operator()(const Script& script) const {
    return Planner(test, script, UniformSource::case_file, target, kept).plan();
  }

  Plan operator()(const model::BareKernel& bare) const {
    return plan_bare_kernel(bare, {test, target.limits}, target, [this](const Script& script) {
      return Planner(test, script, UniformSource::command_line, target).plan();
    });
  }

  Plan operator()(const model::PiglitTest& piglit) const {
    const auto is_dispatch = [](const model::CaseStep& step) { return std::holds_alternative<model::Dispatch>(step); };
    if (std::ranges::any_of(piglit.script.steps, is_dispatch)) {
      return Planner(test, piglit.script, UniformSource::gl_state, target).plan();
    }
    // The program is linked all the same: a launch of no groups does that, with whatever buffers it takes.
    Script script = piglit.script;
    script.steps.insert(script.steps.begin(), model::Dispatch{.kernel = piglit.kernel, .groups = {{std::int64_t{0}}}});
    script = with_draft(std::move(script), draft_of({{.kernel = piglit.kernel}}, 1, {test, target.limits}, target));
    return Planner(test, script, UniformSource::gl_state, target).plan();
  }

  Plan operator()(const model::FunctionCall& function) const { return plan_function(test, function, target); }

  Plan operator()(const model::Sweep& /*sweep*/) const {
    throw Unsupported("a sweep has no plan of dispatches; `glparity run` runs it");
  }

  const Case& test;
  const Target& target;
  KeptMemories* kept;
};

}  // namespace

std::shared_ptr<Memory> KeptMemories::get(const model::View& buffer, const shader::Limits& limits,
                                          const std::function<std::shared_ptr<Memory>()>& make) {
  for (const Entry& entry : entries_) {
    std::shared_ptr<Memory> memory = entry.memory.lock();
    if (memory && entry.buffer == buffer && entry.limits == limits) return memory;
  }
  std::shared_ptr<Memory> memory = make();
  entries_.push_back({buffer, limits, memory});
  return memory;
}

Plan plan_script(const Case& test, const Script& script, UniformSource uniforms, const Target& target) {
  return Planner(test, script, uniforms, target).plan();
}

Plan make_plan(const Case& test, const Target& target, KeptMemories* kept) {
  check_requirements(test.requirements, target);
  Plan plan = std::visit(BodyPlanner{test, target, kept}, test.body);
  for (model::Check& check : plan.checks) {
    check.file = test.file.string();
    if (check.snapshot) check.snapshot = test.snapshots;
  }
  return plan;
}

}  // namespace glparity::plan
