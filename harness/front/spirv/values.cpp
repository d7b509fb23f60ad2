#include "harness/front/spirv/values.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/base/errors.hpp"
#include "harness/front/spirv/accesses.hpp"
#include "harness/front/spirv/addresses.hpp"
#include "harness/front/spirv/structure.hpp"
#include "harness/front/spirv/tools.hpp"
#include "harness/front/spirv/types.hpp"

namespace glparity::spirv {

using ir::Place;
using references::Terms;

using shader::Resource;
using enum spv::Op;

namespace {

/// A larger variable lives in memory even if its indices are constants: every branch copies all slots.
constexpr std::uint64_t max_slot_bytes = 1024;
constexpr std::uint64_t max_local_bytes = std::uint64_t{1} << 20;

bool is_coherent(const Traits& traits) {
  return traits.has(spv::Decoration::Coherent) || traits.has(spv::Decoration::Volatile);
}

std::set<Id> indexed_variables(const Program& program) {
  std::set<Id> indexed;
  for (const Instruction& instruction : program.instructions()) {
    if (instruction.op != OpAccessChain) continue;
    const Path path = path_of(program, instruction.result);
    // Choosing among the parts of a value is cheaper than storing them all.
    if (path.has_variable_index && !program.traits(path.root).is_temporary) indexed.insert(path.root);
  }
  for (const Instruction& call : program.instructions()) {
    if (call.op != OpFunctionCall) continue;
    const std::vector<Id>& parameters = program.functions().at(call.operands[0]).parameters;
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      if (indexed.contains(parameters[i])) indexed.insert(call.operands[i + 1]);
    }
  }
  return indexed;
}

}  // namespace

Values::Values(const shader::Module& lowered, const Specialization& chosen)
    : module(lowered),
      program(dynamic_cast<const Program&>(*lowered.body)),
      specialization(chosen),
      precisions(program),
      orders(program),
      early_reads(program),
      builder(program.es, program.vulkan ? references::Rules::vulkan : references::Rules::glsl),
      terms_(program.bound()),
      indexed_(indexed_variables(program)) {
  for (const Id value : escaping_values(program)) escaping_.try_emplace(value);
  // The first spaces are the resources, in their order.
  for (std::size_t i = 0; i < module.resources.size(); ++i) {
    const Resource& resource = module.resources[i];
    const bool is_image = resource.kind == Resource::Kind::image || resource.kind == Resource::Kind::sampler;
    const shader::ImageShape& shape = specialization.images.at(i).shape;
    builder.code().spaces.push_back(
        {.name = is_image ? resource.name : resource.instance,
         .type = is_image && shape.format != nullptr ? shape.host_type() : resource.type,
         .resource = i,
         .range = i < specialization.ranges.size() ? specialization.ranges[i] : std::nullopt});
  }
}

const Terms& Values::terms(Id value) {
  if (terms_[value].empty() && program.is_constant(value)) {
    for (const numeric::Number number : numbers_of(program, value)) terms_[value].push_back(builder.constant(number));
  }
  if (program[value].op == OpUndef) terms_[value] = undefined(program[value].type);
  if (const auto found = escaping_.find(value); found != escaping_.end() && found->second)
    terms_[value] = found->second->read();
  if (terms_[value].empty() && program.is_foreign) refuse(program[value]);
  return terms_[value];
}

void Values::set(Id value, Terms terms) {
  if (const auto found = escaping_.find(value); found != escaping_.end()) {
    if (!found->second) found->second = temporary(program[value].type, {}, "a value");
    found->second->write(terms, false);
  }
  terms_[value] = std::move(terms);
}

Terms Values::undefined(Id type) { return temporary(type, {}, "OpUndef").read(); }

const Place& Values::variable_for(Id value) {
  const auto known = variables_.find(value);
  if (known != variables_.end()) return known->second;
  if (program.is_logical(program[value].type) || is_opaque(program, program[value].type)) refuse(program[value]);
  return variables_.emplace(value, temporary(program[value].type, {}, "a value")).first->second;
}

Place Values::place(Id pointer) {
  if (program.referents.contains(pointer)) return referent_of(*this, pointer);
  const auto known = places_.find(pointer);
  if (known == places_.end() && program[pointer].op != OpVariable && !program.places.contains(pointer))
    refuse(program[pointer]);
  return known != places_.end() ? known->second : places_.emplace(pointer, whole(pointer)).first->second;
}

void Values::unset(Id variable) {
  const auto known = places_.find(variable);
  if (known == places_.end()) return;
  for (const auto& [slot, type] : known->second.slots()) builder.unset(slot);
}

Terms Values::take(const Place& temporary) {
  Terms result = temporary.read();
  for (const auto& [slot, type] : temporary.slots()) builder.unset(slot);
  return result;
}

Place Values::in_new_space(ir::Space::Kind kind, const shader::Type& type, const ir::Subject& name) {
  std::vector<ir::Space>& spaces = builder.code().spaces;
  spaces.push_back({.kind = kind, .name = name.name, .type = type});
  return Place::in_spaces(builder, type, static_cast<std::uint32_t>(spaces.size() - 1), 1, 0, name);
}

Place Values::temporary(Id type, const Traits& traits, const ir::Subject& name, bool indexed) {
  const shader::Type& layout = keep(held_type(program, type, traits));
  if (layout.size > max_local_bytes) {
    throw Unsupported(
        fmt::format("`{}` has {} bytes; the limit of cpu is {}", name.name, layout.size, max_local_bytes));
  }
  if (indexed || layout.size > max_slot_bytes) return in_new_space(ir::Space::Kind::local, layout, name);
  return Place::in_slots(builder, layout, builder.add_slots(layout.size / 4), name);
}

Place Values::table(Id constant) {
  if (const auto known = places_.find(constant); known != places_.end()) return known->second;
  const shader::Type& type = keep(held_type(program, program[constant].type, {}));
  const Place made = in_new_space(ir::Space::Kind::table, type, "a constant array");
  std::vector<std::byte>& bytes = builder.code().spaces.back().table;
  bytes.resize(type.size);
  store_constant(program, constant, type, bytes);
  return places_.emplace(constant, made).first->second;
}

void Values::note_coherence(std::size_t space, Id block, const Traits& traits) {
  ir::Space& noted = builder.code().spaces[space];
  noted.coherent_members.clear();
  for (const Traits& member : program.members(block)) noted.coherent_members.push_back(is_coherent(member));
  noted.coherent_members.resize(noted.type.members.size());
  noted.coherent = is_coherent(traits) ||
                   (!noted.coherent_members.empty() && std::ranges::count(noted.coherent_members, false) == 0);
}

Place Values::resource_variable(Id id, const ResourcePlace& found) {
  const Traits& traits = program.traits(id);
  for (std::size_t i = 0; i < found.count; ++i)
    note_coherence(found.resource + i, without_arrays(program, program.pointee(id)).result, traits);
  const shader::Type& type = module.resources[found.resource].type;
  const auto first = static_cast<std::uint32_t>(found.resource);
  if (!found.member) {
    return Place::in_spaces(builder, type, first, static_cast<std::uint32_t>(found.count), 0, traits.name);
  }
  const shader::Member& member = type.members[*found.member];
  return Place::in_spaces(builder, member.type, first, 1, member.offset, traits.name);
}

Place Values::whole(Id id) {
  if (const auto found = program.places.find(id); found != program.places.end()) {
    return resource_variable(id, found->second);
  }
  const Traits& traits = program.traits(id);
  const Id type = program.pointee(id);
  const spv::StorageClass storage = program.storage(id);
  // A sampler by itself is only ever passed on.
  if (without_arrays(program, type).op == OpTypeSampler)
    return Place::in_spaces(builder, types_.emplace_back(), 0, 1, 0, traits.name);
  if (storage == spv::StorageClass::Workgroup) {
    if (is_block(program, type)) throw Unsupported("cpu cannot run blocks of shared memory that alias each other");
    return in_new_space(ir::Space::Kind::shared, keep(held_type(program, type, traits)), traits.name);
  }
  if (storage == spv::StorageClass::Output) {
    ir::Subject output(traits.name == "glparity_color" ? "color" : traits.name);
    output.kind = ir::Subject::Kind::stage_output;
    return temporary(type, traits, output, indexed_.contains(id));
  }
  // A builtin may be a uniform too, as gl_SubGroupSizeARB is.
  if (storage != spv::StorageClass::Function && storage != spv::StorageClass::Private &&
      storage != spv::StorageClass::Input && !traits.has(spv::Decoration::BuiltIn)) {
    throw Unsupported("cpu has no value for `" + traits.name + "`");
  }
  return temporary(type, traits, traits.name.empty() ? "a value" : traits.name, indexed_.contains(id));
}

void Values::locate(const Instruction& instruction, std::string_view spelling, ir::Subject subject) {
  ir::Site& site = builder.context().site;
  if (instruction.location.line > 0) {
    const shader::PreparedSource::Origin origin = program.origin(instruction.location, spelling);
    site.file = origin.file;
    site.line = origin.line;
  }
  site.subject = std::move(subject);
  site.authority = references::Authority::specification;
}

void Values::refuse(const Instruction& instruction) const {
  const shader::PreparedSource::Origin at = program.origin(instruction.location, "");
  if (program.is_foreign)
    throw Unsupported(
        fmt::format("cpu cannot run {} in {}", name_of(instruction), module.source.files[at.file].path.string()));
  const std::string text = module.source.line_text(at);
  throw Unsupported(fmt::format("cpu cannot run a builtin in {}:{}: {}", module.source.files[at.file].path.string(),
                                at.line, text.substr(std::min(text.find_first_not_of(" \t"), text.size()))));
}

}  // namespace glparity::spirv
