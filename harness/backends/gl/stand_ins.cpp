#include "harness/backends/gl/stand_ins.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "harness/base/errors.hpp"
#include "harness/base/files.hpp"
#include "harness/front/glsl/tokens.hpp"
#include "harness/runtime/resources.hpp"

namespace glparity::gl {

using shader::Resource;
using shader::Type;

namespace {

/// The `#version`, and those extensions that may be about how inputs are declared.
std::string heading_of(const std::string& unit) {
  std::string text = unit.substr(0, unit.find('\n') + 1);
  for (const std::string_view line : base::split_lines(unit)) {
    const std::vector<glsl::Token> words = glsl::directive_of(line);
    if (words.size() > 1 && words[0] == "extension" && words[1] != "all")
      text += fmt::format("#ifdef {0}\n#extension {0} : enable\n#endif\n", words[1].text);
  }
  return text;
}

class VertexWriter {
 public:
  explicit VertexWriter(const shader::Module& fragment)
      : fragment_(fragment), is_old_(fragment.source.language.version < 130) {}

  std::string text() {
    for (const Resource& input : fragment_.resources) {
      if (!input.port || input.port->role != shader::Port::Role::varying) continue;
      if (input.port->block.empty() && !input.read) continue;
      declare(input, *input.port);
      if (input.read) assign(input, *input.port);
    }
    for (const auto& [name, block] : blocks_) declarations_ += fmt::format("{} }} glparity_{};\n", block, name);
    if (floats_ > 0) declarations_ += fmt::format("uniform vec4 {}[{}];\n", float_corners, floats_);
    if (integers_ > 0) declarations_ += fmt::format("uniform ivec4 {}[{}];\n", integer_corners, integers_);
    return fmt::format(
        "{1} vec4 {0};\n{2}void main() {{\n"
        "gl_Position = vec4(dot({0}, vec4(-1.0, 1.0, -1.0, 1.0)), dot({0}, vec4(-1.0, -1.0, 1.0, 1.0)), 0.0, 1.0);\n"
        "{3}}}\n",
        corner_attribute, is_old_ ? "attribute" : "in", declarations_, statements_);
  }

 private:
  void declare(const Resource& input, const shader::Port& port) {
    if (input.name.starts_with("gl_")) return;
    const Type* type = &runtime::payload_type(input).element();
    std::string name = input.name;
    for (; type->kind == Type::Kind::array; type = &type->element()) name += fmt::format("[{}]", type->count);
    if (type->kind == Type::Kind::structure || numeric::size_of(type->scalar) == 8)
      throw Unsupported(fmt::format("the input `{}` is a {}, which needs a vertex shader", input.name, type->name));
    const std::string layout = port.location < 0 ? "" : fmt::format("layout(location = {}) ", port.location);
    if (port.block.empty()) {
      declarations_ +=
          fmt::format("{}{}{} {} {};\n", layout, port.qualifiers, is_old_ ? "varying" : "out", type->name, name);
    } else {
      blocks_.try_emplace(port.block, fmt::format("{}out {} {{", layout, port.block)).first->second +=
          fmt::format(" {}{} {};", port.qualifiers, type->name, name);
    }
  }

  void assign(const Resource& input, const shader::Port& port) {
    const Type& type = runtime::payload_type(input).element();
    const std::string name =
        (port.block.empty() ? "" : "glparity_" + port.block + ".") + runtime::vertex_output_for(input);
    shader::for_each_scalar(type, 0, 0, [&](const Type& scalar, std::uint64_t offset) {
      const std::string corners = numeric::is_float(scalar.scalar)
                                      ? fmt::format("{}[{}]", float_corners, floats_++)
                                      : fmt::format("{}[{}]", integer_corners, integers_++);
      statements_ +=
          fmt::format("{0}{1} = {2}({3}.x > 0.5 ? {4}.x : {3}.y > 0.5 ? {4}.y : {3}.z > 0.5 ? {4}.z : {4}.w);\n", name,
                      shader::path_at(type, offset), numeric::glsl_name(scalar.scalar), corner_attribute, corners);
    });
  }

  const shader::Module& fragment_;
  bool is_old_;
  std::string declarations_;
  std::map<std::string, std::string> blocks_;
  std::string statements_;
  int floats_ = 0;
  int integers_ = 0;
};

}  // namespace

shader::PreparedSource stand_in_for_other_stage(const shader::Module& module) {
  const bool is_vertex = module.source.stage == shader::Stage::fragment;
  const std::string text =
      heading_of(module.source.units.front()) + (is_vertex ? VertexWriter(module).text() : "void main() {}\n");
  shader::PreparedSource source{.language = module.source.language,
                                .units = {text},
                                .files = {{"the other stage", text}},
                                .stage = is_vertex ? shader::Stage::vertex : shader::Stage::fragment};
  source.origins.emplace_back(std::ranges::count(text, '\n') + 1);
  return source;
}

}  // namespace glparity::gl
