#pragma once

#include "harness/ir/code.hpp"

namespace glparity::ir {

/// Notes the places where a compiler may rewrite float arithmetic into a form with other roundings than regrouping has:
///
/// | Written | May become | Note |
/// |---|---|---|
/// | `a * k + b * k`, `a / k + b / k` | `(a + b) * k`, `(a + b) / k` | a `Rewrite` of the sum |
/// | `(a * k + b * k) * m` | `((a + b) * m) * k` | an `Either` of the sum and `(a + b) * k`, in place of the sum |
/// | `(a + b) * (c + d)`, with `expands_products` | `a * c + a * d + b * c + b * d` | a `Rewrite` of the product |
/// | `x - 1.0 < 1e-8` | `x < 1e-8 + 1.0` | an `Either` in place of the constant, for what moving it may lose |
///
/// `(a + b) * k` needs no note, as the rule for every product allows for `a * k + b * k`.
void note_rewrites(Code& code, bool expands_products);

/// Whether it is the note by which a comparison may see its constant moved to the other side.
bool moves_constant(const Code& code, const Instruction& instruction);

}  // namespace glparity::ir
