#include "harness/front/spirv/names.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/base/files.hpp"
#include "harness/front/spirv/types.hpp"

namespace glparity::spirv {

using spv::Decoration;
using spv::StorageClass;

namespace {

/// So that a path such as `a.b[2]` can hold it. DXC writes `in.var.COLOR` and `$Globals`.
void make_identifier(std::string& name) {
  std::ranges::replace_if(name, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  if (!name.empty() && std::isdigit(static_cast<unsigned char>(name.front())) != 0) name.insert(0, "m");
}

void name_position(Traits& traits) {
  if (traits.number(Decoration::BuiltIn, -1) == static_cast<int>(spv::BuiltIn::Position)) traits.name = "gl_Position";
}

std::string stand_in_name(const Program& program, Id variable) {
  const Traits& traits = program.traits(variable);
  const StorageClass storage{program[variable].operands[0]};
  if (storage == StorageClass::PushConstant) return "push_constants";
  if (traits.has(Decoration::Binding))
    return fmt::format("set{}_binding{}", traits.number(Decoration::DescriptorSet, 0),
                       traits.number(Decoration::Binding, 0));
  if (traits.has(Decoration::Location))
    return fmt::format("{}{}", storage == StorageClass::Input ? "in" : "out", traits.number(Decoration::Location, 0));
  return fmt::format("id{}", variable);
}

/// A member that a case binds by itself needs a name that no other block has.
std::string stand_in_member(const Program& program, const Instruction& structure, std::size_t index) {
  if (program.is_reference(structure.operands[index])) return fmt::format("reference{}", index);
  for (const Id variable : program.variables) {
    const StorageClass storage = program.storage(variable);
    if (program.pointee(variable) == structure.result && is_block(program, structure.result) &&
        (storage == StorageClass::Input || storage == StorageClass::Output))
      return fmt::format("{}_m{}", stand_in_name(program, variable), index);
  }
  return fmt::format("m{}", index);
}

/// glslang puts lines of its own before the user's text, up to a `#line 1`.
std::string users_text(const std::string& text) {
  constexpr std::string_view start = "#line 1\n";
  const std::size_t at = text.starts_with("// OpModuleProcessed") ? text.find(start) : std::string::npos;
  return base::clean_text(at == std::string::npos ? text : text.substr(at + start.size()));
}

}  // namespace

void give_names(Program& program) {
  for (const Instruction& instruction : program.instructions()) {
    if (instruction.op != spv::Op::OpTypeStruct && instruction.op != spv::Op::OpVariable) continue;
    make_identifier(program.traits(instruction.result).name);
    name_position(program.traits(instruction.result));
    std::set<std::string> taken;
    for (Traits& member : program.members(instruction.result)) {
      make_identifier(member.name);
      name_position(member);
      if (member.name.empty() || taken.contains(member.name))
        member.name = stand_in_member(program, instruction, taken.size());
      taken.insert(member.name);
    }
  }
  std::set<std::string> taken;
  for (const Id variable : program.variables) {
    std::string& name = program.traits(variable).name;
    const Id type = program.pointee(variable);
    if (name.empty() && is_block(program, type)) name = program.traits(without_arrays(program, type).result).name;
    if (name.empty() || taken.contains(name)) name = stand_in_name(program, variable);
    // Blocks may alias one binding.
    if (taken.contains(name)) name += fmt::format("_{}", variable);
    taken.insert(name);
  }
}

void add_lines(Program& program, shader::PreparedSource& source) {
  std::map<std::string, std::uint32_t> numbers;
  std::map<Id, std::uint32_t> files;
  for (const Instruction& instruction : program.instructions()) {
    const Id file = instruction.location.file;
    if (instruction.location.line <= 0 || files.contains(file)) continue;
    const std::string& name = program.traits(file).name;
    const auto [known, is_new] = numbers.try_emplace(name, source.files.size());
    files[file] = known->second;
    if (is_new) source.files.push_back({name.empty() ? source.files.front().path : std::filesystem::path(name), ""});
  }
  for (const auto& [file, text] : program.texts()) {
    if (const auto number = numbers.find(program.traits(file).name); number != numbers.end())
      source.files[number->second].text = users_text(text);
  }
  program.origin = [files = std::move(files)](Location location, std::string_view /*spelling*/) {
    const auto found = files.find(location.file);
    return found == files.end() ? shader::PreparedSource::Origin{}
                                : shader::PreparedSource::Origin{found->second, location.line};
  };
}

}  // namespace glparity::spirv
