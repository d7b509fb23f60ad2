#include "harness/runtime/expression_kernel.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/base/errors.hpp"
#include "harness/front/glsl/compile.hpp"

namespace glparity::runtime {
namespace {

std::string buffer_of(const Expression::Input& input) { return "glparity_input_" + input.name; }

KernelText with_inputs(const Expression& expression) {
  KernelText text = text_around(expression);
  for (const Expression::Input& input : expression.inputs) {
    text.buffer(buffer_of(input), input.type.name, KernelText::Access::read);
    // A variable, so that it can be the `out` argument of `frexp` and its like.
    text.prologue(fmt::format("{} {} = {}[{}];", with_precision(input.type.name, input.type.precision), input.name,
                              buffer_of(input), KernelText::index));
  }
  return text;
}

/// `start(EXPRESSION);`. Messages quote the line of the expression, so that one holds nothing else.
glsl::KernelSource with_statement(KernelText text, const Expression& expression, const std::string& start,
                                  std::string_view count) {
  text.prologue(start + "(");
  text.epilogue(");");
  return text.source(expression.text, count);
}

}  // namespace

KernelText text_around(const Expression& expression) {
  KernelText text(expression.file, expression.line);
  text.include(expression.library);
  if (!expression.declarations.empty()) text.declare_generated("glparity_declarations", expression.declarations);
  return text;
}

shader::Type expression_type(const Expression& expression, const shader::Target& target) {
  const glsl::KernelSource probe = with_statement(with_inputs(expression), expression, "", "1");
  const std::optional<shader::Type> type = glsl::last_statement_type(probe, target);
  if (!type) {
    throw InputError(expression.file.string(), expression.line,
                     fmt::format("`{}` has no value; give an expression that returns one", expression.text));
  }
  return *type;
}

std::vector<std::size_t> ExpressionKernel::array_resources(const shader::Module& module) const {
  std::vector<std::size_t> arrays;
  for (std::size_t i = 0; i < module.resources.size(); ++i) {
    if (module.resources[i].kind != shader::Resource::Kind::storage_block) continue;
    const std::string& member = module.resources[i].type.members.front().name;
    if (member == result_buffer || std::ranges::count(input_buffers, member) != 0) arrays.push_back(i);
  }
  return arrays;
}

ExpressionKernel expression_kernel(const Expression& expression, const shader::Target& target) {
  ExpressionKernel kernel{.result = expression_type(expression, target), .result_buffer = "glparity_result"};
  for (const Expression::Input& input : expression.inputs) {
    kernel.input_buffers.push_back(buffer_of(input));
  }
  KernelText text = with_inputs(expression);
  text.buffer(kernel.result_buffer, kernel.result.name);
  kernel.source =
      with_statement(std::move(text), expression, fmt::format("{}[{}] = ", kernel.result_buffer, KernelText::index),
                     kernel.result_buffer + ".length()");
  return kernel;
}

}  // namespace glparity::runtime
