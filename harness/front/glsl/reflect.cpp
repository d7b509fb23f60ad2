#include "harness/front/glsl/reflect.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "harness/base/errors.hpp"
#include "harness/front/glsl/access.hpp"

namespace glparity::glsl {

using shader::ImageDimension;
using shader::Layout;
using shader::Member;
using shader::Module;
using shader::Resource;
using shader::Type;

namespace {

using namespace glslang;
using Kind = Resource::Kind;

std::optional<Kind> kind_of(const TType& type) {
  const TStorageQualifier storage = type.getQualifier().storage;
  if (storage == EvqBuffer) return Kind::storage_block;
  if (storage != EvqUniform || type.getQualifier().builtIn != EbvNone) return std::nullopt;
  if (type.getBasicType() == EbtBlock) return Kind::uniform_block;
  if (type.isAtomic()) return Kind::atomic_counters;
  if (type.getBasicType() != EbtSampler) return Kind::loose_uniforms;
  return type.isImage() ? Kind::image : Kind::sampler;
}

std::optional<ImageDimension> dimension_of(const TSampler& sampler) {
  if (sampler.isShadow() || sampler.isMultiSample()) return std::nullopt;
  switch (sampler.dim) {
    case Esd1D:
      return sampler.isArrayed() ? ImageDimension::d1_array : ImageDimension::d1;
    case Esd2D:
      return sampler.isArrayed() ? ImageDimension::d2_array : ImageDimension::d2;
    case Esd3D:
      return ImageDimension::d3;
    case EsdBuffer:
      return ImageDimension::buffer;
    default:
      return std::nullopt;
  }
}

std::string resource_name(const TIntermSymbol& symbol) {
  return text_of(symbol.getBasicType() == EbtBlock ? symbol.getType().getTypeName() : symbol.getName());
}

/// "[0][0]", "[0][1]", ... for an array, and one empty suffix for anything else.
std::vector<std::string> element_suffixes(const TType& type) {
  if (!type.isArray()) return {""};
  std::vector<std::string> suffixes;
  const std::vector<std::string> inner = element_suffixes(TType(type, 0));
  for (int i = 0; i < type.getOuterArraySize(); ++i) {
    for (const std::string& rest : inner) suffixes.push_back(fmt::format("[{}]{}", i, rest));
  }
  return suffixes;
}

class Reflector {
 public:
  Reflector(const SyntaxTree& tree, Module& module) : tree_(tree), module_(module) {}

  void declare(const TIntermSymbol& symbol) {
    const TType& type = symbol.getType();
    if (type.getQualifier().storage == EvqShared) module_.shared_bytes += laid_out(type, Layout::std430).size;
    const std::optional<Kind> kind = kind_of(type);
    if (!kind) return;
    Resource resource{.kind = *kind,
                      .name = resource_name(symbol),
                      .binding = type.getQualifier().hasBinding() ? int(type.getQualifier().layoutBinding) : -1,
                      .declared = tree_.origin(symbol.getLoc())};
    if (*kind == Kind::loose_uniforms || *kind == Kind::atomic_counters) {
      add_member(symbol, std::move(resource));
    } else if (type.getBasicType() == EbtBlock) {
      add_block(symbol, std::move(resource));
    } else if (const std::optional<ImageDimension> dimension = dimension_of(type.getSampler())) {
      resource.dimension = *dimension;
      resource.type = shader::vector_type(scalar_of_type(TType(type.getSampler().type)), 4,
                                          precision_of(type.getQualifier().precision));
      resource.format = shader::find_image_format(TQualifier::getLayoutFormatString(type.getQualifier().getFormat()));
      add_elements(type, resource);
    }
  }

  /// Lays out the loose uniforms, now that all are known.
  void finish() {
    for (Resource& resource : module_.resources) {
      if (resource.kind != Kind::loose_uniforms) continue;
      resource.type = shader::structure_type("", std::move(resource.type.members), Layout::std430);
      resource.initial_bytes.resize(resource.type.size);
      for (std::size_t i = 0; i < initializers_.size(); ++i) {
        if (initializers_[i].empty()) continue;
        int next = 0;
        const Member& member = resource.type.members[i];
        shader::for_each_scalar(member.type, member.offset, 0, [&](const Type& scalar, std::uint64_t offset) {
          number_of(initializers_[i][next++], scalar.scalar).store(&resource.initial_bytes[offset]);
        });
      }
    }
  }

  void record(const Access& access) {
    const TType& type = access.symbol->getType();
    if (!kind_of(type)) return;
    const std::optional<ResourcePlace> place = find_resource(module_.resources, *access.symbol);
    if (!place) throw Unsupported("glparity cannot bind a " + text_of(type.getBasicTypeString()));
    for (Resource& resource : std::span(module_.resources).subspan(place->resource, place->count)) {
      resource.read = resource.read || access.read;
      resource.written = resource.written || access.written;
      const std::size_t member = place->member.value_or(access.member);
      if (member >= resource.uses.size()) continue;
      resource.uses[member].read = resource.uses[member].read || access.read;
      resource.uses[member].written = resource.uses[member].written || access.written;
    }
  }

 private:
  void add_elements(const TType& type, const Resource& pattern) {
    int next_binding = pattern.binding;
    for (const std::string& suffix : element_suffixes(type)) {
      Resource& element = module_.resources.emplace_back(pattern);
      element.name += suffix;
      if (!element.instance.empty()) element.instance += suffix;
      if (pattern.binding >= 0) element.binding = next_binding++;
    }
  }

  void add_block(const TIntermSymbol& symbol, Resource resource) {
    const TType& type = symbol.getType();
    const TLayoutPacking packing = type.getQualifier().layoutPacking;
    if (packing == ElpScalar) throw Unsupported("glparity cannot lay out blocks by GL_EXT_scalar_block_layout");
    resource.driver_layout = packing != ElpStd140 && packing != ElpStd430;
    Type whole = laid_out(type, packing == ElpStd430 ? Layout::std430 : Layout::std140);
    while (whole.kind == Type::Kind::array) whole = Type(whole.element());
    resource.type = std::move(whole);
    resource.uses.resize(resource.type.members.size());
    if (!IsAnonymous(symbol.getName())) resource.instance = text_of(symbol.getName());
    resource.declared = tree_.origin(type.getStruct()->front().loc);
    add_elements(type, resource);
  }

  void add_member(const TIntermSymbol& symbol, Resource pattern) {
    const TType& type = symbol.getType();
    const bool loose = pattern.kind == Kind::loose_uniforms;
    if (loose && type.containsOpaque()) throw Unsupported("glparity cannot bind samplers or images inside a structure");
    Member member{pattern.name, loose ? 0 : std::uint64_t(type.getQualifier().layoutOffset),
                  laid_out(type, Layout::std430)};
    if (loose) {
      pattern.name.clear();
      pattern.binding = -1;
      initializers_.push_back(symbol.getConstArray());
    }
    auto group = std::ranges::find_if(module_.resources, [&pattern](const Resource& other) {
      return other.kind == pattern.kind && other.binding == pattern.binding;
    });
    if (group == module_.resources.end()) group = module_.resources.insert(group, std::move(pattern));
    group->type.kind = Type::Kind::structure;
    group->type.size = std::max(group->type.size, member.offset + member.type.size);
    group->type.members.push_back(std::move(member));
    group->uses.push_back(
        {.has_initializer = !symbol.getConstArray().empty(),
         .location = type.getQualifier().hasLocation() ? int(type.getQualifier().layoutLocation) : -1});
  }

  const SyntaxTree& tree_;
  Module& module_;
  std::vector<TConstUnionArray> initializers_;
};

}  // namespace

void reflect(const SyntaxTree& tree, Module& module) {
  for (int axis = 0; axis < 3; ++axis) module.local_size.at(axis) = tree.intermediate().getLocalSize(axis);
  Reflector reflector(tree, module);
  for (const TIntermNode* global : tree.globals()) reflector.declare(*global->getAsSymbolNode());
  reflector.finish();
  // Linking has removed the functions that `main` does not reach.
  for_each_access(*tree.intermediate().getTreeRoot(), [&](const Access& access) { reflector.record(access); });
}

std::optional<ResourcePlace> find_resource(std::span<const Resource> resources, const TIntermSymbol& symbol) {
  const std::optional<Kind> kind = kind_of(symbol.getType());
  if (!kind) return std::nullopt;
  const std::string name = resource_name(symbol);
  for (std::size_t i = 0; i < resources.size(); ++i) {
    const Resource& resource = resources[i];
    if (resource.kind != kind) continue;
    if (kind == Kind::loose_uniforms || kind == Kind::atomic_counters) {
      const auto member = std::ranges::find(resource.type.members, name, &Member::name);
      if (member != resource.type.members.end()) return ResourcePlace{i, 1, member - resource.type.members.begin()};
    } else if (resource.name.substr(0, resource.name.find('[')) == name) {
      return ResourcePlace{i, symbol.isArray() ? std::size_t(symbol.getType().getCumulativeArraySize()) : 1};
    }
  }
  return std::nullopt;
}

}  // namespace glparity::glsl
