// Each invocation sums a run of 8; the runs' totals are scanned by doubling steps.
layout(local_size_x = 128) in;
layout(std430, binding = 0) readonly buffer Values { float values[]; };
layout(std430, binding = 1) writeonly buffer Sums { float sums[]; };

shared float totals[128];

void main() {
  uint t = gl_LocalInvocationID.x;
  float total = 0.0;
  for (uint i = 8u * t; i < 8u * t + 8u; ++i) {
    total += values[i];
  }
  totals[t] = total;
  for (uint gap = 1u; gap < 128u; gap *= 2u) {
    memoryBarrierShared();
    barrier();
    float before = t >= gap ? totals[t - gap] : 0.0;
    barrier();
    totals[t] += before;
  }
  memoryBarrierShared();
  barrier();
  float running = t > 0u ? totals[t - 1u] : 0.0;
  for (uint i = 8u * t; i < 8u * t + 8u; ++i) {
    running += values[i];
    sums[i] = running;
  }
}
