#pragma once

#include <cstdint>
#include <set>
#include <utility>
#include <vector>

#include "harness/analysis/simulated/driver.hpp"
#include "harness/ir/code.hpp"
#include "harness/shader/module.hpp"

namespace glparity::simulated {

/// A place where a driver has used a freedom.
struct Use {
  Freedom freedom = Freedom::fusing;
  Line line;
  ir::Site site;
};

/// Where in one kernel a driver may use its freedoms, and where it has.
class Scope {
 public:
  /// `driver` and `module` must outlive it.
  Scope(const Driver& driver, const shader::Module& module) : driver_(driver), module_(module) {}

  /// Before any other call.
  void set_sites(std::vector<ir::Site> sites);

  [[nodiscard]] const Driver& driver() const { return driver_; }
  [[nodiscard]] bool may_use(Freedom freedom, const ir::Instruction& instruction) const {
    return driver_.freedoms.has(freedom) && (!driver_.lines || covers_[instruction.site]);
  }
  /// The same, for a caller that will then use it.
  bool uses(Freedom freedom, const ir::Instruction& instruction);

  [[nodiscard]] std::vector<Use> all_uses() const;

 private:
  [[nodiscard]] Line line_of(const ir::Site& site) const;

  const Driver& driver_;
  const shader::Module& module_;
  std::vector<ir::Site> sites_;
  std::vector<bool> covers_;  ///< by site
  std::set<std::pair<Freedom, std::uint32_t>> used_;
};

}  // namespace glparity::simulated
