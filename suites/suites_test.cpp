#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "harness/backends/cpu/cpu_backend.hpp"
#include "harness/data/types.hpp"
#include "harness/data/values.hpp"
#include "harness/numeric/float_format.hpp"
#include "harness/plan/planner.hpp"
#include "harness/read/load.hpp"
#include "harness/run/trial.hpp"
#include "references/builtins.hpp"

namespace glparity::suites {

using model::Case;
using model::Status;
using numeric::Number;
using numeric::Precision;
using numeric::Scalar;
using read::CaseRef;
using references::Builtin;
using shader::Type;

namespace {

std::vector<CaseRef> bundled_cases() {
  return read::find_cases(std::vector<std::filesystem::path>{GLPARITY_SOURCE_DIR "/suites"});
}

/// The builtin or operator that a function case applies directly to its inputs, and the type that picks the overload.
struct Use {
  std::string builtin;
  Type type;
};

std::optional<Use> use_of(const model::FunctionCall& function) {
  const auto type_of = [&function](std::string_view text) -> std::optional<Type> {
    const auto input =
        std::ranges::find(function.inputs, text.substr(0, data::word_length(text)), &model::FunctionInput::name);
    return input == function.inputs.end() ? std::nullopt : data::parse_type(input->type);
  };
  std::string_view call = function.call;
  if (call.starts_with('(')) call.remove_prefix(1);  // `(frexp(x, e), e)` gives the second result
  const std::size_t word = data::word_length(call);
  Use use;
  std::optional<Type> first;
  std::optional<Type> last = type_of(call.substr(call.rfind(' ') + 1));
  if (word == 0) {
    use.builtin = call[0] == '-' ? "unary -" : call.substr(0, 1);
    first = last = type_of(call.substr(1));
  } else if (call.substr(word).starts_with('(')) {
    use.builtin = call.substr(0, word);
    first = type_of(call.substr(word + 1));
  } else if (std::ranges::count(call, ' ') == 2 && last) {
    use.builtin = call.substr(word + 1, call.rfind(' ') - word - 1);
    first = type_of(call);
  }
  if (!first) return std::nullopt;
  use.type = *first;
  if (use.builtin == "outerProduct")
    use.type =
        shader::matrix_type(first->scalar, last->count, first->count, shader::Layout::std430, false, first->precision);
  if (use.builtin == "*" && first->kind == Type::Kind::matrix && last->kind != Type::Kind::scalar)
    use.builtin = "matrix *";
  return use;
}

std::string overload(std::string_view builtin, const Type& type, bool with_shape) {
  constexpr std::array<std::string_view, 4> precisions{"lowp", "mediump", "half", "highp"};
  return fmt::format("{} of {} {}", builtin, precisions.at(static_cast<std::size_t>(type.precision)),
                     with_shape ? type.name : numeric::glsl_name(type.scalar));
}

std::vector<Type> shapes_of(const Builtin& builtin, Scalar scalar, Precision precision) {
  using enum Builtin::Shapes;
  const Builtin::Shapes shapes = builtin.shapes;
  if (shapes == fixed) return {shader::scalar_type(scalar, precision)};
  std::vector<Type> types;
  for (std::uint64_t count = shapes == vector ? 2 : 1; count <= 4 && shapes != matrix && shapes != square_matrix;
       ++count) {
    types.push_back(shader::vector_type(scalar, count, precision));
  }
  const bool has_matrices = numeric::is_float(scalar) && (shapes == any || shapes == matrix || shapes == square_matrix);
  for (std::uint64_t columns = 2; columns <= 4 && has_matrices; ++columns) {
    for (std::uint64_t rows = 2; rows <= 4; ++rows) {
      if (shapes != square_matrix || rows == columns)
        types.push_back(shader::matrix_type(scalar, columns, rows, shader::Layout::std430, false, precision));
    }
  }
  return types;
}

std::vector<std::string> overloads_of(const Builtin& builtin) {
  std::vector<std::string> names;
  for (const char letter : builtin.types) {
    const auto scalar = static_cast<Scalar>(std::string_view("biulLfd").find(letter));
    // Only ES has lower precisions, and some of its prototypes overrule the argument's.
    const bool only_highp = scalar == Scalar::boolean || numeric::size_of(scalar) == 8 ||
                            builtin.name.ends_with("2x32") || builtin.prototype.operation;
    for (const Precision precision : {Precision::high, Precision::medium, Precision::low}) {
      // The complement of an unsigned integer depends on its width, which only highp fixes.
      if ((only_highp || (builtin.name == "~" && scalar == Scalar::u32)) && precision != Precision::high) continue;
      for (const Type& type : shapes_of(builtin, scalar, precision)) {
        names.push_back(overload(builtin.name, type, builtin.shapes != Builtin::Shapes::fixed));
      }
    }
  }
  return names;
}

std::optional<Use> use_of(const Case& test) {
  const auto* const function = std::get_if<model::FunctionCall>(&test.body);
  return function != nullptr ? use_of(*function) : std::nullopt;
}

TEST(Suites, HaveACaseForEveryBuiltinShapeAndPrecision) {
  std::set<std::string> covered;
  for (const CaseRef& ref : bundled_cases()) {
    const Case test = read::load_case(ref);
    if (const std::optional<Use> use = use_of(test)) {
      covered.insert(
          {overload(use->builtin, use->type, true), overload(use->builtin, use->type, false) + " in any shape"});
    }
  }
  std::size_t overloads = 0;
  for (const Builtin& builtin : references::builtins()) {
    for (const std::string& name : overloads_of(builtin)) {
      EXPECT_TRUE(covered.contains(builtin.shapes == Builtin::Shapes::fixed ? name + " in any shape" : name))
          << "no case for " << name;
      ++overloads;
    }
  }
  fmt::print("{} builtins and operators, {} overloads\n", references::builtins().size(), overloads);
}

/// How far to move a float result of a builtin, in ULP: a small multiple of what its rule allows for ordinary inputs.
double beyond_the_rule(const std::string& builtin) {
  static const std::map<std::string, double, std::less<>> ulps{{"sin", 0x1p15},
                                                               {"cos", 0x1p15},
                                                               {"tan", 0x1p16},
                                                               {"asin", 0x1p15},
                                                               {"acos", 0x1p13},
                                                               {"atan", 0x1p13},
                                                               {"sinh", 64},
                                                               {"cosh", 64},
                                                               {"tanh", 64},
                                                               {"asinh", 64},
                                                               {"acosh", 64},
                                                               {"atanh", 64},
                                                               {"exp", 8},
                                                               {"exp2", 8},
                                                               {"log", 8},
                                                               {"log2", 8},
                                                               {"pow", 32},
                                                               {"sqrt", 16},
                                                               {"inversesqrt", 8},
                                                               {"/", 8},
                                                               {"radians", 16},
                                                               {"degrees", 16},
                                                               {"length", 32},
                                                               {"distance", 32},
                                                               {"normalize", 32},
                                                               {"inverse", 32},
                                                               {"mix", 8},
                                                               {"dot", 8},
                                                               {"cross", 8},
                                                               {"reflect", 8},
                                                               {"matrix *", 8},
                                                               {"determinant", 8},
                                                               {"fma", 8},
                                                               {"ldexp", 8},
                                                               {"unpackUnorm2x16", 8},
                                                               {"unpackSnorm2x16", 8},
                                                               {"unpackUnorm4x8", 0x1p17},
                                                               {"unpackSnorm4x8", 0x1p17},
                                                               {"unpackHalf2x16", 0x1p15}};
  const auto found = ulps.find(builtin);
  return found == ulps.end() ? 4 : found->second;
}

/// The backend `cpu`, but with one builtin a little wrong for one input in sixteen.
class PerturbingBackend : public runtime::Executor {
 public:
  PerturbingBackend(const Case& test, std::string builtin) : builtin_(std::move(builtin)) {
    info_.name = "perturbed";
    result_ = plan::make_plan(test, info_.target).checks.front().view;
  }

  [[nodiscard]] const runtime::BackendInfo& info() const override { return info_; }
  std::optional<std::string> compile_log(const shader::PreparedSource& source) override {
    return cpu_->compile_log(source);
  }

  void run(const runtime::Job& job) override {
    cpu_->run(job);
    const std::span<std::byte> bytes = job.memories[result_.memory]->write();
    for (std::uint64_t element = 1; element < result_.type.count; element += 16) {
      std::byte* const first_scalar = &bytes[element * result_.type.stride];
      perturbed(Number::load(result_.type.scalar, first_scalar)).store(first_scalar);
    }
  }

 private:
  [[nodiscard]] Number perturbed(Number number) const {
    // A packed field may round either way.
    if (!numeric::is_float(number.type)) return {number.type, number.bits ^ (builtin_.starts_with("pack") ? 4U : 1U)};
    const double value = number.to_double();
    if (!std::isfinite(value)) return number;
    return Number::from_double(number.type, value + (beyond_the_rule(builtin_) * format_of(number.type).ulp(value)));
  }

  std::unique_ptr<runtime::Executor> cpu_ = cpu::make_cpu_backend();
  runtime::BackendInfo info_ = cpu_->info();
  std::string builtin_;
  model::View result_;
};

TEST(Suites, CatchEveryBuiltinThatIsALittleWrong) {
  std::set<std::string> caught;
  for (const CaseRef& ref : bundled_cases()) {
    if (std::ranges::count(ref.labels, "quick") == 0) continue;
    const Case test = read::load_case(ref, {.invocations = 2048});
    const std::optional<Use> use = use_of(test);
    if (!use || caught.contains(use->builtin) || use->type.precision != Precision::high) continue;
    const auto known = [&use](const Builtin& builtin) { return builtin.name == use->builtin; };
    if (std::ranges::none_of(references::builtins(), known)) continue;

    run::TrialOptions options = run::trial_options(test);
    options.judge.policy.looks = false;
    run::Trial trial([&test](const shader::Target& target) { return plan::make_plan(test, target); }, options);
    EXPECT_EQ(trial.run(*cpu::make_cpu_backend()).result.status, Status::pass) << ref.name;
    PerturbingBackend backend(test, use->builtin);
    const model::Result result = trial.run(backend).result;
    EXPECT_EQ(result.status, Status::fail) << ref.name;
    if (result.status == Status::fail) caught.insert(use->builtin);
  }
  for (const Builtin& builtin : references::builtins())
    EXPECT_TRUE(caught.contains(std::string(builtin.name))) << builtin.name;
}

}  // namespace
}  // namespace glparity::suites
