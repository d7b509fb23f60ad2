#include "harness/front/spirv/for_driver.hpp"

#include <algorithm>
#include <bit>
#include <iterator>
#include <utility>

#include "harness/base/errors.hpp"
#include "harness/front/spirv/accesses.hpp"
#include "harness/front/spirv/types.hpp"
#include "harness/front/spirv/words.hpp"

namespace glparity::spirv {

using spv::Decoration;
using enum spv::Op;

namespace {

class Wirer {
 public:
  Wirer(const shader::Module& module, const Wiring& wiring)
      : module_(module), program_(dynamic_cast<const Program&>(*module.body)), wiring_(wiring) {}

  DriverModule wire() && {
    result_.entry = program_.entry_name();
    for (const Id variable : program_.variables) bind(variable);
    locate_ports();
    capture();
    if (wiring_.draws_points) plan_point_size();
    bool is_decorated = false;
    result_.words = rewritten(
        Words(program_.words().begin(), program_.words().end()), [&](Words& out, spv::Op op, Operands operands) {
          // Decorations end where the types begin.
          if (op >= OpTypeVoid && op <= OpTypeForwardPointer && !std::exchange(is_decorated, true))
            out.insert(out.end(), decorations_.begin(), decorations_.end());
          if (op == OpFunction) std::ranges::copy(std::exchange(globals_, {}), std::back_inserter(out));
          if (is_at_start_ && op != OpLabel && op != OpVariable && op != OpLine && op != OpNoLine && op != OpExtInst)
            std::ranges::copy(std::exchange(first_statements_, {}), std::back_inserter(out));
          is_at_start_ = is_at_start_ || (op == OpFunction && operands[1] == program_.entry_point().id);
          copy(out, op, operands);
        });
    result_.words[bound_word] = bound_;
    result_.has_float_atomics = std::ranges::any_of(program_.instructions(), [this](const Instruction& each) {
      return is_atomic(each.op) && is_float(component_type(program_, program_.pointee(each.operands[0])));
    });
    return std::move(result_);
  }

 private:
  void decorate(Id id, Decoration decoration, std::uint32_t value) {
    append(decorations_, OpDecorate, std::array{id, static_cast<std::uint32_t>(decoration), value});
  }

  void decorate(const PortPlace& port, Decoration decoration, std::uint32_t value) {
    const Id type = program_.pointee(port.variable);
    if (!port.part) return decorate(port.variable, decoration, value);
    append(decorations_, OpMemberDecorate, std::array{type, *port.part, static_cast<std::uint32_t>(decoration), value});
  }

  void bind(Id variable) {
    const spv::StorageClass storage{program_[variable].operands[0]};
    const auto place = program_.places.find(variable);
    result_.initializes_shared |= storage == spv::StorageClass::Workgroup && program_[variable].operands.size() > 1;
    if (storage == spv::StorageClass::PushConstant && module_.resources[place->second.resource].read)
      result_.push_constants = place->second.resource;
    if (storage != spv::StorageClass::UniformConstant && storage != spv::StorageClass::Uniform &&
        storage != spv::StorageClass::StorageBuffer)
      return;
    Descriptor descriptor{.binding = wiring_.first_binding + bindings_++};
    decorate(variable, Decoration::DescriptorSet, 0);
    decorate(variable, Decoration::Binding, descriptor.binding);
    const Id type = program_.pointee(variable);
    const auto add = [&descriptor](const ResourcePlace& of) {
      for (std::size_t i = 0; i < of.count; ++i) descriptor.resources.push_back(of.resource + i);
    };
    if (place != program_.places.end()) {
      const shader::Resource& resource = module_.resources[place->second.resource];
      if (!is_named(variable)) return;
      if (resource.kind == shader::Resource::Kind::sampler && without_arrays(program_, type).op == OpTypeImage)
        descriptor.kind = Descriptor::Kind::texture;
      add(place->second);
      descriptor.count = static_cast<std::uint32_t>(place->second.count);
    } else if (without_arrays(program_, type).op == OpTypeSampler && is_named(variable)) {
      descriptor.kind = Descriptor::Kind::sampler;
      descriptor.count = static_cast<std::uint32_t>(scalar_count(program_, type));
      if (const auto textures = program_.textures_of.find(variable); textures != program_.textures_of.end()) {
        for (const Id texture : textures->second) add(program_.places.at(texture));
      }
    } else {
      return;
    }
    result_.descriptors.push_back(std::move(descriptor));
  }

  /// Whether some function has it as an operand, for which Vulkan wants a descriptor.
  [[nodiscard]] bool is_named(Id variable) const {
    return std::ranges::any_of(program_.functions(), [&](const auto& entry) {
      return std::ranges::any_of(entry.second.body, [variable](const Instruction& use) {
        const bool takes_pointer = use.op == OpLoad || use.op == OpStore || use.op == OpAccessChain ||
                                   use.op == OpArrayLength || use.op == OpImageTexelPointer || use.op == OpCopyObject;

        const bool takes_several = use.op == OpFunctionCall || use.op == OpCopyMemory || use.op == OpExtInst;
        return takes_several ? std::ranges::count(use.operands.subspan(use.op == OpExtInst ? 2 : 0), variable) > 0
                             : takes_pointer && use.operands[0] == variable;
      });
    });
  }

  /// Those that the wiring leaves out go after all others.
  void locate_ports() {
    std::map<Id, std::uint32_t> locations;
    for (const PortPlace& port : program_.ports) {
      const auto wanted = wiring_.locations.find(port.resource);
      if (wanted == wiring_.locations.end()) continue;
      const Id whole = program_.pointee(port.variable);
      std::uint32_t before = 0;
      for (std::uint32_t i = 0; i < port.part.value_or(0); ++i)
        before += locations_of(held_type(program_, part_type(program_, whole, i), {}));
      if (wanted->second < before ||
          locations.try_emplace(port.variable, wanted->second - before).first->second != wanted->second - before)
        throw Unsupported("the members of an interface block do not line up between the stages");
    }
    std::map<spv::StorageClass, std::uint32_t> next;
    for (const bool is_wired : {true, false}) {
      for (const Id variable : program_.variables) {
        const spv::StorageClass storage = program_.storage(variable);
        if ((storage != spv::StorageClass::Input && storage != spv::StorageClass::Output) || is_builtin(variable) ||
            locations.contains(variable) != is_wired)
          continue;
        const std::uint32_t location = is_wired ? locations[variable] : next[storage];
        next[storage] =
            std::max(next[storage], location + locations_of(held_type(program_, program_.pointee(variable), {})));
        decorate(variable, Decoration::Location, location);
      }
    }
  }

  [[nodiscard]] bool is_builtin(Id variable) const {
    const std::vector<Traits>& members = program_.members(program_.pointee(variable));
    return program_.traits(variable).has(Decoration::BuiltIn) ||
           (!members.empty() && members.front().has(Decoration::BuiltIn));
  }

  void capture() {
    std::uint32_t offset = 0;
    std::set<Id> variables;
    for (const std::size_t resource : wiring_.captured) {
      const PortPlace& port = *std::ranges::find(program_.ports, resource, &PortPlace::resource);
      const Id whole = program_.pointee(port.variable);
      decorate(port, Decoration::Offset, offset);
      offset += 4 * static_cast<std::uint32_t>(
                        scalar_count(program_, port.part ? part_type(program_, whole, *port.part) : whole));
      variables.insert(port.variable);
    }
    for (const Id variable : variables) {
      decorate(variable, Decoration::XfbBuffer, 0);
      decorate(variable, Decoration::XfbStride, offset);
    }
  }

  /// The type with these operands, which a module may declare only once.
  Id scalar_type(spv::Op op, const Words& operands) {
    for (const Instruction& each : program_.instructions()) {
      if (each.op == op && std::ranges::equal(each.operands, operands)) return each.result;
    }
    Words all{bound_++};
    all.insert(all.end(), operands.begin(), operands.end());
    append(globals_, op, all);
    return all.front();
  }

  /// Has the shader start with `gl_PointSize = 1.0`.
  void plan_point_size() {
    constexpr auto output = static_cast<std::uint32_t>(spv::StorageClass::Output);
    constexpr auto point_size = static_cast<std::uint32_t>(spv::BuiltIn::PointSize);
    const auto is_size = [](const Traits& traits) {
      return std::cmp_equal(traits.number(Decoration::BuiltIn, -1), point_size);
    };
    const Id real = scalar_type(OpTypeFloat, {32});
    const Id one = bound_++;
    const Id pointer = bound_++;
    append(globals_, OpConstant, std::array{real, one, std::bit_cast<std::uint32_t>(1.0F)});
    append(globals_, OpTypePointer, std::array{pointer, output, real});
    Id target = 0;
    for (const Id variable : program_.variables) {
      const std::vector<Traits>& members = program_.members(program_.pointee(variable));
      if (is_size(program_.traits(variable))) target = size_holder_ = variable;
      const auto member = std::ranges::find_if(members, is_size);
      if (member == members.end()) continue;
      const Id word = scalar_type(OpTypeInt, {32, 0});
      const Id index = bound_++;
      append(globals_, OpConstant, std::array{word, index, static_cast<std::uint32_t>(member - members.begin())});
      target = bound_++;
      size_holder_ = variable;
      append(first_statements_, OpAccessChain, std::array{pointer, target, variable, index});
    }
    if (target == 0) {
      target = size_holder_ = bound_++;
      append(globals_, OpVariable, std::array{pointer, target, output});
      decorate(target, Decoration::BuiltIn, point_size);
    }
    append(first_statements_, OpStore, std::array{target, one});
  }

  /// Without the idle inputs, which the stage before would have to write.
  [[nodiscard]] Words with_used_interface(Operands entry_point) const {
    Words kept(entry_point.begin(), entry_point.end());
    const auto interface = kept.begin() + 3 + (std::ssize(program_.entry_name()) / 4);
    kept.erase(
        std::remove_if(interface, kept.end(),
                       [this](Id id) { return program_.storage(id) == spv::StorageClass::Input && !is_named(id); }),
        kept.end());
    if (size_holder_ != 0 && std::count(interface, kept.end(), size_holder_) == 0) kept.push_back(size_holder_);
    return kept;
  }

  void copy(Words& out, spv::Op op, Operands operands) {
    const bool captures = !wiring_.captured.empty();
    if (op == OpDecorate || op == OpMemberDecorate) {
      const Decoration decoration{operands[op == OpDecorate ? 1 : 2]};
      if (decoration == Decoration::Binding || decoration == Decoration::DescriptorSet ||
          decoration == Decoration::Location || decoration == Decoration::Component)
        return;
    }
    if (op == OpCapability && result_.capabilities.empty() && captures) {
      result_.capabilities.push_back(spv::Capability::TransformFeedback);
      append(out, op, std::array{static_cast<std::uint32_t>(spv::Capability::TransformFeedback)});
    }
    if (op == OpCapability) result_.capabilities.push_back(spv::Capability{operands[0]});
    if (op == OpExtension) result_.extensions.push_back(string_in(operands));
    result_.sets_local_size_by_id |= op == OpExecutionModeId;
    append(out, op, op == OpEntryPoint ? Operands(with_used_interface(operands)) : operands);
    if (op == OpEntryPoint && captures)
      append(out, OpExecutionMode, std::array{operands[1], static_cast<std::uint32_t>(spv::ExecutionMode::Xfb)});
  }

  const shader::Module& module_;
  const Program& program_;
  const Wiring& wiring_;
  DriverModule result_;
  Words decorations_;
  std::uint32_t bindings_ = 0;
  Id bound_ = program_.words()[bound_word];
  Id size_holder_ = 0;  ///< the variable with the point size
  Words globals_;
  Words first_statements_;
  bool is_at_start_ = false;  ///< the entry point has begun
};

}  // namespace

DriverModule for_driver(const shader::Module& module, const Wiring& wiring) {
  const std::string& obstacle = dynamic_cast<const Program&>(*module.body).obstacle;
  if (!obstacle.empty()) throw Unsupported(obstacle);
  DriverModule code = Wirer(module, wiring).wire();
  code.needs_scalar_layout = !fault_in(code.words, false).empty();
  if (const std::string fault = code.needs_scalar_layout ? fault_in(code.words) : ""; !fault.empty())
    throw Unsupported("glslang makes no valid SPIR-V for Vulkan of the kernel: " + fault.substr(0, fault.find('\n')));
  return code;
}

Words words_for_driver(const shader::Module& module) { return Wirer(module, {}).wire().words; }

std::uint32_t locations_of(const shader::Type& type) {
  using enum shader::Type::Kind;
  if (type.kind == scalar || type.kind == vector) return type.size > 16 ? 2 : 1;
  std::uint32_t count = 0;
  for (const shader::Member& member : type.members) count += locations_of(member.type);
  return type.kind == structure ? count : count * static_cast<std::uint32_t>(type.count);
}

}  // namespace glparity::spirv
