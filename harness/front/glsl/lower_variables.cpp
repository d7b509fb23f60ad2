#include <fmt/core.h>

#include "harness/base/errors.hpp"
#include "harness/front/glsl/access.hpp"
#include "harness/front/glsl/lowerer.hpp"
#include "harness/front/glsl/reflect.hpp"

namespace glparity::glsl {

using namespace glslang;

namespace {

/// A larger variable lives in memory even if its indices are constants: every branch copies all slots.
constexpr std::uint64_t max_slot_bytes = 1024;
constexpr std::uint64_t max_local_bytes = std::uint64_t{1} << 20;

bool is_coherent(const TType& type) {
  return type.contains([](const TType* part) { return part->getQualifier().coherent || part->getQualifier().volatil; });
}

/// Blocks, images and samplers take one space for each element of their array.
bool spans_spaces(const TType& type) { return type.getBasicType() == EbtBlock || type.getBasicType() == EbtSampler; }

}  // namespace

bool Lowerer::is_global(const TIntermSymbol& symbol) const { return globals_.contains(symbol.getId()); }

void Lowerer::declare_variables() {
  // The first spaces are the resources, in their order.
  for (std::size_t i = 0; i < module_.resources.size(); ++i) {
    const shader::Resource& resource = module_.resources[i];
    const bool is_image =
        resource.kind == shader::Resource::Kind::image || resource.kind == shader::Resource::Kind::sampler;
    const shader::ImageShape& shape = specialization_.images.at(i).shape;
    builder_.code().spaces.push_back({.name = is_image ? resource.name : resource.instance,
                                      .type = is_image && shape.format != nullptr ? shape.host_type() : resource.type,
                                      .resource = i});
  }
  for (const TIntermNode* node : tree_.globals()) globals_.insert(node->getAsSymbolNode()->getId());
  for (const TIntermNode* node : tree_.top_level()) {
    for_each_access(*node, [this](const Access& access) {
      if (access.dynamic_array_index) indexed_.insert(access.symbol->getId());
    });
  }
  for (const TIntermNode* node : tree_.top_level()) {
    if (node->getAsAggregate() == nullptr || node->getAsAggregate()->getOp() != EOpFunction) continue;
    for_each_access(*node, [this](const Access& access) {
      if (!access.written || !is_global(*access.symbol)) return;
      variable(*access.symbol);
      changing_globals_.insert(access.symbol->getId());
    });
  }
}

ir::Place Lowerer::in_new_space(ir::Space::Kind kind, const shader::Type& type, const ir::Subject& name) {
  std::vector<ir::Space>& spaces = builder_.code().spaces;
  spaces.push_back({.kind = kind, .name = name.name, .type = type});
  return ir::Place::in_spaces(builder_, type, static_cast<std::uint32_t>(spaces.size() - 1), 1, 0, name);
}

ir::Place Lowerer::temporary(const TType& type, ir::Subject name, bool indexed) {
  const shader::Type& layout = types_.emplace_back(laid_out(type, shader::Layout::std430));
  if (layout.size > max_local_bytes) {
    throw Unsupported(
        fmt::format("`{}` has {} bytes; the limit of cpu is {}", name.name, layout.size, max_local_bytes));
  }
  if (indexed || layout.size > max_slot_bytes) return in_new_space(ir::Space::Kind::local, layout, name);
  return ir::Place::in_slots(builder_, layout, builder_.add_slots(layout.size / 4), std::move(name));
}

ir::Place Lowerer::resource_variable(const TIntermSymbol& symbol, const ResourcePlace& found) {
  const shader::Resource& resource = module_.resources[found.resource];
  const auto first = static_cast<std::uint32_t>(found.resource);
  for (std::size_t i = 0; i < found.count; ++i)
    builder_.code().spaces[first + i].coherent = is_coherent(symbol.getType());
  const std::string name = IsAnonymous(symbol.getName()) ? "" : text_of(symbol.getName());
  if (!found.member) {
    return ir::Place::in_spaces(builder_, resource.type, first, static_cast<std::uint32_t>(found.count), 0, name);
  }
  const shader::Member& member = resource.type.members[*found.member];
  return ir::Place::in_spaces(builder_, member.type, first, 1, member.offset, name);
}

ir::Place Lowerer::variable(const TIntermSymbol& symbol) {
  const SymbolId id = symbol.getId();
  if (const auto known = variables_.find(id); known != variables_.end()) return known->second;
  const std::string name = text_of(symbol.getName());
  std::optional<ir::Place> made;
  if (const std::optional<ResourcePlace> found = find_resource(module_.resources, symbol)) {
    made = resource_variable(symbol, *found);
  } else if (symbol.getQualifier().storage == EvqShared) {
    made = in_new_space(ir::Space::Kind::shared,
                        types_.emplace_back(laid_out(symbol.getType(), shader::Layout::std430)), name);
  } else if (symbol.getType().containsOpaque()) {
    // A parameter, which `call` binds to its argument.
    return ir::Place::in_spaces(builder_, types_.emplace_back(), 0, 1, 0, name);
  } else {
    made = temporary(symbol.getType(), name, indexed_.contains(id));
  }
  return variables_.emplace(id, *made).first->second;
}

ir::Place Lowerer::constant_table(const TIntermConstantUnion& node) {
  const shader::Type& type = types_.emplace_back(laid_out(node.getType(), shader::Layout::std430));
  ir::Place table = in_new_space(ir::Space::Kind::table, type, "a constant array");
  std::vector<std::byte>& bytes = builder_.code().spaces.back().table;
  bytes.resize(type.size);
  int next = 0;
  shader::for_each_scalar(type, 0, 0, [&](const shader::Type& scalar, std::uint64_t offset) {
    number_of(node.getConstArray()[next++], scalar.scalar).store(&bytes[offset]);
  });
  return table;
}

ir::Place Lowerer::selected(const TIntermBinary& node) {
  const ir::Place base = place(*node.getLeft());
  if (node.getOp() == EOpVectorSwizzle) {
    std::vector<std::uint32_t> components;
    for (const TIntermNode* component : node.getRight()->getAsAggregate()->getSequence()) {
      components.push_back(component->getAsConstantUnion()->getConstArray()[0].getUConst());
    }
    return base.swizzled(components);
  }
  if (node.getOp() == EOpIndexDirectStruct) {
    return base.member(node.getRight()->getAsConstantUnion()->getConstArray()[0].getUConst());
  }
  const references::Term index = scalar(*node.getRight());
  locate(node);
  const TType& type = node.getLeft()->getType();
  return spans_spaces(type) ? base.space_element(index, type.getOuterArraySize()) : base.element(index);
}

ir::Place Lowerer::place(const Node& node) {
  const TIntermSymbol* const symbol = node.getAsSymbolNode();
  if (symbol != nullptr && symbol->getQualifier().builtIn == EbvNone) {
    locate(node);
    return variable(*symbol);
  }
  if (node.getAsBinaryNode() != nullptr && is_selection(node.getAsBinaryNode()->getOp())) {
    return selected(*node.getAsBinaryNode());
  }
  if (node.getAsConstantUnion() != nullptr && node.isArray()) return constant_table(*node.getAsConstantUnion());
  // Part of a value that is no variable. It has its precision already.
  const references::Terms terms = value(node);
  ir::Place holder = temporary(node.getType(), "a value");
  holder.write(terms, false);
  return holder;
}

references::Terms Lowerer::input(const TIntermSymbol& symbol) {
  const auto axes = [this](ir::Input which) {
    return references::Terms{builder_.input(which, 0), builder_.input(which, 1), builder_.input(which, 2)};
  };
  switch (symbol.getQualifier().builtIn) {
    case EbvGlobalInvocationId:
      return axes(ir::Input::global_id);
    case EbvLocalInvocationId:
      return axes(ir::Input::local_id);
    case EbvWorkGroupId:
      return axes(ir::Input::group_id);
    case EbvNumWorkGroups:
      return axes(ir::Input::group_count);
    case EbvWorkGroupSize:
      return axes(ir::Input::local_size);
    case EbvLocalInvocationIndex:
      return {builder_.input(ir::Input::local_index)};
    default:
      return subgroup_input(symbol);
  }
}

}  // namespace glparity::glsl
