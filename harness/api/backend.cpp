#include "glparity/backend.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/api/choice.hpp"
#include "harness/api/pinning.hpp"
#include "harness/api/state.hpp"
#include "harness/api/verdicts.hpp"
#include "harness/backends/registry.hpp"
#include "harness/data/types.hpp"
#include "harness/front/glsl/compile.hpp"
#include "harness/front/glsl/extensions.hpp"
#include "harness/plan/checks.hpp"
#include "harness/plan/planner.hpp"
#include "harness/read/load.hpp"
#include "harness/run/backend_lists.hpp"
#include "harness/run/diff.hpp"

namespace glparity::inline v1 {

using api::bounds_of;
using api::on_each_backend;
using api::PipelineBuffers;
using api::plan_pipeline;
using api::publish;
using api::scalars_of;
using api::tolerance_of;
using api::type_of;
using api::with_pinning;
using runtime::Executor;
using shader::Target;
using shader::Type;

struct Backend::State {
  std::unique_ptr<Executor> executor;
  bool update_snapshots = false;
};

namespace {

model::Check check_of(const Checks::Entry& entry, const model::View& view, std::size_t buffer_bytes) {
  model::Check check{view, model::NoReference{}, tolerance_of(entry.tolerance), entry.unordered};
  if (entry.unordered && view.type.kind != Type::Kind::array) {
    throw InputError(fmt::format("`{}` is no array, so it has no order", view.name));
  }
  if (!entry.snapshots.empty()) check.snapshot = entry.snapshots;
  if (!entry.expected) return check;
  // Values of the buffer's own type have its padding; others, such as doubles, are one for each scalar.
  const Type& given = type_of(entry.expected->type);
  const bool is_alike =
      entry.expected->bytes.size() == buffer_bytes &&
      (given.kind == Type::Kind::array ? given.element() : given).name == entry.buffer.state()->element.name();
  const std::vector<numeric::Number> numbers =
      is_alike ? data::read_scalars(view, entry.expected->bytes) : scalars_of(*entry.expected);
  if (numbers.size() != data::scalar_count(view.type)) {
    throw InputError(fmt::format("`{}` has {} values, but {} are expected", view.name, data::scalar_count(view.type),
                                 numbers.size()));
  }
  std::vector<model::KnownValue> values(numbers.size());
  std::ranges::transform(numbers, values.begin(), [](numeric::Number number) { return model::KnownValue{number}; });
  model::Reference reference = plan::known_values(std::move(values));
  reference.ideal = entry.ideal;
  check.expected = std::move(reference);
  return check;
}

run::TrialOptions options_of(const Checks& checks, bool update_snapshots) {
  run::TrialOptions options{
      .snapshots = {update_snapshots, "run the test with --update-snapshots, or with GLPARITY_UPDATE_SNAPSHOTS=1"}};
  options.judge.policy.allow(checks.allowed, "allow").deny(checks.denied, "deny").looks = checks.findings;
  return options;
}

/// For a pipeline as its buffers are now. All arguments must outlive it.
run::Trial::PlanMaker planner_of(const Pipeline& pipeline, const PipelineBuffers& buffers, const Checks& checks) {
  return [&, memories = buffers.snapshot()](const Target& target) {
    model::Plan plan = plan_pipeline(pipeline, buffers, memories, target);
    for (const Checks::Entry& entry : checks.entries) {
      const std::size_t index = buffers.index_of(entry.buffer);
      plan.checks.push_back(check_of(entry, plan.buffers[index], memories[index]->size()));
    }
    return plan;
  };
}

/// A pipeline, to be judged on any number of backends.
class PipelineTrial {
 public:
  PipelineTrial(const Pipeline& pipeline, const Checks& checks, bool update_snapshots)
      : buffers_(pipeline), trial_(planner_of(pipeline, buffers_, checks), options_of(checks, update_snapshots)) {}

  RunResult run(Executor& backend) {
    run::Outcome outcome = trial_.run(backend);
    outcome.result.case_name = "pipeline";
    return publish({std::move(outcome), buffers_});
  }

 private:
  PipelineBuffers buffers_;
  run::Trial trial_;
};

bool has_twin(const Pipeline::Stage& stage) { return stage.kernel.state()->twin != nullptr; }

bool is_for_vulkan(const Pipeline::Stage& stage) { return glsl::is_for_vulkan(*stage.kernel.state()->source); }

}  // namespace

std::vector<FileCase> FileCase::find(const std::filesystem::path& path) {
  std::vector<FileCase> cases;
  for (const read::CaseRef& ref : read::find_cases(std::span(&path, 1)))
    cases.push_back({ref.name, ref.file, ref.variant});
  if (cases.empty()) throw InputError(path.string(), 0, "there is no *.toml or *.shader_test file here");
  return cases;
}

std::vector<std::string> Backend::names() { return backends::default_names(); }

Backend::Backend(std::string_view name, std::string_view device) : state_(std::make_shared<State>()) {
  if (run::parse_backends(name, "Backend") != std::vector{std::string(name)}) {
    throw InputError(fmt::format("`{}` is not the name of one backend", name));
  }
  std::unique_ptr<Executor> opened = backends::open(name, device);
  const bool has_driver = backends::abilities_of(name).api != nullptr;
  state_->executor = has_driver ? with_pinning(std::move(opened)) : std::move(opened);
}

const std::string& Backend::name() const { return state_->executor->info().name; }
const std::string& Backend::device() const { return state_->executor->info().device; }
const std::string& Backend::driver() const { return state_->executor->info().driver; }
bool Backend::is_hardware() const { return state_->executor->info().hardware; }

bool Backend::has_extension(std::string_view name) const {
  return glsl::has_extension(state_->executor->info().target, name);
}

Backend::Limits Backend::limits() const {
  const auto& own = state_->executor->info().target.limits;
  return {own.group_count,         own.group_size,          own.group_invocations, own.shared_bytes,
          own.storage_block_bytes, own.uniform_block_bytes, own.subgroup_size};
}

void Backend::run(const Pipeline& pipeline) {
  const PipelineBuffers buffers(pipeline);
  state_->executor->run(plan_pipeline(pipeline, buffers, buffers.memories(), state_->executor->info().target).job);
}

RunResult Backend::verify(const Pipeline& pipeline, const Checks& checks) {
  return PipelineTrial(pipeline, checks, state_->update_snapshots).run(*state_->executor);
}

RunResult Backend::diff(const Pipeline& old, const Pipeline& next, const Checks& checks) {
  const PipelineBuffers old_buffers(old);
  const PipelineBuffers new_buffers(next);
  const Checks none;
  run::Diff diff(planner_of(old, old_buffers, checks), planner_of(next, new_buffers, none),
                 options_of(checks, false).judge);
  model::Result result = diff.run(*state_->executor);
  result.case_name = "diff";
  return publish({.outcome = {.result = std::move(result)}});
}

void Backend::update_snapshots(bool update) { state_->update_snapshots = update; }

RunResult Backend::verify(const FileCase& test) {
  model::Case loaded;
  try {
    loaded = read::load_case({test.name, test.file, test.variant});
  } catch (const Unsupported& reason) {
    return publish(name(), model::Status::skip, reason.what());
  }
  if (!loaded.on.empty() && std::ranges::count(loaded.on, name()) == 0) {
    return publish(name(), model::Status::skip, "the case is meant for other backends");
  }
  run::Trial trial([&](const Target& target) { return plan::make_plan(loaded, target); },
                   run::trial_options(loaded, options_of({}, state_->update_snapshots)));
  run::Outcome outcome = trial.run(*state_->executor);
  outcome.result.case_name = test.name;
  return publish({std::move(outcome)});
}

Bounds Backend::allowed(const Pipeline& pipeline, const AnyBuffer& buffer) const {
  const PipelineBuffers buffers(pipeline);
  const Target& target = state_->executor->info().target;
  model::Plan plan = plan_pipeline(pipeline, buffers, buffers.snapshot(), target);
  auto analysis = std::make_shared<judge::Analysis>(plan.job, target.limits);
  return bounds_of(std::move(plan), buffers.index_of(buffer), std::move(analysis));
}

std::vector<RunResult> verify_everywhere(const Pipeline& pipeline, const Checks& checks, const BackendChoice& choice) {
  std::vector<std::string> names = choice.on;
  if (names == Backend::names() && std::ranges::any_of(pipeline.stages(), is_for_vulkan))
    backends::add_vulkan_runners(names);
  if (std::ranges::any_of(pipeline.stages(), has_twin)) backends::add_twin_runners(names);
  PipelineTrial trial(pipeline, checks, choice.update_snapshots);
  return on_each_backend(choice, names, [&](Backend& backend) { return trial.run(*backend.state().executor); });
}

}  // namespace glparity::inline v1
