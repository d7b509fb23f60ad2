// c = a * b for square, row-major matrices whose size is a multiple of 8.
layout(local_size_x = 8, local_size_y = 8) in;
layout(std430, binding = 0) readonly buffer A { float a[]; };
layout(std430, binding = 1) readonly buffer B { float b[]; };
layout(std430, binding = 2) writeonly buffer C { float c[]; };
uniform uint size;

shared float tile_a[64];
shared float tile_b[64];

void main() {
  uvec2 cell = gl_GlobalInvocationID.xy;
  uvec2 local = gl_LocalInvocationID.xy;
  float sum = 0.0;
  for (uint start = 0u; start < size; start += 8u) {
    float from_a = a[cell.y * size + start + local.x];
    float from_b = b[(start + local.y) * size + cell.x];
    tile_a[local.y * 8u + local.x] = from_a;
    tile_b[local.y * 8u + local.x] = from_b;
    memoryBarrierShared();
    barrier();
    for (uint k = 0u; k < 8u; ++k) {
      sum += tile_a[local.y * 8u + k] * tile_b[k * 8u + local.x];
    }
    barrier();
  }
  c[cell.y * size + cell.x] = sum;
}
