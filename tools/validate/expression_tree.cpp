#include "tools/validate/expression_tree.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "harness/front/glsl/compile.hpp"
#include "harness/runtime/kernel_text.hpp"

namespace glparity::validate {

using runtime::KernelText;
using runtime::Memory;

namespace {

/// Turns trees into statements. What an operand needs comes just before the line that uses it, so inside its branch.
class Writer {
 public:
  explicit Writer(const TreeKernel& kernel) {
    if (kernel.precision != numeric::Precision::high) statements = "precision mediump float;\nprecision mediump int;\n";
    for (std::size_t i = 0; i < kernel.results.size(); ++i) {
      const std::string value = write(kernel.results[i]);
      statements += fmt::format("results[i].r{} = {};\n", i, value);
    }
  }

  /// "highp vec2 a0".
  [[nodiscard]] std::string declaration(std::size_t input) const {
    return fmt::format("{} a{}", runtime::with_precision(inputs[input]->shape.name(), inputs[input]->input->precision),
                       input);
  }

  std::vector<const Tree*> inputs;
  std::string statements;

 private:
  std::string write(const Tree& tree) {
    if (tree.input) {
      const auto index = std::ranges::find(inputs, tree.input, &Tree::input) - inputs.begin();
      if (index == std::ssize(inputs)) inputs.push_back(&tree);
      return fmt::format("a{}", index);
    }
    const int number = tree.text.find('\n') == std::string::npos ? 0 : names_++;
    std::string line;
    for (auto c = tree.text.begin(); c != tree.text.end(); ++c) {
      if (*c == '\n') {
        statements += std::exchange(line, "") + '\n';
      } else if (*c != '$') {
        line += *c;
      } else if (*++c <= '9') {
        line += write(tree.operands[*c - '0']);
      } else {
        line += *c == 'i' ? "i" : fmt::format("{}{}", *c, number);
      }
    }
    return line;
  }

  int names_ = 0;
};

glsl::KernelSource source_of(const TreeKernel& kernel, const Writer& writer) {
  KernelText text("random.comp");
  text.prologue(fmt::format("uint i = {};", KernelText::index));
  std::string members;
  for (std::size_t i = 0; i < kernel.results.size(); ++i) {
    members += fmt::format("{} r{}; ", kernel.results[i].shape.name(), i);
  }
  text.declare("Results", "struct Results { " + members + "};");
  members.clear();
  for (std::size_t i = 0; i < writer.inputs.size(); ++i) {
    members += fmt::format("{} a{}; ", writer.inputs[i]->shape.name(), i);
    text.prologue(fmt::format("{} = inputs[i].a{};", writer.declaration(i), i));
  }
  text.declare("Inputs", "struct Inputs { " + members + "float unused; };");
  text.buffer("results", "Results", KernelText::Access::write);
  text.buffer("inputs", "Inputs", KernelText::Access::read);
  text.buffer("terms", "float", KernelText::Access::read);
  return text.source(writer.statements, std::to_string(lanes), lanes);
}

/// One member of each element of the array that is the block's only member.
model::View member_view(const shader::Resource& block, std::size_t memory, std::size_t member) {
  shader::Type array = block.type.members.front().type;
  const shader::Member part = array.element().members[member];
  array.count = lanes;
  array.size = lanes * array.stride;
  array.members.front().type = part.type;
  return {.name = part.name, .memory = memory, .offset = part.offset, .type = array};
}

bool list_constant_parts(const Tree& tree, std::string& lines) {
  bool is_constant = !tree.input && tree.text.find("terms") == std::string::npos;
  for (const Tree& operand : tree.operands) is_constant = list_constant_parts(operand, lines) && is_constant;
  std::string text = tree.text;
  std::ranges::replace(text, '\n', ' ');
  if (is_constant) lines += "// constant: " + text + '\n';
  return is_constant;
}

}  // namespace

std::string Shape::name() const {
  return (columns == 1 ? shader::vector_type(scalar, rows)
                       : shader::matrix_type(scalar, columns, rows, shader::Layout::std430))
      .name;
}

int Tree::depth() const {
  int deepest = -1;
  for (const Tree& operand : operands) deepest = std::max(deepest, operand.depth());
  return deepest + 1;
}

bool Tree::has_statements() const {
  return text.find('\n') != std::string::npos || std::ranges::any_of(operands, &Tree::has_statements);
}

std::string literal(const Shape& shape, std::span<const numeric::Number> values) {
  std::string text;
  for (const numeric::Number& value : values) text += (text.empty() ? "" : ", ") + runtime::glsl_literal(value);
  return shape.components() == 1 ? text : fmt::format("{}({})", shape.name(), text);
}

std::string listing(const TreeKernel& kernel, std::uint32_t lane) {
  const Writer writer(kernel);
  std::string text;
  for (std::size_t i = 0; i < writer.inputs.size(); ++i) {
    const Tree& leaf = *writer.inputs[i];
    const std::size_t size = leaf.shape.components();
    text += fmt::format("{} = /* from a buffer */ {};\n", writer.declaration(i),
                        literal(leaf.shape, std::span(leaf.input->values).subspan(lane * size, size)));
  }
  return text + writer.statements;
}

std::string constant_parts(const TreeKernel& kernel) {
  std::string lines;
  for (const Tree& tree : kernel.results) list_constant_parts(tree, lines);
  return lines;
}

model::Plan plan_of(const TreeKernel& kernel, const shader::Target& target) {
  const Writer writer(kernel);
  const std::shared_ptr<const shader::Module> module = glsl::compile(source_of(kernel, writer), target);
  const auto bytes_of = [&](std::size_t block) { return lanes * module->resources[block].type.members[0].type.stride; };

  std::vector<std::byte> inputs(bytes_of(1));
  for (std::size_t i = 0; i < writer.inputs.size(); ++i) {
    const model::View view = member_view(module->resources[1], 1, i);
    auto value = writer.inputs[i]->input->values.begin();
    shader::for_each_scalar(view.type, view.offset, 0,
                            [&](const shader::Type&, std::uint64_t at) { (value++)->store(&inputs[at]); });
  }
  std::vector<std::byte> terms(4 * kernel.terms.size());
  for (std::size_t i = 0; i < kernel.terms.size(); ++i) kernel.terms[i].store(&terms[4 * i]);

  model::Plan plan;
  plan.job.memories = {std::make_shared<Memory>(Memory::output(bytes_of(0))),
                       std::make_shared<Memory>(std::move(inputs)), std::make_shared<Memory>(std::move(terms))};
  plan.job.steps.emplace_back(
      runtime::Launch{.module = module, .bindings = {{.memory = 0}, {.memory = 1}, {.memory = 2}}});
  for (std::size_t i = 0; i < kernel.results.size(); ++i)
    plan.buffers.push_back(member_view(module->resources[0], 0, i));
  return plan;
}

}  // namespace glparity::validate
