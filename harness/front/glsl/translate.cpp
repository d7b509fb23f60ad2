#include "harness/front/glsl/translate.hpp"

#include <algorithm>

#include "harness/front/glsl/annotate.hpp"
#include "harness/front/glsl/glslang.hpp"
#include "harness/front/glsl/precise.hpp"
#include "harness/front/glsl/rewrite.hpp"
#include "harness/front/glsl/statement_lines.hpp"
#include "harness/front/glsl/tokens.hpp"
#include "harness/front/glsl/unfold.hpp"
#include "harness/front/spirv/types.hpp"

namespace glparity::glsl {
namespace {

using Units = std::vector<std::string>;

Units each_unit(Units units, const std::function<std::string(std::string_view)>& change) {
  for (std::string& unit : units) unit = change(unit);
  return units;
}

/// Samplers are lowp unless the kernel says otherwise.
bool may_have_lowp(const spirv::Program& program, const Units& units) {
  return std::ranges::any_of(program.variables,
                             [&](spirv::Id id) { return is_opaque(program, program.pointee(id)); }) ||
         std::ranges::any_of(units, [](const std::string& unit) {
           return std::ranges::count(tokenize(unit), "lowp", &Token::text) != 0;
         });
}

/// Null if `units`, which are those of `text` after rewriting, do not compile.
std::unique_ptr<spirv::Program> program_of(const Units& units, const FrontEndText& text,
                                           const shader::PreparedSource& source) {
  const bool es = source.language.es;
  const std::string preamble =
      text.preamble + (es ? "#extension GL_EXT_shader_non_constant_global_initializers : enable\n" : "");
  const Compilation compilation(units, source, preamble, text.dialect);
  if (!compilation.ok()) return nullptr;
  auto program = std::make_unique<spirv::Program>(compilation.spirv());
  program->vulkan = text.dialect != Dialect::gl;
  program->es = es && !program->vulkan;
  if (program->es && may_have_lowp(*program, units)) {
    // In a fragment shader an int is mediump unless it says otherwise.
    const Compilation again(each_unit(units, without_mediump), source, preamble + "precision highp int;\n",
                            text.dialect);
    if (!again.ok()) throw std::logic_error("a kernel does not compile at highp: " + again.log());
    spirv::Program highp(again.spirv());
    mark_lowp(*program, highp);
  }
  mark_variables(*program);
  mark_resources(*program, text.units);
  if (!program->vulkan) drop_stray_precise(*program, text.units);
  if (!text.driver_constant.empty()) program->obstacle = "only a driver knows the value of " + text.driver_constant;
  program->origin = [lines = std::vector<StatementLines>(text.units.begin(), text.units.end()),
                     places = shader::PreparedSource{.origins = source.origins},
                     &names = *program](spirv::Location location, std::string_view spelling) {
    const std::string& file = names.traits(location.file).name;
    const std::size_t unit = file.empty() ? 0 : std::stoul(file);
    return places.origin(unit, lines.at(unit).line_of(spelling, location.line));
  };
  return program;
}

}  // namespace

Translation translate(const FrontEndText& text, const shader::PreparedSource& source) {
  const auto rewritten = [&](const Units& units) -> std::unique_ptr<spirv::Program> {
    for (const Parameters parameters : {Parameters::by_value, Parameters::builtins_as_written}) {
      const auto rewrite = [&](std::string_view unit) { return rewrite_for_spirv(unit, source.language, parameters); };
      if (auto program = program_of(each_unit(units, rewrite), text, source)) return program;
    }
    return nullptr;
  };
  for (const Hidden hidden : {Hidden::constants, Hidden::numbers, Hidden::floats}) {
    const Units units = each_unit(text.units, [hidden](std::string_view unit) { return unfold(unit, hidden); });
    if (auto program = rewritten(units)) return {std::move(program)};
  }
  if (auto program = rewritten(text.units)) return {std::move(program), text.dialect == Dialect::gl};
  return {program_of(text.units, text, source), text.dialect == Dialect::gl};
}

}  // namespace glparity::glsl
