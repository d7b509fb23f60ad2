#include "harness/front/glsl/relaxed.hpp"

#include <algorithm>

#include "harness/base/errors.hpp"
#include "harness/front/glsl/tokens.hpp"

namespace glparity::glsl {

using shader::Member;
using shader::Resource;

namespace {

/// The resource of that kind which has a member of that name, and the member's number.
std::pair<const Resource*, std::size_t> counterpart(const shader::Module& as_gl, Resource::Kind kind,
                                                    const std::string& name) {
  for (const Resource& resource : as_gl.resources) {
    const auto member = std::ranges::find(resource.type.members, name, &Member::name);
    if (resource.kind == kind && member != resource.type.members.end())
      return {&resource, member - resource.type.members.begin()};
  }
  return {};
}

void restore_initializers(Resource& loose, const shader::Module& as_gl) {
  for (std::size_t i = 0; i < loose.uses.size(); ++i) {
    const Member& member = loose.type.members[i];
    const auto [original, index] = counterpart(as_gl, loose.kind, member.name);
    if (original == nullptr || !original->uses[index].has_initializer) continue;
    loose.uses[i].has_initializer = true;
    std::vector<numeric::Number> numbers;
    const Member& same = original->type.members[index];
    for_each_scalar(same.type, same.offset, 0, [&, from = original](const shader::Type& scalar, std::uint64_t offset) {
      numbers.push_back(numeric::Number::load(scalar.scalar, &from->initial_bytes[offset]));
    });
    std::size_t next = 0;
    for_each_scalar(member.type, member.offset, 0, [&](const shader::Type& /*scalar*/, std::uint64_t offset) {
      numbers.at(next++).store(&loose.initial_bytes[offset]);
    });
  }
}

void restore_counters(Resource& counters, const shader::Module& as_gl) {
  for (const Member& member : counters.type.members) {
    const auto [original, index] = counterpart(as_gl, counters.kind, member.name);
    if (original == nullptr || original->type.members[index].offset != member.offset)
      throw Unsupported("for Vulkan glslang packs atomic counters, and `" + member.name + "` has another offset");
    counters.binding = original->binding;
  }
}

}  // namespace

std::string relaxed(std::string_view unit, shader::Language language) {
  const std::vector<Token> tokens = code_tokens(unit);
  TokenEditor editor(unit);
  bool in_layout = false;
  for (const Token& token : tokens) {
    in_layout = token == "layout" || (in_layout && token != ")");
    // The host has such blocks in std140.
    if (in_layout && (layout_id(token) == "shared" || layout_id(token) == "packed")) editor.replace(token, "std140");
  }
  if (std::ranges::count(tokens, "buffer", &Token::text) > 0)
    editor.insert_before(tokens.front(), "layout(std140) buffer; ");
  const std::string text = editor.text();
  language.version = std::max(language.version, language.es ? 310 : 450);
  return "#version " + language.name() + text.substr(text.find('\n'));
}

void restore_resources(shader::Module& module, const shader::Module* as_gl) {
  for (Resource& resource : module.resources) {
    if (resource.name == loose_block) {
      resource.kind = Resource::Kind::loose_uniforms;
      resource.name = resource.type.name = "";
      resource.binding = -1;
      resource.initial_bytes.resize(resource.type.size);
      if (as_gl != nullptr) restore_initializers(resource, *as_gl);
    } else if (resource.name.starts_with("gl_AtomicCounterBlock") && as_gl != nullptr) {
      resource.kind = Resource::Kind::atomic_counters;
      resource.name = resource.type.members.front().name;
      restore_counters(resource, *as_gl);
    } else if (as_gl != nullptr) {
      // In GL the elements of an array have consecutive bindings.
      const auto same = std::ranges::find_if(as_gl->resources, [&resource](const Resource& other) {
        return other.kind == resource.kind && other.name == resource.name;
      });
      if (same != as_gl->resources.end()) resource.binding = same->binding;
      resource.descriptor = {};
    }
  }
}

}  // namespace glparity::glsl
