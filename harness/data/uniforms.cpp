#include "harness/data/uniforms.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "harness/base/suggest.hpp"
#include "harness/data/encode.hpp"
#include "harness/data/resources.hpp"
#include "harness/data/types.hpp"
#include "harness/data/values.hpp"
#include "harness/runtime/resources.hpp"

namespace glparity::data {

using shader::Member;
using shader::Resource;
using shader::Type;

namespace {

/// What follows `member` in `name`, if `name` is that member or a part of it.
std::optional<std::string> path_after(std::string_view name, std::string_view member) {
  if (!name.starts_with(member) || word_length(name.substr(member.size())) != 0) return std::nullopt;
  return std::string(name.substr(member.size()));
}

/// The part of a uniform that a location stands for: each element of an array and member of a structure has its own.
std::optional<std::string> path_at_location(const Type& type, std::int64_t& location) {
  if (type.kind != Type::Kind::array && type.kind != Type::Kind::structure) {
    return location-- == 0 ? std::optional<std::string>("") : std::nullopt;
  }
  const bool is_array = type.kind == Type::Kind::array;
  for (std::size_t i = 0; i < (is_array ? type.count : type.members.size()); ++i) {
    const Member& member = type.members[is_array ? 0 : i];
    if (const auto rest = path_at_location(member.type, location)) {
      return (is_array ? fmt::format("[{}]", i) : "." + member.name) + *rest;
    }
  }
  return std::nullopt;
}

std::optional<std::string> path_in_member(const Resource& resource, std::size_t member, const std::string& name) {
  std::int64_t location = 0;
  if (const auto [stop, error] = std::from_chars(name.data(), name.data() + name.size(), location);
      error == std::errc{}) {
    if (resource.uses[member].location < 0 || stop != name.data() + name.size()) return std::nullopt;
    location -= resource.uses[member].location;
    return path_at_location(resource.type.members[member].type, location);
  }
  const std::string& own_name = resource.type.members[member].name;
  if (auto path = path_after(name, own_name)) return path;
  const std::size_t dot = name.find('.');
  const std::string_view block = std::string_view(name).substr(0, dot);
  if (dot == std::string::npos || (block != resource.name && block != resource.instance)) return std::nullopt;
  return path_after(std::string_view(name).substr(dot + 1), own_name);
}

}  // namespace

Uniforms::Uniforms(std::shared_ptr<const shader::Module> module, const Scope& scope, bool gl_rules)
    : module_(std::move(module)), scope_(&scope), gl_rules_(gl_rules) {
  for (const Resource& resource : module_->resources) {
    State& state = states_.emplace_back();
    if (!runtime::holds_uniforms(resource)) continue;
    state.bytes = resource.initial_bytes;
    state.bytes.resize(resource.type.size);
    state.is_set.resize(resource.type.members.size());
  }
}

std::vector<Uniforms::Place> Uniforms::places_of(const std::string& name) const {
  std::vector<Place> places;
  for (std::size_t resource = 0; resource < states_.size(); ++resource) {
    for (std::size_t member = 0; member < states_[resource].is_set.size(); ++member) {
      if (module_->resources[resource].uses[member].is_address) continue;
      if (auto path = path_in_member(module_->resources[resource], member, name)) {
        places.push_back({resource, member, std::move(*path)});
      }
    }
  }
  // A loose uniform has no longer name to fall back on, so it keeps the short one.
  const auto loose = std::ranges::find(places, Resource::Kind::loose_uniforms,
                                       [this](const Place& place) { return module_->resources[place.resource].kind; });
  return loose == places.end() ? places : std::vector{*loose};
}

void Uniforms::unknown(const std::string& name, int line) const {
  if (const auto found = resources_named(*module_, name); !found.empty()) {
    scope_->fail(line, fmt::format("`{}` is the {}, not a uniform; bind a buffer to it", name,
                                   describe(module_->resources[found[0]])));
  }
  std::vector<std::string> known;
  for (const Resource& resource : module_->resources) {
    if (runtime::holds_uniforms(resource))
      std::ranges::transform(resource.type.members, std::back_inserter(known), &Member::name);
  }
  scope_->fail(line, fmt::format("the kernel has no uniform `{}`; {}", name, base::suggest(name, known)));
}

Uniforms::Place Uniforms::place_of(const std::string& name, int line) const {
  const std::vector<Place> places = places_of(name);
  if (places.empty()) unknown(name, line);
  if (places.size() > 1) {
    scope_->fail(line,
                 fmt::format("two uniform blocks have a member `{0}`; write `{1}.{0}` or `{2}.{0}`", name,
                             module_->resources[places[0].resource].name, module_->resources[places[1].resource].name));
  }
  return places.front();
}

model::View Uniforms::view_of(const Place& place, int line) const {
  const Member& member = module_->resources[place.resource].type.members[place.member];
  return select({member.name, 0, member.offset, member.type}, place.path, *scope_, line);
}

void Uniforms::set(const std::string& name, const model::Value& value) {
  const auto* const members = std::get_if<model::Value::Table>(&value.data);
  if (members != nullptr && !members->empty() && (!knows(name) || type_of(name).kind == Type::Kind::structure)) {
    for (const model::Field& member : *members) set(name + "." + member.name, member.value);
    return;
  }
  const Place place = place_of(name, value.line);
  const model::View view = view_of(place, value.line);
  const Encoder encoder(*scope_, name);
  const std::vector<model::KnownValue> values =
      gl_rules_ ? encoder.elements(value, view.type) : encoder.exactly(value, view.type);

  State& state = states_[place.resource];
  std::erase_if(state.roundings,
                [&](const runtime::Rounding& old) { return old.offset - view.offset < view.type.size; });
  std::size_t next = 0;
  shader::for_each_scalar(view.type, view.offset, 0, [&](const Type&, std::uint64_t offset) {
    if (next < values.size()) store_value(values[next++], offset, state.bytes, state.roundings);
  });
  state.is_set[place.member] = true;
}

std::string Uniforms::name_of(std::size_t resource, const Member& member) const {
  return places_of(member.name).size() == 1 && places_of(member.name).front().resource == resource
             ? member.name
             : module_->resources[resource].name + "." + member.name;
}

bool Uniforms::has_values(std::size_t resource) const {
  return std::ranges::count(states_[resource].is_set, true) != 0;
}

std::vector<const Member*> Uniforms::missing(std::size_t resource) const {
  const Resource& block = module_->resources[resource];
  std::vector<const Member*> members;
  for (std::size_t i = 0; i < states_[resource].is_set.size(); ++i) {
    if (block.uses[i].read && !block.uses[i].has_initializer && !block.uses[i].is_address &&
        !states_[resource].is_set[i]) {
      members.push_back(&block.type.members[i]);
    }
  }
  return members;
}

}  // namespace glparity::data
