#include "harness/front/spirv/values.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/base/errors.hpp"
#include "harness/front/spirv/accesses.hpp"
#include "harness/front/spirv/types.hpp"

namespace glparity::spirv {

using ir::Place;
using references::Terms;
using shader::Layout;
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
      builder(program.es),
      terms_(program.bound()),
      indexed_(indexed_variables(program)) {
  // The first spaces are the resources, in their order.
  for (std::size_t i = 0; i < module.resources.size(); ++i) {
    const Resource& resource = module.resources[i];
    const bool is_image = resource.kind == Resource::Kind::image || resource.kind == Resource::Kind::sampler;
    const shader::ImageShape& shape = specialization.images.at(i).shape;
    builder.code().spaces.push_back({.name = is_image ? resource.name : resource.instance,
                                     .type = is_image && shape.format != nullptr ? shape.host_type() : resource.type,
                                     .resource = i});
  }
}

const Terms& Values::terms(Id value) {
  if (terms_[value].empty() && program.is_constant(value)) {
    for (const numeric::Number number : numbers_of(program, value)) terms_[value].push_back(builder.constant(number));
  }
  return terms_[value];
}

const Place& Values::place(Id pointer) {
  const auto known = places_.find(pointer);
  return known != places_.end() ? known->second : places_.emplace(pointer, variable(pointer)).first->second;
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
  const shader::Type& layout = types_.emplace_back(laid_out(program, type, traits, Layout::std430));
  if (layout.size > max_local_bytes) {
    throw Unsupported(
        fmt::format("`{}` has {} bytes; the limit of cpu is {}", name.name, layout.size, max_local_bytes));
  }
  if (indexed || layout.size > max_slot_bytes) return in_new_space(ir::Space::Kind::local, layout, name);
  return Place::in_slots(builder, layout, builder.add_slots(layout.size / 4), name);
}

Place Values::table(Id constant) {
  if (const auto known = places_.find(constant); known != places_.end()) return known->second;
  const shader::Type& type = types_.emplace_back(laid_out(program, program[constant].type, {}, Layout::std430));
  const Place made = in_new_space(ir::Space::Kind::table, type, "a constant array");
  std::vector<std::byte>& bytes = builder.code().spaces.back().table;
  bytes.resize(type.size);
  store_constant(program, constant, type, bytes);
  return places_.emplace(constant, made).first->second;
}

Place Values::resource_variable(Id id, const ResourcePlace& found) {
  const Traits& traits = program.traits(id);
  const Id element = without_arrays(program, program.pointee(id)).result;
  for (ir::Space& space : std::span(builder.code().spaces).subspan(found.resource, found.count)) {
    space.coherent = is_coherent(traits) || std::ranges::any_of(program.members(element), is_coherent);
  }
  const shader::Type& whole = module.resources[found.resource].type;
  const auto first = static_cast<std::uint32_t>(found.resource);
  if (!found.member) {
    return Place::in_spaces(builder, whole, first, static_cast<std::uint32_t>(found.count), 0, traits.name);
  }
  const shader::Member& member = whole.members[*found.member];
  return Place::in_spaces(builder, member.type, first, 1, member.offset, traits.name);
}

Place Values::variable(Id id) {
  if (const auto found = program.places.find(id); found != program.places.end()) {
    return resource_variable(id, found->second);
  }
  const Traits& traits = program.traits(id);
  const Id type = program.pointee(id);
  const spv::StorageClass storage = program.storage(id);
  if (storage == spv::StorageClass::Workgroup) {
    return in_new_space(ir::Space::Kind::shared, types_.emplace_back(laid_out(program, type, traits, Layout::std430)),
                        traits.name);
  }
  // A builtin may be a uniform too, as gl_SubGroupSizeARB is.
  if (storage != spv::StorageClass::Function && storage != spv::StorageClass::Private &&
      !traits.has(spv::Decoration::BuiltIn)) {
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
  const std::string text = module.source.line_text(at);
  throw Unsupported(fmt::format("cpu cannot run a builtin in {}:{}: {}", module.source.files[at.file].path.string(),
                                at.line, text.substr(std::min(text.find_first_not_of(" \t"), text.size()))));
}

}  // namespace glparity::spirv
