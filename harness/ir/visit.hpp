#pragma once

#include <concepts>
#include <variant>

#include "harness/ir/instruction.hpp"

namespace glparity::ir {

/// For a case that takes several actions: `[](const OneOf<Load, Store> auto&) {...}`.
template <class T, class... Actions>
concept OneOf = (std::same_as<T, Actions> || ...);

template <class... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};

/// Calls the case that takes the instruction's action. An action without a case stops the build.
template <class... Cases>
void match(const Instruction& instruction, Cases... cases) {
  std::visit(Overloaded<Cases...>{cases...}, instruction.action);
}

}  // namespace glparity::ir
