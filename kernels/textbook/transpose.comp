// Reads and writes whole rows. The tile's rows are 9 apart, which avoids bank conflicts.
layout(local_size_x = 8, local_size_y = 8) in;
layout(std430, binding = 0) readonly buffer Matrix { float matrix[]; };
layout(std430, binding = 1) writeonly buffer Transposed { float transposed[]; };
uniform uint size;

shared float tile[72];

void main() {
  uvec2 local = gl_LocalInvocationID.xy;
  uvec2 from = gl_GlobalInvocationID.xy;
  float value = matrix[from.y * size + from.x];
  tile[local.y * 9u + local.x] = value;
  memoryBarrierShared();
  barrier();
  uvec2 to = gl_WorkGroupID.yx * 8u + local;
  transposed[to.y * size + to.x] = tile[local.x * 9u + local.y];
}
