// Factors a covariance with a rational kernel, and gives the last row of the factor.
layout(local_size_x = 32) in;
layout(std430, binding = 0) readonly buffer Places { float places[]; };
layout(std430, binding = 1) writeonly buffer Factors { float factors[]; };

float place(uint k) { return 0.3 * float(k % 12u) + places[k]; }

void main() {
  uint base = 12u * gl_GlobalInvocationID.x;
  float lower[144];
  for (uint row = 0u; row < 12u; ++row) {
    for (uint column = 0u; column <= row; ++column) {
      float apart = place(base + row) - place(base + column);
      float rest = 1.0 / (1.0 + 0.3 * apart * apart);
      for (uint k = 0u; k < column; ++k) {
        rest -= lower[12u * row + k] * lower[12u * column + k];
      }
      lower[12u * row + column] = row == column ? sqrt(rest + 0.01) : rest / lower[13u * column];
    }
  }
  for (uint k = 0u; k < 12u; ++k) factors[base + k] = lower[132u + k];
}
