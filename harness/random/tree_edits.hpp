#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

#include "harness/random/tree.hpp"
#include "harness/shader/target.hpp"

// What the rewrites of known bugs are made of.

namespace glparity::random {

/// What a rewrite may ask about a tree beside the tree itself.
struct Surroundings {
  const TreeKernel& kernel;
  const shader::Target& target;
};

bool is_one_of(const Tree& tree, std::initializer_list<std::string_view> families);
bool is_wide(const Shape& shape);
bool is_mediump(const Surroundings& around);
/// In any lane and component.
bool takes_value(const Tree& tree, const Surroundings& around, bool (*is_it)(double));

/// The tree becomes `$0` of `text`.
void wrap(Tree& tree, std::string text);

/// The same value in a highp variable, of which a compiler knows nothing.
void hide(Tree& tree);
void hide_operands(Tree& tree);
void hide_constant_operands(Tree& tree);
/// A compiler can only fold what has the same value in every lane, though an input may stand in it.
void hide_foldable_operands(Tree& tree, const Surroundings& around);

/// Where `condition` holds, the value becomes `other`. In both, `argument` is the first operand, `$t` the value, and
/// `#` the component.
void correct(Tree& tree, std::string_view condition, std::string_view other);

}  // namespace glparity::random
