#include "harness/plan/properties.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "harness/base/files.hpp"
#include "harness/data/types.hpp"
#include "harness/front/glsl/compile.hpp"
#include "harness/front/glsl/tokens.hpp"
#include "harness/plan/bindings.hpp"
#include "harness/plan/predicate.hpp"

namespace glparity::plan {
namespace {

constexpr std::size_t max_shown_terms = 8;

/// It is always desktop GLSL, whichever backend gave the values.
std::shared_ptr<const shader::Module> compiled(const runtime::Expression& expression) {
  return glsl::compile(runtime::expression_kernel(expression, {}).source, {});
}

std::vector<model::Property::Formula> compile_terms(const Predicate& predicate) {
  std::vector<model::Property::Formula> formulas;
  runtime::Expression expression = predicate.expression;
  for (const Predicate::Term& term : predicate.terms) {
    if (formulas.size() == max_shown_terms) break;
    expression.text = term.glsl;
    formulas.push_back({term.written, compiled(expression)});
  }
  return formulas;
}

std::uint64_t index_count(const model::PropertySpec& spec, const Predicate& predicate, const data::Scope& scope) {
  if (spec.over) {
    const std::uint64_t count = scope.natural(*spec.over, "`over`", runtime::max_memory_bytes / 4);
    return predicate.uses_index ? count : std::min<std::uint64_t>(count, 1);
  }
  if (!predicate.uses_index) return 1;
  if (predicate.indexed_lengths.size() == 1) return *predicate.indexed_lengths.begin();
  scope.fail(spec.line, fmt::format("add `over`, the number of values of `i`{}",
                                    predicate.indexed_lengths.empty()
                                        ? ""
                                        : fmt::format("; the arrays have the lengths {}",
                                                      fmt::join(predicate.indexed_lengths, " and "))));
}

/// Of the array that ends a buffer, if one does.
std::uint64_t last_length(const shader::Type& type) {
  const shader::Type& last = type.kind == shader::Type::Kind::structure ? type.members.back().type : type;
  return last.kind == shader::Type::Kind::array ? last.count : 0;
}

/// The compiler's first complaint, without its place and in the user's names.
std::string first_error(const shader::CompileError& error) {
  std::string line(base::split_lines(error.what()).at(0));
  if (const std::size_t quote = line.find(" '"); quote != std::string::npos) line.erase(0, quote + 1);
  if (line.starts_with("''")) line.erase(0, line.find_first_not_of("' :"));
  for (std::size_t at = 0; (at = line.find(model::Property::prefix)) != std::string::npos;)
    line.erase(at, model::Property::prefix.size());
  return line;
}

std::string on_one_line(const std::string& text) {
  std::string line;
  for (const char c : glsl::strip_comments(text)) {
    const bool is_space = std::string_view(" \t\r\n").find(c) != std::string_view::npos;
    if (!is_space || !(line.empty() || line.ends_with(' '))) line += is_space ? ' ' : c;
  }
  return line.substr(0, line.find_last_not_of(' ') + 1);
}

}  // namespace

model::Property make_property(const model::PropertySpec& spec, const std::filesystem::path& file,
                              const model::Plan& plan, const data::Scope& scope) {
  Predicate predicate;
  model::Property property{.predicate = {on_one_line(spec.holds)}, .file = file.string(), .line = spec.line};
  try {
    predicate = translate_predicate({spec.holds, {}, with_parameters(spec.options, scope, spec.line), file, spec.line},
                                    plan.buffers, scope);
    if (const shader::Type type = runtime::expression_type(predicate.expression, {}); type.name != "bool") {
      scope.fail(spec.line,
                 fmt::format("`holds` must be true or false, but it is a {}; {}", type.name,
                             type.name.starts_with("bvec") ? "put it in all()" : "compare it with something"));
    }
    property.predicate.module = compiled(predicate.expression);
  } catch (const shader::CompileError& error) {
    std::vector<std::string> buffers;
    buffers.reserve(plan.buffers.size());
    for (const model::View& buffer : plan.buffers) buffers.push_back(buffer.type.name + " " + buffer.name);
    scope.fail(spec.line, fmt::format("`holds` does not compile: {}\nthe buffers are: {}", first_error(error),
                                      fmt::join(buffers, ", ")));
  }

  property.operands = predicate.operands;
  for (std::size_t i = 0; i < property.operands.size(); ++i) {
    model::Property::Operand& operand = property.operands[i];
    if (operand.initial && !plan.job.memories[operand.view.memory]->has_contents()) {
      scope.fail(spec.line, fmt::format("`initial_{0}` has no values, as `{0}` starts empty; give it contents",
                                        operand.view.name));
    }
    operand.block = data::with_length(property.predicate.module->resources[i].type, last_length(operand.view.type));
  }
  property.count = index_count(spec, predicate, scope);
  property.uses_index = predicate.uses_index;
  property.terms = [predicate = std::move(predicate)] { return compile_terms(predicate); };
  return property;
}

}  // namespace glparity::plan
