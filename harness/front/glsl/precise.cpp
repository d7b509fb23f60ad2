#include "harness/front/glsl/precise.hpp"

#include <algorithm>
#include <ranges>
#include <set>
#include <string_view>
#include <utility>

#include "harness/front/glsl/outline.hpp"
#include "harness/front/spirv/accesses.hpp"
#include "harness/front/spirv/types.hpp"

namespace glparity::glsl {
namespace {

using Names = std::set<std::string, std::less<>>;

/// Every word of a declaration that has `precise`. A name too many only leaves things as glslang has them.
Names words_after_precise(const std::vector<std::string>& units) {
  Names names;
  for (const std::string& unit : units) {
    if (unit.find("precise") == std::string::npos) continue;
    const Outline outline(unit);
    for (std::size_t first = 0; first < outline.tokens().size(); ++first) {
      if (outline.at(first) != "precise") continue;
      for (std::size_t i = first, end = outline.find(first, ";{"); i < end; ++i) {
        if (outline.is_word(i)) names.emplace(outline.at(i));
      }
    }
  }
  return names;
}

/// The values and variables of a function that flow into something with one of the names.
std::set<spirv::Id> sources_of(const Names& names, const spirv::Program& program, const spirv::Function& function) {
  const std::string& signature = program.traits(function.id).name;
  const bool returns_precise = names.contains(std::string_view(signature).substr(0, signature.find('(')));
  std::set<spirv::Id> sources;
  const auto counts = [&](const spirv::Instruction& instruction) {
    if (instruction.op == spv::Op::OpReturnValue) return returns_precise;
    if (instruction.op != spv::Op::OpStore) return instruction.result != 0 && sources.contains(instruction.result);
    const spirv::Path path = path_of(program, instruction.operands[0]);
    const spirv::Id type = without_arrays(program, program.pointee(path.root)).result;
    const auto is_named = [&](const spirv::Traits& traits) { return names.contains(traits.name); };
    const bool is_whole = !path.first_member && std::ranges::any_of(program.members(type), is_named);
    return (sources.contains(path.root) && !is_block(program, type)) || is_whole || is_named(*path.declaration) ||
           is_named(program.traits(path.root)) || is_named(program.traits(type));
  };
  // A loop carries values backwards.
  for (std::size_t known = SIZE_MAX; std::exchange(known, sources.size()) != sources.size();) {
    for (const spirv::Instruction& instruction : std::views::reverse(function.body)) {
      if (counts(instruction)) sources.insert(instruction.operands.begin(), instruction.operands.end());
    }
  }
  return sources;
}

}  // namespace

void drop_stray_precise(spirv::Program& program, const std::vector<std::string>& units) {
  const Names names = words_after_precise(units);
  if (names.empty()) return;
  for (const auto& [id, function] : program.functions()) {
    const std::set<spirv::Id> sources = sources_of(names, program, function);
    for (const spirv::Instruction& instruction : function.body) {
      if (instruction.type == 0 || sources.contains(instruction.result)) continue;
      if (program[instruction.type].op == spv::Op::OpTypeVector)
        program.traits(instruction.result).decorations.erase(spv::Decoration::NoContraction);
    }
  }
}

}  // namespace glparity::glsl
