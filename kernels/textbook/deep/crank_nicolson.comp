// Each step solves a tridiagonal system by Thomas's algorithm. The ends are held at 0.
layout(local_size_x = 32) in;
layout(std430, binding = 0) readonly buffer Rods { float rods[]; };
layout(std430, binding = 1) writeonly buffer Cooled { float cooled[]; };
uniform float ratio;

void main() {
  uint base = 32u * gl_GlobalInvocationID.x;
  float u[34], upper[34], right[34];
  for (uint k = 0u; k < 32u; ++k) u[k + 1u] = rods[base + k];
  u[0] = u[33] = upper[0] = right[0] = 0.0;
  float side = 0.5 * ratio;
  for (int turn = 0; turn < 40; ++turn) {
    for (uint k = 1u; k <= 32u; ++k) {
      float known = (1.0 - ratio) * u[k] + side * (u[k - 1u] + u[k + 1u]);
      float diagonal = 1.0 + ratio - side * upper[k - 1u];
      upper[k] = side / diagonal;
      right[k] = (known + side * right[k - 1u]) / diagonal;
    }
    for (uint k = 32u; k >= 1u; --k) {
      u[k] = right[k] + upper[k] * u[k + 1u];
    }
  }
  for (uint k = 0u; k < 32u; ++k) cooled[base + k] = u[k + 1u];
}
