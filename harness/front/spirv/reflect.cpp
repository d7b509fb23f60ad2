#include "harness/front/spirv/reflect.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <variant>

#include "harness/base/errors.hpp"
#include "harness/front/spirv/accesses.hpp"
#include "harness/front/spirv/addresses.hpp"
#include "harness/front/spirv/ports.hpp"
#include "harness/front/spirv/types.hpp"

namespace glparity::spirv {

using shader::ImageDimension;
using shader::Layout;
using shader::Resource;
using spv::Decoration;
using enum spv::Op;

namespace {

/// Drivers offer some tens of kilobytes.
constexpr std::uint64_t max_loose_uniform_bytes = std::uint64_t{16} << 20;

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
      : operands((type.op == OpTypeSampledImage ? program[type.operands[0]] : type).operands),
        is_sampler(operands[5] == 1) {}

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
    if (is_multisampled()) return std::nullopt;
    if (dim() == spv::Dim::Cube) return is_arrayed() ? ImageDimension::cube_array : ImageDimension::cube;
    if (dim() == spv::Dim::Rect) return ImageDimension::rectangle;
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
                       is_sampler ? "sampler" : "image", dims.at(std::min<std::size_t>(operands[1], dims.size() - 1)),
                       is_multisampled() ? "MS" : "", is_arrayed() ? "Array" : "", is_shadow() ? "Shadow" : "");
  }

  std::span<const std::uint32_t> operands;
  bool is_sampler;  ///< also a texture of Vulkan GLSL, whose image in the case has the state of its sampler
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
  return (capability >= GroupNonUniform && capability <= GroupNonUniformQuad) || capability == SubgroupBallotKHR ||
         capability == SubgroupVoteKHR;
}

/// In Vulkan's memory model each access says what `coherent` says of a variable.
bool is_not_private(const Instruction& access) {
  const auto has = [&access](std::size_t operand, auto bit) {
    return operand < access.operands.size() && (access.operands[operand] & static_cast<std::uint32_t>(bit)) != 0;
  };
  if (access.op == OpLoad || access.op == OpStore)
    return has(access.op == OpLoad ? 1 : 2, spv::MemoryAccessMask::NonPrivatePointer);
  return (access.op == OpImageRead || access.op == OpImageWrite) &&
         has(access.op == OpImageRead ? 2 : 3, spv::ImageOperandsMask::NonPrivateTexel);
}

bool takes_reference(spv::Op op) {
  return op == OpImageSampleDrefImplicitLod || op == OpImageSampleDrefExplicitLod ||
         op == OpImageSampleProjDrefImplicitLod || op == OpImageSampleProjDrefExplicitLod || op == OpImageDrefGather;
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
    } else if (without_arrays(program_, type).op == OpTypeSampler) {
      separate_samplers_ += element_suffixes(program_, type).size();
    } else if (is_opaque(program_, type)) {
      add_image(variable);
    } else if (storage == spv::StorageClass::AtomicCounter) {
      add_member(variable, {.kind = Resource::Kind::atomic_counters,
                            .name = traits.name,
                            .binding = traits.number(Decoration::Binding, -1)});
    } else if (storage == spv::StorageClass::UniformConstant && !traits.name.starts_with("gl_")) {
      if (holds_data(program_, type)) add_member(variable, {.kind = Resource::Kind::loose_uniforms});
      add_held_images({variable}, type, traits, {traits.name});
    }
  }

  /// Lays out the loose uniforms, now that all are known.
  void place_loose_uniforms() {
    const auto loose = std::ranges::find(module_.resources, Resource::Kind::loose_uniforms, &Resource::kind);
    if (loose == module_.resources.end()) return;
    loose->type = structure_type("", std::move(loose->type.members), Layout::std430);
    if (loose->type.size > max_loose_uniform_bytes) {
      throw Unsupported(fmt::format("the uniforms take {} bytes, and the limit is {}; use a buffer", loose->type.size,
                                    max_loose_uniform_bytes));
    }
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
    module_.asks_for_image_sizes |= instruction.op == OpImageQuerySize || instruction.op == OpImageQuerySizeLod;
    module_.samples_textures |= is_sample(instruction.op);
    if (instruction.op == OpSampledImage) record_pair(instruction);
    if (instruction.op == OpControlBarrier && program_.vulkan && !needs_subgroups(program_, instruction) &&
        (program_.literal(instruction.operands[2]) & std::uint32_t(spv::MemorySemanticsMask::WorkgroupMemory)) == 0)
      module_.barrier_orders_shared = false;
    if (!held_.empty() && instruction.type != 0) record_held(instruction);

    for (const Access& access : accesses_of(program_, instruction)) {
      Path path = path_of(program_, access.pointer);
      if (instruction.op == OpArrayLength) path.first_member = instruction.operands[1];
      if (is_not_private(instruction)) program_.traits(path.root).decorations[Decoration::Coherent] = 0;
      if (takes_reference(instruction.op)) mark_shadow(path.root);
      record(access, path);
    }
  }

 private:
  /// A variable, and the number of a member for each structure on the way.
  using MemberPath = std::vector<std::uint32_t>;

  struct HeldImage {
    ResourcePlace place;
    const Traits* member = nullptr;
  };

  /// Lets the way to a sampler in a structure stand for that sampler.
  void record_held(const Instruction& instruction) {
    const bool is_pointer = program_[instruction.type].op == OpTypePointer;
    const Id result = is_pointer ? program_.pointee(instruction.result) : instruction.type;
    const bool is_uniform =
        instruction.op == OpVariable && program_.storage(instruction.result) == spv::StorageClass::UniformConstant;
    if (!is_uniform && holds_opaque(program_, result))
      throw Unsupported("glparity cannot pass a structure that holds a sampler to a function");
    if (instruction.op != OpAccessChain) return;
    MemberPath path{instruction.operands[0]};
    Id type = program_.pointee(path.front());
    for (const Id index : instruction.operands.subspan(1)) {
      if (program_[type].op == OpTypeStruct) path.push_back(program_.literal(index));
      type = part_type(program_, type, path.back());
    }
    if (const auto held = held_.find(path); held != held_.end()) {
      program_.places[instruction.result] = held->second.place;
      program_.traits(instruction.result) = *held->second.member;
    }
  }

  /// A case gives each texture one state, so it must always meet the same sampler.
  void record_pair(const Instruction& pair) {
    const Path texture = path_of(program_, pair.operands[0]);
    const Path sampler = path_of(program_, pair.operands[1]);
    const auto place = program_.places.find(texture.root);
    const bool is_plain = place != program_.places.end() && program_[sampler.root].op == OpVariable &&
                          program_[program_.pointee(sampler.root)].op == OpTypeSampler;
    if (separate_samplers_ > 1 &&
        (!is_plain || sampler_of_.try_emplace(texture.root, sampler.root).first->second != sampler.root))
      throw Unsupported(fmt::format("glparity gives the texture `{}` one sampler, and it may meet several",
                                    texture.declaration->name));
    for (const Id variable : program_.variables) {
      if (without_arrays(program_, program_.pointee(variable)).op != OpTypeSampler ||
          (is_plain && variable != sampler.root))
        continue;
      // Through a parameter it may be any texture.
      for (const auto& [other, its_place] : program_.places) {
        const bool is_separate = without_arrays(program_, program_.pointee(other)).op == OpTypeImage &&
                                 module_.resources[its_place.resource].kind == Resource::Kind::sampler;
        if (other == texture.root || (place == program_.places.end() && is_separate))
          program_.textures_of[variable].insert(other);
      }
    }
    if (ImageType(program_, program_[pair.type]).is_shadow()) mark_shadow(texture.root);
  }

  void mark_shadow(Id texture) {
    const auto place = program_.places.find(texture);
    if (place == program_.places.end()) return;
    for (Resource& resource : std::span(module_.resources).subspan(place->second.resource, place->second.count))
      resource.is_shadow = true;
  }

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
      if (binding >= 0) element.binding = program_.vulkan ? binding : binding++;
      if (program_.vulkan)
        element.descriptor = {program_.traits(variable).number(Decoration::DescriptorSet, 0),
                              &suffix - suffixes.data()};
    }
  }

  void add_block(Id variable) {
    const Id block = without_arrays(program_, program_.pointee(variable)).result;
    const Traits& traits = program_.traits(block);
    const std::string& instance = program_.traits(variable).name;
    const bool driver_layout = traits.has(Decoration::GLSLShared) || traits.has(Decoration::GLSLPacked);
    add_elements(variable, {.kind = traits.has(Decoration::BufferBlock) ? Resource::Kind::storage_block
                                                                        : Resource::Kind::uniform_block,
                            // Other compilers give all blocks of one type one name.
                            .name = program_.is_foreign && !instance.empty() ? instance : traits.name,
                            .instance = instance,
                            .type = program_.is_foreign ? as_decorated(program_, block, traits)
                                                        : laid_out(program_, block, traits,
                                                                   driver_layout ? Layout::std140 : traits.layout),
                            .uses = std::vector<Resource::Use>(part_count(program_, block)),
                            .driver_layout = driver_layout});
  }

  /// The resource for an image or a sampler, or else the name of its type, which glparity cannot bind.
  [[nodiscard]] std::variant<Resource, std::string> image_of(Id type, const Traits& traits) const {
    const ImageType image(program_, without_arrays(program_, type));
    const numeric::Scalar texel = component_type(program_, image.sampled_type());
    if (!image.dimension()) return image.glsl_name(texel);
    return Resource{.kind = image.is_sampler ? Resource::Kind::sampler : Resource::Kind::image,
                    .name = traits.name,
                    .type = shader::vector_type(texel, 4, traits.precision()),
                    .dimension = *image.dimension(),
                    .format = image.format(),
                    .is_shadow = image.is_shadow()};
  }

  void add_image(Id variable) {
    const auto image = image_of(program_.pointee(variable), program_.traits(variable));
    if (const auto* const resource = std::get_if<Resource>(&image)) return add_elements(variable, *resource);
    unbound_[variable] = std::get<std::string>(image);
  }

  /// Those inside a uniform, by the names that GL gives them. `outer` are the names of the part that `path` leads to.
  void add_held_images(const MemberPath& path, Id type, const Traits& traits, const std::vector<std::string>& outer) {
    if (!is_opaque(program_, type) && !holds_opaque(program_, type)) return;
    if (program_.vulkan) throw Unsupported("Vulkan has no samplers or images inside a structure");
    std::vector<std::string> names;
    for (const std::string& name : outer) {
      for (const std::string& suffix : element_suffixes(program_, type)) names.push_back(name + suffix);
    }
    const Instruction& element = without_arrays(program_, type);
    if (element.op != OpTypeStruct) {
      const auto image = image_of(type, traits);
      if (const auto* const unbound = std::get_if<std::string>(&image))
        throw Unsupported("glparity cannot bind a " + *unbound);
      held_[path] = {{module_.resources.size(), names.size()}, &traits};
      for (const std::string& name : names) module_.resources.emplace_back(std::get<Resource>(image)).name = name;
      return;
    }
    for (std::uint32_t i = 0; i < element.operands.size(); ++i) {
      const Traits& member = program_.members(element.result)[i];
      MemberPath inner = path;
      inner.push_back(i);
      std::vector<std::string> inner_names = names;
      for (std::string& name : inner_names) name += "." + member.name;
      add_held_images(inner, element.operands[i], member, inner_names);
    }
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
  std::size_t separate_samplers_ = 0;
  std::map<Id, Id> sampler_of_;  ///< by texture
  std::map<MemberPath, HeldImage> held_;
};

}  // namespace

shader::Module reflect(std::unique_ptr<Program> program) {
  shader::Module module{.local_size = program->local_size(), .vulkan = program->vulkan};
  Reflector reflector(*program, module);
  for (const Id variable : program->variables) reflector.declare(variable);
  reflector.place_loose_uniforms();
  for (const Instruction& instruction : program->instructions()) reflector.record(instruction);
  reflect_addresses(*program, module);
  if (program->stage() != shader::Stage::compute) reflect_ports(*program, module);
  module.body = std::move(program);
  return module;
}

}  // namespace glparity::spirv
