#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "harness/data/scope.hpp"
#include "harness/shader/module.hpp"

namespace glparity::data {

/// The values of a kernel's loose uniforms and uniform blocks, by the index of their resource.
class Uniforms {
 public:
  /// With `gl_rules` a value may cover only the start of an array.
  Uniforms(std::shared_ptr<const shader::Module> module, const Scope& scope, bool gl_rules);

  void set(const std::string& name, const model::Value& value);
  /// Of what `set` would set, with its errors for a wrong name.
  [[nodiscard]] shader::Type type_of(const std::string& name) const { return view_of(place_of(name, 0), 0).type; }
  /// The same with its offset, and the index of its resource.
  [[nodiscard]] std::pair<std::size_t, model::View> locate(const std::string& name) const {
    const Place place = place_of(name, 0);
    return {place.resource, view_of(place, 0)};
  }

  [[nodiscard]] const std::vector<std::byte>& bytes(std::size_t resource) const { return states_[resource].bytes; }
  [[nodiscard]] const std::vector<runtime::Rounding>& roundings(std::size_t resource) const {
    return states_[resource].roundings;
  }
  [[nodiscard]] bool has_values(std::size_t resource) const;
  /// The members that the kernel reads, and that have neither a value nor an initializer.
  [[nodiscard]] std::vector<const shader::Member*> missing(std::size_t resource) const;

  /// The shortest name by which `set` takes a member.
  [[nodiscard]] std::string name_of(std::size_t resource, const shader::Member& member) const;
  /// Whether `set` takes this name.
  [[nodiscard]] bool knows(const std::string& name) const { return !places_of(name).empty(); }

 private:
  struct State {
    std::vector<std::byte> bytes;
    std::vector<runtime::Rounding> roundings;
    std::vector<bool> is_set;  ///< by member
  };
  struct Place {
    std::size_t resource;
    std::size_t member;
    std::string path;  ///< inside the member
  };

  [[nodiscard]] std::vector<Place> places_of(const std::string& name) const;
  [[nodiscard]] Place place_of(const std::string& name, int line) const;
  [[nodiscard]] model::View view_of(const Place& place, int line) const;
  [[noreturn]] void unknown(const std::string& name, int line) const;

  std::shared_ptr<const shader::Module> module_;
  const Scope* scope_;
  bool gl_rules_;
  std::vector<State> states_;
};

}  // namespace glparity::data
