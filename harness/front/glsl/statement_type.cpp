#include "harness/front/glsl/statement_type.hpp"

#include <algorithm>

#include "harness/front/glsl/outline.hpp"
#include "harness/front/glsl/translate.hpp"
#include "harness/front/spirv/precisions.hpp"
#include "harness/front/spirv/types.hpp"

namespace glparity::glsl {
namespace {

/// An expression that is a statement may leave no instruction. `true ? 0, (e) : (e)` leaves a variable of its type.
std::string with_last_statement_stored(std::string_view code) {
  const Outline outline(code);
  const std::vector<Token>& tokens = outline.tokens();
  const auto main = std::ranges::find_if(outline.functions(), [&](const Signature& function) {
    return function.body && outline.at(function.name) == "main";
  });
  const std::size_t last = outline.partner(*main->body) - 2;
  const std::size_t first = outline.partner(last);
  std::string copy(tokens[first].text.begin(), tokens[last].text.end());
  std::ranges::replace(copy, '\n', ' ');
  TokenEditor editor(code);
  editor.insert_before(tokens[first], "true ? 0, " + copy + " : ");
  return editor.text();
}

}  // namespace

std::optional<shader::Type> statement_type(FrontEndText text, const shader::PreparedSource& source) {
  text.units.front() = with_last_statement_stored(text.units.front());
  const std::unique_ptr<spirv::Program> program = translate(text, source).program;
  if (!program) return std::nullopt;  // an image cannot be chosen
  const std::vector<spirv::Block>& blocks = program->entry_point().blocks;
  const std::span<const spirv::Instruction> side = blocks.at(blocks.size() - 2).instructions;
  if (side.empty() || side.back().op != spv::Op::OpStore) return std::nullopt;
  const spirv::Id variable = side.back().operands[0];
  if (!program->traits(variable).is_temporary) return std::nullopt;
  const numeric::Precision precision = spirv::Precisions(*program)[variable];
  spirv::Traits traits{.is_lowp = precision == numeric::Precision::low};
  if (precision != numeric::Precision::high) traits.decorations[spv::Decoration::RelaxedPrecision] = 0;
  return laid_out(*program, program->pointee(variable), traits, shader::Layout::std430);
}

}  // namespace glparity::glsl
