#pragma once

#include "harness/ir/code_builder.hpp"

// The faces of a cube map, by table 8.19 of OpenGL 4.6. Directions may be floats or integers.

namespace glparity::ir {

/// 0 to 5, for +x, -x, +y, -y, +z and -z.
references::Term face_of(const references::Terms& direction);

/// The table's sc, tc and |ma| of a direction. It is linear, so it also serves for derivatives.
references::Terms onto_face(references::Term face, const references::Terms& direction);

/// The texel that stands for `position`, a column, a row and a layer. Its column or its row, but not both, may be one
/// step beyond a face of `size` texels.
references::Terms across_edge(const references::Terms& position, references::Term size);

}  // namespace glparity::ir
