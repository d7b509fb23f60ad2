// Each row holds 12 coefficients, the right-hand side, and one value of padding.
layout(local_size_x = 32) in;
layout(std430, binding = 0) readonly buffer Systems { float systems[]; };
layout(std430, binding = 1) writeonly buffer Solutions { float solutions[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  float m[168];
  for (uint k = 0u; k < 168u; ++k) m[k] = systems[168u * i + k];
  for (uint column = 0u; column < 12u; ++column) {
    uint best = column;
    for (uint row = column + 1u; row < 12u; ++row) {
      if (abs(m[14u * row + column]) > abs(m[14u * best + column])) best = row;
    }
    float pivot = m[14u * best + column];
    for (uint k = column; k < 13u; ++k) {
      float scaled = m[14u * best + k] / pivot;
      m[14u * best + k] = m[14u * column + k];
      m[14u * column + k] = scaled;
    }
    for (uint row = 0u; row < 12u; ++row) {
      if (row == column) continue;
      float factor = m[14u * row + column];
      for (uint k = column; k < 13u; ++k) {
        m[14u * row + k] -= factor * m[14u * column + k];
      }
    }
  }
  for (uint row = 0u; row < 12u; ++row) solutions[12u * i + row] = m[14u * row + 12u];
}
