// Between the harness's results and the public ones.
#pragma once

#include <memory>
#include <optional>

#include "glparity/backend.hpp"
#include "harness/api/pipeline_plan.hpp"
#include "harness/run/trial.hpp"

namespace glparity::inline v1 {

struct RunResult::State {
  run::Outcome outcome;
  std::optional<api::PipelineBuffers> buffers;  ///< unset for a case file
};

}  // namespace glparity::inline v1

namespace glparity::api {

model::Tolerance tolerance_of(const Within& within);

RunResult publish(RunResult::State state);

/// A result that no trial stands behind, such as that of a backend that did not open.
RunResult publish(const std::string& backend, model::Status status, const std::string& message);

Bounds bounds_of(model::Plan plan, std::size_t memory, std::shared_ptr<judge::Analysis> analysis);

}  // namespace glparity::api
