#include "harness/backends/gl/explicit_bindings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <span>
#include <string_view>
#include <vector>

#include "harness/front/glsl/tokens.hpp"

namespace glparity::gl {

using shader::Resource;

namespace {

struct Rebinding {
  int binding;
  bool had_one;
};
using Bindings = std::map<std::string, Rebinding, std::less<>>;

std::string declared_name(const Resource& resource) { return resource.name.substr(0, resource.name.find('[')); }

/// New bindings by declared name; none if the kernel's own are distinct.
Bindings reassigned(const shader::Module& module, Resource::Kind kind) {
  std::set<std::string> used;
  std::set<int> taken;
  bool collide = false;
  for (const Resource& resource : module.resources) {
    if (resource.kind != kind || resource.port || !(resource.read || resource.written)) continue;
    used.insert(declared_name(resource));
    collide = !taken.insert(std::max(resource.binding, 0)).second || collide;
  }
  Bindings bindings;
  int next = 0;
  for (const Resource& resource : module.resources) {
    // The elements of an array follow one another, and take a binding each whether they are used or not.
    if (collide && resource.kind == kind && !resource.port && used.contains(declared_name(resource))) {
      bindings.emplace(declared_name(resource), Rebinding{next++, resource.binding >= 0});
    }
  }
  return bindings;
}

bool is_image_type(std::string_view word) {
  return word.starts_with("image") || word.starts_with("iimage") || word.starts_with("uimage");
}

/// The value of the last `binding =` among the qualifiers with which `before` ends; empty if they have none.
std::string_view binding_value(std::span<const glsl::Token> before) {
  const char* end = nullptr;
  int depth = 0;
  for (std::size_t i = before.size(); i-- > 1 && before[i] != ";" && before[i] != "}" && before[i] != "#";) {
    if (before[i] == ")") ++depth;
    if (before[i] == "(") --depth;
    if (depth != 1) continue;
    if (before[i] == ")" || before[i] == ",") end = before[i].text.begin();
    if (before[i] == "=" && before[i - 1] == "binding") return {before[i].text.end(), end};
  }
  return {};
}

}  // namespace

std::string with_distinct_bindings(const shader::Module& module, std::string unit) {
  const Bindings blocks = reassigned(module, Resource::Kind::storage_block);
  const Bindings images = reassigned(module, Resource::Kind::image);
  if (blocks.empty() && images.empty()) return unit;

  const std::vector<glsl::Token> tokens = glsl::tokenize(unit);
  std::string result;
  const char* copied = unit.data();
  bool in_uniform = false;
  for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
    in_uniform = tokens[i] == "uniform" || (in_uniform && tokens[i] != ";");
    if (tokens[i] != "buffer" && !(in_uniform && is_image_type(tokens[i].text))) continue;
    const Bindings& bindings = tokens[i] == "buffer" ? blocks : images;
    const auto binding = bindings.find(tokens[i + 1].text);
    if (binding == bindings.end()) continue;
    const auto [number, had_one] = binding->second;
    const std::string_view old = had_one ? binding_value(std::span(tokens).first(i)) : tokens[i].text.substr(0, 0);
    if (had_one && (old.empty() || old.begin() < copied)) continue;
    result.append(copied, old.begin()).append(std::ranges::count(old, '\n'), '\n');
    result += had_one ? fmt::format(" {}", number) : fmt::format("layout(binding = {}) ", number);
    copied = old.end();
  }
  return result.append(unit, copied - unit.data());
}

}  // namespace glparity::gl
