#pragma once

#include "harness/random/tree_edits.hpp"

// The rewrites for known bugs in loops, calls and barriers, named after their cases in suites/driver-bugs.

namespace glparity::random {

void memory_barrier(Tree& tree, const Surroundings& around);
void stale_turn(Tree& loop, const Surroundings& around);
void continue_in_switch(Tree& tree, const Surroundings& around);
void continue_in_do(Tree& tree, const Surroundings& around);
void first_turn(Tree& loop, const Surroundings& around);
void stale_test(Tree& loop, const Surroundings& around);
void assigned_index(Tree& assignment, const Surroundings& around);
void default_return(Tree& tree, const Surroundings& around);
void refused_continue(Tree& loop, const Surroundings& around);
void early_choice(Tree& call, const Surroundings& around);
void member_alias(Tree& tree, const Surroundings& around);
void uniform_xor(Tree& tree, const Surroundings& around);
void late_argument(Tree& call, const Surroundings& around);
void late_index(Tree& call, const Surroundings& around);
void stale_copy(Tree& call, const Surroundings& around);
void integer_as_float(Tree& link, const Surroundings& around);

}  // namespace glparity::random
