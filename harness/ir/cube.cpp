#include "harness/ir/cube.hpp"

namespace glparity::ir {

using references::Op;
using references::Term;
using references::Terms;

namespace {

Term by_face(Term face, Term x, Term y, Term z) { return select(face < 2, x, select(face < 4, y, z)); }

Term signed_by(Term face, Term value) { return select(equals(face & 1, 0), value, -value); }

Terms from_face(Term face, Term sc, Term tc, Term ma) {
  return {by_face(face, signed_by(face, ma), sc, signed_by(face, sc)), by_face(face, -tc, signed_by(face, ma), -tc),
          by_face(face, signed_by(face, -sc), signed_by(face, tc), signed_by(face, ma))};
}

}  // namespace

Term face_of(const Terms& direction) {
  const Term x = apply(Op::abs, direction[0]);
  const Term y = apply(Op::abs, direction[1]);
  const Term z = apply(Op::abs, direction[2]);
  const auto face = [&](int axis) {
    const auto number = [&](int value) { return x.algebra->constant(numeric::Number::of(value)); };
    return select(direction[axis] < 0, number((2 * axis) + 1), number(2 * axis));
  };
  return select((z >= x) & (z >= y), face(2), select(y >= x, face(1), face(0)));
}

Terms onto_face(Term face, const Terms& direction) {
  const Term x = direction[0];
  const Term y = direction[1];
  const Term z = direction[2];
  return {by_face(face, signed_by(face, -z), x, signed_by(face, x)), by_face(face, -y, signed_by(face, z), -y),
          signed_by(face, by_face(face, x, y, z))};
}

Terms across_edge(const Terms& position, Term size) {
  // In half texels from the middle of the cube, a face is `size` away, and the centres on it at most `size - 1`.
  const Term u = (position[0] * 2) + 1 - size;
  const Term v = (position[1] * 2) + 1 - size;
  const Term is_beyond = max(apply(Op::abs, u), apply(Op::abs, v)) > size;
  const Term face = position[2] % 6;
  const Terms centre = from_face(face, clamp(u, -size, size), clamp(v, -size, size), size - 1);
  const Term next = face_of(centre);
  const Terms there = onto_face(next, centre);
  return {select(is_beyond, (there[0] + size - 1) >> 1, position[0]),
          select(is_beyond, (there[1] + size - 1) >> 1, position[1]),
          select(is_beyond, position[2] - face + next, position[2])};
}

}  // namespace glparity::ir
