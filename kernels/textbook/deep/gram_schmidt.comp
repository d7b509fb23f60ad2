// The modified Gram-Schmidt process.
layout(local_size_x = 32) in;
layout(std430, binding = 0) readonly buffer Vectors { float vectors[]; };
layout(std430, binding = 1) writeonly buffer Bases { float bases[]; };
uniform uint size;  // at most 10

void main() {
  uint base = size * size * gl_GlobalInvocationID.x;
  float q[100];
  for (uint k = 0u; k < size * size; ++k) q[k] = vectors[base + k];
  for (uint done = 0u; done < size * size; done += size) {
    float norm = 0.0;
    for (uint k = 0u; k < size; ++k) {
      norm += q[done + k] * q[done + k];
    }
    float scale = inversesqrt(norm);
    for (uint k = 0u; k < size; ++k) q[done + k] *= scale;
    for (uint other = done + size; other < size * size; other += size) {
      float overlap = 0.0;
      for (uint k = 0u; k < size; ++k) {
        overlap += q[done + k] * q[other + k];
      }
      for (uint k = 0u; k < size; ++k) {
        q[other + k] -= overlap * q[done + k];
      }
    }
  }
  for (uint k = 0u; k < size * size; ++k) bases[base + k] = q[k];
}
