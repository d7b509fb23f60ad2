// Solves a screened Poisson equation on a ring.
layout(local_size_x = 32) in;
layout(std430, binding = 0) readonly buffer Sources { float sources[]; };
layout(std430, binding = 1) writeonly buffer Solutions { float solutions[]; };

void main() {
  uint base = 16u * gl_GlobalInvocationID.x;
  float x[16], residual[16], direction[16], image[16];
  float norm = 0.0;
  for (uint k = 0u; k < 16u; ++k) {
    x[k] = 0.0;
    residual[k] = direction[k] = sources[base + k];
    norm += residual[k] * residual[k];
  }
  for (int turn = 0; turn < 6; ++turn) {
    float curvature = 0.0;
    for (uint k = 0u; k < 16u; ++k) {
      image[k] = 2.1 * direction[k] - direction[(k + 15u) % 16u] - direction[(k + 1u) % 16u];
      curvature += direction[k] * image[k];
    }
    float stride = norm / curvature;
    float next_norm = 0.0;
    for (uint k = 0u; k < 16u; ++k) {
      x[k] += stride * direction[k];
      residual[k] -= stride * image[k];
      next_norm += residual[k] * residual[k];
    }
    for (uint k = 0u; k < 16u; ++k) {
      direction[k] = residual[k] + next_norm / norm * direction[k];
    }
    norm = next_norm;
  }
  for (uint k = 0u; k < 16u; ++k) solutions[base + k] = x[k];
}
