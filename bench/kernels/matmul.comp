// The square of a matrix, in tiles of 16 x 16.
layout(local_size_x = 16, local_size_y = 16) in;
layout(std430, binding = 0) readonly buffer In { float x[]; };
layout(std430, binding = 1) writeonly buffer Out { float y[]; };
shared float a[16][16];
shared float b[16][16];

void main() {
  uint n = gl_NumWorkGroups.x * 16u;
  uvec2 at = gl_GlobalInvocationID.xy;
  uvec2 t = gl_LocalInvocationID.xy;
  float sum = 0.0;
  for (uint tile = 0u; tile < n; tile += 16u) {
    a[t.y][t.x] = x[at.y * n + tile + t.x];
    b[t.y][t.x] = x[(tile + t.y) * n + at.x];
    barrier();
    for (uint k = 0u; k < 16u; ++k) sum += a[t.y][k] * b[k][t.x];
    barrier();
  }
  y[at.y * n + at.x] = sum;
}
