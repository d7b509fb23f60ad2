#include "glparity/backend.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/api/choice.hpp"
#include "harness/api/pinning.hpp"
#include "harness/api/state.hpp"
#include "harness/api/verdicts.hpp"
#include "harness/backends/registry.hpp"
#include "harness/data/types.hpp"
#include "harness/front/glsl/extensions.hpp"
#include "harness/plan/checks.hpp"
#include "harness/plan/planner.hpp"
#include "harness/read/load.hpp"
#include "harness/run/backend_lists.hpp"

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
};

namespace {

model::Check check_of(const Checks::Entry& entry, const model::View& view, std::size_t buffer_bytes) {
  model::Check check{view, model::NoReference{}, tolerance_of(entry.tolerance), entry.unordered};
  if (entry.unordered && view.type.kind != Type::Kind::array) {
    throw InputError(fmt::format("`{}` is no array, so it has no order", view.name));
  }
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
  check.expected = plan::known_values(std::move(values));
  return check;
}

/// A pipeline as its buffers are now, to be judged on any number of backends.
class PipelineTrial {
 public:
  PipelineTrial(const Pipeline& pipeline, const Checks& checks)
      : buffers_(pipeline),
        trial_(
            [this, &pipeline, &checks, memories = buffers_.snapshot()](const Target& target) {
              model::Plan plan = plan_pipeline(pipeline, buffers_, memories, target);
              for (const Checks::Entry& entry : checks.entries) {
                const std::size_t index = buffers_.index_of(entry.buffer);
                plan.checks.push_back(check_of(entry, plan.buffers[index], memories[index]->size()));
              }
              return plan;
            },
            {.allow = run::parse_allowances(checks.allowed, "allow"), .findings = checks.findings}) {}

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
  return PipelineTrial(pipeline, checks).run(*state_->executor);
}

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
  run::Trial trial([&](const Target& target) { return plan::make_plan(loaded, target); }, run::trial_options(loaded));
  run::Outcome outcome = trial.run(*state_->executor);
  outcome.result.case_name = test.name;
  return publish({std::move(outcome)});
}

Bounds Backend::allowed(const Pipeline& pipeline, const AnyBuffer& buffer) const {
  const PipelineBuffers buffers(pipeline);
  const Target& target = state_->executor->info().target;
  model::Plan plan = plan_pipeline(pipeline, buffers, buffers.snapshot(), target);
  auto analysis = std::make_shared<run::Analysis>(plan.job, target.limits, true);
  return bounds_of(std::move(plan), buffers.index_of(buffer), std::move(analysis));
}

std::vector<RunResult> verify_everywhere(const Pipeline& pipeline, const Checks& checks, const BackendChoice& choice) {
  std::vector<std::string> names = choice.on;
  if (std::ranges::any_of(pipeline.stages(), has_twin)) backends::add_twin_runners(names);
  PipelineTrial trial(pipeline, checks);
  return on_each_backend(choice, names, [&](Backend& backend) { return trial.run(*backend.state().executor); });
}

}  // namespace glparity::inline v1
