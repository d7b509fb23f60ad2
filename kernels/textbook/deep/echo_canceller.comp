// Normalised least mean squares.
layout(local_size_x = 64) in;
layout(std430, binding = 0) readonly buffer Far { float far[]; };
layout(std430, binding = 1) readonly buffer Near { float near[]; };
layout(std430, binding = 2) writeonly buffer Taps { float taps[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  float weights[8];
  for (uint t = 0u; t < 8u; ++t) weights[t] = 0.0;
  for (uint k = i; k < i + 200u; ++k) {
    float error = near[k] + 0.6 * far[k + 2u] - 0.3 * far[k + 5u];
    float energy = 0.1;
    for (uint t = 0u; t < 8u; ++t) {
      float x = far[k + t];
      error -= weights[t] * x;
      energy += x * x;
    }
    for (uint t = 0u; t < 8u; ++t) {
      weights[t] += 0.2 * error / energy * far[k + t];
    }
  }
  for (uint t = 0u; t < 8u; ++t) taps[8u * i + t] = weights[t];
}
