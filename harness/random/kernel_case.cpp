#include "harness/random/kernel_case.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "harness/backends/cpu/cpu_backend.hpp"
#include "harness/base/files.hpp"
#include "harness/judge/view_scalars.hpp"
#include "harness/plan/planner.hpp"
#include "harness/read/toml/case_file.hpp"
#include "harness/read/toml/toml_document.hpp"
#include "harness/runtime/kernel_text.hpp"

namespace glparity::random {

using numeric::Number;
using numeric::Scalar;
using runtime::KernelText;

namespace {

/// Turns trees into statements. What an operand needs comes just before the line that uses it, so inside its branch.
class Writer {
 public:
  explicit Writer(const TreeKernel& kernel) {
    for (const Tree& declaration : kernel.declarations) write(declaration);
    declarations = std::exchange(statements, "");
    if (kernel.precision != numeric::Precision::high) statements = "precision mediump float;\nprecision mediump int;\n";
    for (std::size_t i = 0; i < kernel.results.size(); ++i) {
      const std::string value = write(kernel.results[i]);
      statements += kernel.results[i].image == nullptr ? fmt::format("results[i].r{} = {};\n", i, value)
                                                       : fmt::format("imageStore(picture, ivec2(i, 0), {});\n", value);
    }
  }

  /// "highp vec2 a0".
  [[nodiscard]] std::string declaration(std::size_t input) const {
    return fmt::format("{} a{}", runtime::with_precision(inputs[input]->shape.name(), inputs[input]->input->precision),
                       input);
  }

  [[nodiscard]] bool mentions(std::string_view name) const {
    return declarations.find(name) != std::string::npos || statements.find(name) != std::string::npos;
  }

  std::vector<const Tree*> inputs;
  std::string declarations;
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
      } else if (*c == '@') {
        line += tree.shape.name();
      } else if (*c != '$') {
        line += *c;
      } else if (*++c <= '9') {
        line += write(tree.operands[*c - '0']);
      } else {
        line += *c == 'i' ? "i" : *c == 'z' ? "inputs[0].zero" : fmt::format("{}{}", *c, number);
      }
    }
    return line;
  }

  int names_ = 0;
};

std::string indented(std::string_view source) {
  std::string text;
  std::size_t depth = 0;
  for (const std::string_view line : base::split_lines(source)) {
    if (line.empty()) continue;
    if (line.starts_with('}')) --depth;
    text.append(2 * depth, ' ').append(line) += '\n';
    if (line.ends_with('{')) ++depth;
  }
  return text;
}

std::string source_of(const TreeKernel& kernel, const Writer& writer) {
  using enum KernelText::Access;
  KernelText text("random");
  if (kernel.is_fragment) {
    text.include({.stage = shader::Stage::fragment});
    text.declare("v", "in vec4 v;");
  }
  text.prologue(fmt::format("uint i = {};", KernelText::index));
  std::string members;
  for (std::size_t i = 0; i < kernel.results.size(); ++i) {
    const Tree& result = kernel.results[i];
    const std::string type = result.shape.name();
    if (result.image == nullptr) {
      members += fmt::format("{} r{}; ", type, i);
    } else {
      text.image("picture", type.substr(0, type.find("vec")) + "image2D", result.image->name, write);
    }
  }
  if (!members.empty()) {
    text.declare("Results", "struct Results { " + members + "};");
    text.buffer("results", "Results", write);
  }
  members.clear();
  for (std::size_t i = 0; i < writer.inputs.size(); ++i) {
    members += fmt::format("{} a{}; ", writer.inputs[i]->shape.name(), i);
    text.prologue(fmt::format("{} = inputs[i].a{};", writer.declaration(i), i));
  }
  text.declare("Inputs", "struct Inputs { " + members + "uint zero; };");
  text.buffer("inputs", "Inputs", read);
  if (writer.mentions("terms[")) text.buffer("terms", "float", read);
  if (writer.mentions("totals[")) text.buffer("totals", "int");
  if (writer.mentions("cells"))
    text.declare("cells", "layout(r32i, binding = 0) coherent uniform highp iimage2D cells;");
  text.declare("program", writer.declarations);
  return indented(text.source(writer.statements, std::to_string(lanes), lanes).units.front().text);
}

/// Floats have enough digits that reading them through a double gives the same bits.
std::string spell(const Number& value) {
  if (value.type == Scalar::boolean) return value.bits != 0 ? "true" : "false";
  if (!numeric::is_float(value.type)) return value.decimal();
  const std::string text = value.type == Scalar::f32 ? fmt::format("{:.9g}", value.to_double()) : value.decimal();
  return text.find_first_of(".en") == std::string::npos ? text + ".0" : text;
}

/// The contents of a buffer. TOML has no integers from 2^63 on.
std::string contents(std::span<const Number> values) {
  const bool as_bits = values.front().type == Scalar::u64;
  std::string text = as_bits ? "bits = [" : "values = [";
  for (std::size_t i = 0; i < values.size(); ++i) {
    text += i == 0 ? "" : i % 8 == 0 ? ",\n  " : ", ";
    text += as_bits ? fmt::format("{:#x}, {:#x}", values[i].bits & 0xffffffff, values[i].bits >> 32) : spell(values[i]);
  }
  return text + "]\n";
}

/// Only those of one lane if all lanes have the same, as a case repeats them.
std::span<const Number> distinct_values(const Tree& leaf) {
  const std::span<const Number> all = leaf.input->values;
  const std::size_t size = leaf.shape.components();
  return std::ranges::equal(all.subspan(size), all.first(all.size() - size)) ? all.first(size) : all;
}

std::string draw_head(const TreeKernel& kernel) {
  std::string corners;
  for (std::size_t i = 0; i < 16; ++i) corners += (i == 0 ? "" : i % 4 == 0 ? "], [" : ", ") + spell(kernel.terms[i]);
  return fmt::format("[[draw]]\nsize = [{}, 2]\nvarying.v.corners = [[{}]]\n", lanes / 2, corners);
}

}  // namespace

std::string case_text(const TreeKernel& kernel) {
  const Writer writer(kernel);
  std::string text = fmt::format("[buffer.inputs]\ncount = {}\nfill = 0\n", lanes);
  for (std::size_t i = 0; i < writer.inputs.size(); ++i)
    text += fmt::format("[buffer.inputs.a{}]\ncount = {}\n{}", i, lanes, contents(distinct_values(*writer.inputs[i])));
  if (writer.mentions("terms[")) text += "[buffer.terms]\n" + contents(kernel.terms);
  if (writer.mentions("totals[")) text += fmt::format("[buffer.totals]\ncount = {}\nfill = 0\n", 2 * lanes);
  if (writer.mentions("results[")) text += fmt::format("[buffer.results]\ncount = {}\n", lanes);
  if (writer.mentions("picture")) text += fmt::format("[image.picture]\nsize = [{}, 1]\n", lanes);
  if (writer.mentions("cells")) text += fmt::format("[image.cells]\nsize = [{}, 2]\nfill = 0\n", lanes);
  return fmt::format("{}\n{}source = '''\n{}'''\n", text,
                     kernel.is_fragment ? draw_head(kernel) : "[[dispatch]]\ngroups = 1\n", source_of(kernel, writer));
}

model::Plan plan_of(const std::string& text, const shader::Target& target) {
  const std::filesystem::path file = "random.toml";
  return plan::make_plan(toml::read_case(toml::parse_toml(text, file), file, {}), target);
}

model::View result_view(const TreeKernel& kernel, const model::Plan& plan, std::size_t result) {
  const bool is_image = kernel.results[result].image != nullptr;
  model::View view = *std::ranges::find(plan.buffers, is_image ? "picture" : "results", &model::View::name);
  if (is_image) return view;
  const shader::Member member =
      *std::ranges::find(view.type.element().members, fmt::format("r{}", result), &shader::Member::name);
  view.offset += member.offset;
  view.type.members.front().type = member.type;
  return view;
}

std::vector<Number> values_of(const Tree& part, const TreeKernel& kernel, const shader::Target& target) {
  const TreeKernel alone{kernel.precision, {part}, kernel.terms, kernel.is_fragment};
  std::vector<Number> values;
  try {
    const model::Plan plan = plan_of(case_text(alone), target);
    cpu::make_cpu_backend({.threads = 1})->run(plan.job);
    const model::View view = result_view(alone, plan, 0);
    const std::span<const std::byte> bytes = plan.job.memories[view.memory]->read();
    judge::ViewScalars(view).for_each([&](const judge::ViewSite& site) { values.push_back(judge::load(bytes, site)); });
  } catch (const shader::CompileError&) {
    return {};  // it names a variable of a program
  }
  return values;
}

std::string listing(const TreeKernel& kernel, std::uint32_t lane) {
  const Writer writer(kernel);
  std::string text = writer.declarations;
  for (std::size_t i = 0; i < writer.inputs.size(); ++i) {
    const Tree& leaf = *writer.inputs[i];
    const std::size_t size = leaf.shape.components();
    text += fmt::format("{} = /* from a buffer */ {};\n", writer.declaration(i),
                        constant(leaf.shape, std::span(leaf.input->values).subspan(lane * size, size)).text);
  }
  return indented(text + writer.statements);
}

}  // namespace glparity::random
