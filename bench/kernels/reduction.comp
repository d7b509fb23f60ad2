layout(local_size_x = 256) in;
layout(std430, binding = 0) readonly buffer In { float x[]; };
layout(std430, binding = 1) writeonly buffer Out { float y[]; };
shared float partial[256];

void main() {
  uint t = gl_LocalInvocationID.x;
  partial[t] = x[gl_GlobalInvocationID.x];
  for (uint half_size = 128u; half_size > 0u; half_size /= 2u) {
    barrier();
    if (t < half_size) partial[t] += partial[t + half_size];
  }
  if (t == 0u) y[gl_WorkGroupID.x] = partial[0];
}
