#include "harness/front/spirv/reflect.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/base/errors.hpp"
#include "harness/front/spirv/accesses.hpp"
#include "harness/front/spirv/types.hpp"

namespace glparity::spirv {

using shader::ImageDimension;
using shader::Layout;
using shader::Resource;
using spv::Decoration;
using enum spv::Op;

namespace {

/// By spv::ImageFormat.
constexpr auto format_names = std::to_array<std::string_view>({"",          "rgba32f",      "rgba16f",
                                                               "r32f",      "rgba8",        "rgba8_snorm",
                                                               "rg32f",     "rg16f",        "r11f_g11f_b10f",
                                                               "r16f",      "rgba16",       "rgb10_a2",
                                                               "rg16",      "rg8",          "r16",
                                                               "r8",        "rgba16_snorm", "rg16_snorm",
                                                               "rg8_snorm", "r16_snorm",    "r8_snorm",
                                                               "rgba32i",   "rgba16i",      "rgba8i",
                                                               "r32i",      "rg32i",        "rg16i",
                                                               "rg8i",      "r16i",         "r8i",
                                                               "rgba32ui",  "rgba16ui",     "rgba8ui",
                                                               "r32ui",     "rgb10_a2ui",   "rg32ui",
                                                               "rg16ui",    "rg8ui",        "r16ui",
                                                               "r8ui"});
static_assert(format_names.size() == static_cast<std::size_t>(spv::ImageFormat::R8ui) + 1);

/// The operands of an OpTypeImage.
struct ImageType {
  ImageType(const Program& program, const Instruction& type)
      : is_sampler(type.op == OpTypeSampledImage), operands((is_sampler ? program[type.operands[0]] : type).operands) {}

  [[nodiscard]] Id sampled_type() const { return operands[0]; }
  [[nodiscard]] spv::Dim dim() const { return spv::Dim{operands[1]}; }
  [[nodiscard]] bool is_shadow() const { return operands[2] == 1; }
  [[nodiscard]] bool is_arrayed() const { return operands[3] != 0; }
  [[nodiscard]] bool is_multisampled() const { return operands[4] != 0; }
  [[nodiscard]] const shader::ImageFormat* format() const {
    return operands[6] < format_names.size() ? shader::find_image_format(format_names.at(operands[6])) : nullptr;
  }

  /// Nothing for the kinds that glparity cannot bind.
  [[nodiscard]] std::optional<ImageDimension> dimension() const {
    if (is_shadow() || is_multisampled()) return std::nullopt;
    if (dim() == spv::Dim::Dim1D) return is_arrayed() ? ImageDimension::d1_array : ImageDimension::d1;
    if (dim() == spv::Dim::Dim2D) return is_arrayed() ? ImageDimension::d2_array : ImageDimension::d2;
    if (dim() == spv::Dim::Dim3D) return ImageDimension::d3;
    return dim() == spv::Dim::Buffer ? std::optional(ImageDimension::buffer) : std::nullopt;
  }

  [[nodiscard]] std::string glsl_name(numeric::Scalar texel) const {
    constexpr auto dims = std::to_array<std::string_view>({"1D", "2D", "3D", "Cube", "2DRect", "Buffer", "Subpass"});
    return fmt::format("{}{}{}{}{}{}",
                       is_float(texel)            ? ""
                       : is_signed_integer(texel) ? "i"
                                                  : "u",
                       is_sampler ? "sampler" : "image", dims.at(operands[1]), is_multisampled() ? "MS" : "",
                       is_arrayed() ? "Array" : "", is_shadow() ? "Shadow" : "");
  }

  bool is_sampler;
  std::span<const std::uint32_t> operands;
};

/// "[0][0]", "[0][1]", ... for an array, and one empty suffix for anything else.
std::vector<std::string> element_suffixes(const Program& program, Id type) {
  if (program[type].op == OpTypeRuntimeArray) throw Unsupported("glparity cannot bind an array that has no size");
  if (program[type].op != OpTypeArray) return {""};
  std::vector<std::string> suffixes;
  const std::vector<std::string> inner = element_suffixes(program, part_type(program, type, 0));
  for (std::size_t i = 0; i < part_count(program, type); ++i) {
    for (const std::string& rest : inner) suffixes.push_back(fmt::format("[{}]{}", i, rest));
  }
  return suffixes;
}

bool needs_subgroups(const Program& program, const Instruction& instruction) {
  if (instruction.op == OpControlBarrier)
    return spv::Scope{program.literal(instruction.operands[0])} == spv::Scope::Subgroup;
  if (instruction.op != OpCapability) return false;
  using enum spv::Capability;
  const spv::Capability capability{instruction.operands[0]};
  return capability == GroupNonUniform || capability == SubgroupBallotKHR || capability == SubgroupVoteKHR;
}

class Reflector {
 public:
  Reflector(Program& program, shader::Module& module) : program_(program), module_(module) {}

  void declare(Id variable) {
    const Traits& traits = program_.traits(variable);
    const Id type = program_.pointee(variable);
    const spv::StorageClass storage = program_.storage(variable);
    if (storage == spv::StorageClass::Workgroup) {
      module_.shared_bytes += laid_out(program_, type, traits, Layout::std430).size;
    } else if (storage == spv::StorageClass::Uniform) {
      add_block(variable);
    } else if (is_opaque(program_, type)) {
      add_image(variable);
    } else if (storage == spv::StorageClass::AtomicCounter) {
      add_member(variable, {.kind = Resource::Kind::atomic_counters,
                            .name = traits.name,
                            .binding = traits.number(Decoration::Binding, -1)});
    } else if (storage == spv::StorageClass::UniformConstant && !traits.name.starts_with("gl_")) {
      add_member(variable, {.kind = Resource::Kind::loose_uniforms});
    }
  }

  /// Lays out the loose uniforms, now that all are known.
  void place_loose_uniforms() {
    const auto loose = std::ranges::find(module_.resources, Resource::Kind::loose_uniforms, &Resource::kind);
    if (loose == module_.resources.end()) return;
    loose->type = structure_type("", std::move(loose->type.members), Layout::std430);
    loose->initial_bytes.resize(loose->type.size);
    for (const auto& [variable, place] : program_.places) {
      if (&module_.resources[place.resource] != &*loose || !loose->uses[*place.member].has_initializer) continue;
      const shader::Member& member = loose->type.members[*place.member];
      store_constant(program_, program_[variable].operands[1], member.type,
                     std::span(loose->initial_bytes).subspan(member.offset));
    }
  }

  void record(const Instruction& instruction) {
    module_.uses_subgroups = module_.uses_subgroups || needs_subgroups(program_, instruction);
    module_.asks_for_lengths = module_.asks_for_lengths || instruction.op == OpArrayLength;
    for (const Access& access : accesses_of(program_, instruction)) {
      Path path = path_of(program_, access.pointer);
      if (instruction.op == OpArrayLength) path.first_member = instruction.operands[1];
      record(access, path);
    }
  }

 private:
  void record(const Access& access, const Path& path) {
    if (const auto unbound = unbound_.find(path.root); unbound != unbound_.end()) {
      throw Unsupported("glparity cannot bind a " + unbound->second);
    }
    const auto found = program_.places.find(path.root);
    if (found == program_.places.end()) return;
    const ResourcePlace& place = found->second;
    const std::optional<std::size_t> member = place.member ? place.member : path.first_member;
    for (Resource& resource : std::span(module_.resources).subspan(place.resource, place.count)) {
      resource.read = resource.read || access.read;
      resource.written = resource.written || access.written;
      if (!member) continue;
      resource.uses[*member].read = resource.uses[*member].read || access.read;
      resource.uses[*member].written = resource.uses[*member].written || access.written;
    }
  }

  void add_elements(Id variable, const Resource& pattern) {
    const std::vector<std::string> suffixes = element_suffixes(program_, program_.pointee(variable));
    program_.places[variable] = {module_.resources.size(), suffixes.size()};
    int binding = program_.traits(variable).number(Decoration::Binding, -1);
    for (const std::string& suffix : suffixes) {
      Resource& element = module_.resources.emplace_back(pattern);
      element.name += suffix;
      if (!element.instance.empty()) element.instance += suffix;
      if (binding >= 0) element.binding = binding++;
    }
  }

  void add_block(Id variable) {
    const Id block = without_arrays(program_, program_.pointee(variable)).result;
    const Traits& traits = program_.traits(block);
    const bool driver_layout = traits.has(Decoration::GLSLShared) || traits.has(Decoration::GLSLPacked);
    add_elements(variable, {.kind = traits.has(Decoration::BufferBlock) ? Resource::Kind::storage_block
                                                                        : Resource::Kind::uniform_block,
                            .name = traits.name,
                            .instance = program_.traits(variable).name,
                            .type = laid_out(program_, block, traits, driver_layout ? Layout::std140 : traits.layout),
                            .uses = std::vector<Resource::Use>(part_count(program_, block)),
                            .driver_layout = driver_layout});
  }

  void add_image(Id variable) {
    const ImageType image(program_, without_arrays(program_, program_.pointee(variable)));
    const Traits& traits = program_.traits(variable);
    const numeric::Scalar texel = component_type(program_, image.sampled_type());
    if (!image.dimension()) {
      unbound_[variable] = image.glsl_name(texel);
      return;
    }
    add_elements(variable, {.kind = image.is_sampler ? Resource::Kind::sampler : Resource::Kind::image,
                            .name = traits.name,
                            .type = shader::vector_type(texel, 4, traits.precision()),
                            .dimension = *image.dimension(),
                            .format = image.format()});
  }

  /// Adds a variable to the resource that has the kind and the binding of `pattern`.
  void add_member(Id variable, Resource pattern) {
    const Traits& traits = program_.traits(variable);
    auto group = std::ranges::find_if(module_.resources, [&pattern](const Resource& other) {
      return other.kind == pattern.kind && other.binding == pattern.binding;
    });
    if (group == module_.resources.end()) group = module_.resources.insert(group, std::move(pattern));
    program_.places[variable] = {std::size_t(group - module_.resources.begin()), 1, group->type.members.size()};
    const shader::Member& member = group->type.members.emplace_back(
        shader::Member{traits.name, std::uint64_t(traits.number(Decoration::Offset, 0)),
                       laid_out(program_, program_.pointee(variable), traits, Layout::std430)});
    group->type.kind = shader::Type::Kind::structure;
    group->type.size = std::max(group->type.size, member.offset + member.type.size);
    group->uses.push_back({.has_initializer = program_[variable].operands.size() > 1,
                           .location = traits.number(Decoration::Location, -1)});
  }

  Program& program_;
  shader::Module& module_;
  std::map<Id, std::string> unbound_;  ///< the types of images that are an error only if they are used
};

}  // namespace

shader::Module reflect(std::unique_ptr<Program> program) {
  shader::Module module{.local_size = program->local_size()};
  Reflector reflector(*program, module);
  for (const Id variable : program->variables) reflector.declare(variable);
  reflector.place_loose_uniforms();
  for (const Instruction& instruction : program->instructions()) reflector.record(instruction);
  module.body = std::move(program);
  return module;
}

}  // namespace glparity::spirv
