#include "glparity/sweep.hpp"

#include "harness/report/text.hpp"
#include "harness/sweep/axes.hpp"
#include "harness/sweep/sweep.hpp"

namespace glparity::inline v1 {
namespace {

float input_at(const std::string& bits) {
  return numeric::Number{numeric::Scalar::f32, sweeps::parse_point(bits).front()}.as<float>();
}

model::Result run_on_host(const model::Sweep& question, const std::function<float(float)>& function) {
  try {
    return sweeps::run_sweep(question, std::array{sweeps::Contestant{.host = function}}).front();
  } catch (const shader::CompileError& error) {
    throw InputError(error.what());
  }
}

}  // namespace

SweepResult sweep(const std::function<float(float)>& function, const std::string& against,
                  const SweepOptions& options) {
  if (!function) throw InputError("the function to sweep is empty");
  const auto& [exact, ulp, abs, rel] = options.tolerance;
  model::Result result = run_on_host(
      {.call = against, .range = options.range, .tolerance = {exact, ulp, abs, rel}, .stride = options.stride},
      function);
  result.case_name = against;
  const model::SweepFigures figures = result.sweep.value_or(model::SweepFigures{});
  return {result.status == model::Status::pass,
          figures.inputs,
          figures.failed,
          figures.max_ulp,
          input_at(figures.max_ulp_at),
          figures.max_abs,
          input_at(figures.max_abs_at),
          figures.correctly_rounded.value_or(0),
          report::to_text(result)};
}

}  // namespace glparity::inline v1
