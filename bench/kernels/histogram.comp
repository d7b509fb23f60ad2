layout(local_size_x = 256) in;
layout(std430, binding = 0) readonly buffer In { float x[]; };
layout(std430, binding = 1) buffer Out { uint counts[]; };
shared uint local_counts[256];

void main() {
  uint t = gl_LocalInvocationID.x;
  local_counts[t] = 0u;
  barrier();
  for (uint k = 0u; k < 16u; ++k) {
    atomicAdd(local_counts[uint(x[(gl_WorkGroupID.x * 16u + k) * 256u + t] * 256.0)], 1u);
  }
  barrier();
  atomicAdd(counts[t], local_counts[t]);
}
