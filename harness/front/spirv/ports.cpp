#include "harness/front/spirv/ports.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/base/errors.hpp"
#include "harness/front/spirv/accesses.hpp"
#include "harness/front/spirv/for_driver.hpp"
#include "harness/front/spirv/types.hpp"
#include "harness/shader/raster.hpp"

namespace glparity::spirv {

using shader::Layout;
using shader::Port;
using shader::Resource;
using spv::Decoration;

namespace {

/// The first index on the way from a variable to a pointer, if that is a constant.
std::optional<std::uint32_t> first_index(const Program& program, Id pointer) {
  std::optional<std::uint32_t> index;
  for (; program[pointer].op == spv::Op::OpAccessChain; pointer = program[pointer].operands[0]) {
    const Id first = program[pointer].operands[1];
    index = program.is_constant(first) ? std::optional(program.literal(first)) : std::nullopt;
  }
  return index;
}

std::string qualifiers_of(const Traits& variable, const Traits& member) {
  std::string text;
  for (const auto& [decoration, word] : {std::pair{Decoration::Invariant, "invariant "},
                                         {Decoration::Flat, "flat "},
                                         {Decoration::NoPerspective, "noperspective "},
                                         {Decoration::Centroid, "centroid "},
                                         {Decoration::Sample, "sample "}}) {
    if (variable.has(decoration) || member.has(decoration)) text += word;
  }
  return text;
}

Resource array_resource(const std::string& name, shader::Type element, std::uint64_t count, Port port) {
  return {
      .name = name,
      .type = structure_type("", {{name, 0, array_type(std::move(element), count, Layout::std430)}}, Layout::std430),
      .uses = {{}},
      .port = std::move(port)};
}

class PortReflector {
 public:
  PortReflector(Program& program, shader::Module& module) : program_(program), module_(module) {}

  void declare(Id variable) {
    const spv::StorageClass storage = program_.storage(variable);
    if (storage != spv::StorageClass::Input && storage != spv::StorageClass::Output) return;
    const Traits& traits = program_.traits(variable);
    const Id type = program_.pointee(variable);
    const bool is_array = program_[type].op == spv::Op::OpTypeArray;
    if (is_block(program_, type) && is_array) throw Unsupported("glparity cannot run an array of interface blocks");
    if (is_block(program_, type)) {
      for (std::uint32_t i = 0; i < part_count(program_, type); ++i)
        add({.variable = variable, .part = i}, program_.members(type)[i].name, program_.members(type)[i]);
    } else if (is_array && (role_of(variable) == Port::Role::color || traits.name == "gl_TexCoord")) {
      // Each element is bound, or matched, by itself.
      for (std::uint32_t i = 0; i < part_count(program_, type); ++i) {
        if (const PortPlace place{.variable = variable, .part = i}; use_of(place) != nullptr)
          add(place, fmt::format("{}[{}]", traits.name, i), traits);
      }
    } else {
      add({.variable = variable}, traits.name, traits);
    }
  }

 private:
  [[nodiscard]] bool is_input(Id variable) const { return program_.storage(variable) == spv::StorageClass::Input; }

  [[nodiscard]] Port::Role role_of(Id variable) const {
    if (program_.stage() == shader::Stage::vertex)
      return is_input(variable) ? Port::Role::attribute : Port::Role::varying;
    return is_input(variable) ? Port::Role::varying : Port::Role::color;
  }

  [[nodiscard]] const Instruction* use_of(const PortPlace& place) const {
    const Instruction* use = nullptr;
    for (const Instruction& instruction : program_.instructions()) {
      for (const Access& access : accesses_of(program_, instruction)) {
        if (path_of(program_, access.pointer).root != place.variable) continue;
        const std::optional<std::uint32_t> index = first_index(program_, access.pointer);
        if (place.part && index && index != place.part) continue;
        if (is_input(place.variable)) return &instruction;
        if (access.written) use = &instruction;
      }
    }
    return use;
  }

  /// The member of a block follows the one before it, unless it has its own.
  [[nodiscard]] int location_of(const PortPlace& place) const {
    const Id whole = program_.pointee(place.variable);
    int location = program_.traits(place.variable).number(Decoration::Location, -1);
    for (std::uint32_t i = 0; is_block(program_, whole) && i <= place.part.value(); ++i) {
      if (i > 0 && location >= 0)
        location += static_cast<int>(locations_of(held_type(program_, part_type(program_, whole, i - 1), {})));
      location = program_.members(whole)[i].number(Decoration::Location, location);
    }
    return location;
  }

  void add(PortPlace place, const std::string& name, const Traits& traits) {
    if (traits.has(Decoration::BuiltIn) && name != "gl_Position") return;
    const Traits& variable = program_.traits(place.variable);
    const Id whole = program_.pointee(place.variable);
    const shader::Type type =
        laid_out(program_, place.part ? part_type(program_, whole, *place.part) : whole, traits, Layout::std430);
    Port port{.role = role_of(place.variable),
              .location = location_of(place),
              .block = is_block(program_, whole) && !name.starts_with("gl_") ? program_.traits(whole).name : "",
              .qualifiers = qualifiers_of(variable, traits)};
    Resource resource = port.role == Port::Role::color ? color_resource(name, type, std::move(port), place.part)
                                                       : array_resource(name, type, 0, std::move(port));
    if (smallest_scalar(type) < 4)
      throw Unsupported(fmt::format("glparity has no inputs and outputs of small types, such as `{}`", name));
    place.use = use_of(place);
    (is_input(place.variable) ? resource.read : resource.written) = place.use != nullptr;
    place.resource = module_.resources.size();
    module_.resources.push_back(std::move(resource));
    if (place.use != nullptr) program_.ports.push_back(place);
  }

  static Resource color_resource(std::string name, const shader::Type& type, Port port,
                                 std::optional<std::uint32_t> element) {
    const bool is_given = name.starts_with("gl_Frag") || name == "glparity_color";
    if (is_given) {
      name = element.value_or(0) == 0 ? "color" : fmt::format("color{}", *element);
      port.location = 0;
    }
    if (port.location >= 0) port.location += static_cast<int>(element.value_or(0));
    port.channels = type.kind == shader::Type::Kind::scalar ? 1 : static_cast<std::uint32_t>(type.count);
    return {.kind = Resource::Kind::image,
            .name = std::move(name),
            .type = shader::vector_type(type.scalar, 4, type.precision),
            .port = std::move(port)};
  }

  Program& program_;
  shader::Module& module_;
};

}  // namespace

void reflect_ports(Program& program, shader::Module& module) {
  PortReflector reflector(program, module);
  for (const Id variable : program.variables) reflector.declare(variable);
  if (program.stage() != shader::Stage::fragment) return;
  Resource& raster = module.resources.emplace_back(array_resource(
      "the rectangle", shader::scalar_type(numeric::Scalar::u32), sizeof(shader::Raster) / 4, {Port::Role::raster}));
  raster.read = true;
}

}  // namespace glparity::spirv
