// Sums within a work group of 64.
layout(local_size_x = 64) in;
const uint group_size = gl_WorkGroupSize.x;

shared uint scanned[group_size];

// The sum of the values of this invocation and those before it.
uint group_scan(uint value) {
  uint t = gl_LocalInvocationIndex;
  scanned[t] = value;
  for (uint gap = 1u; gap < group_size; gap *= 2u) {
    memoryBarrierShared();
    barrier();
    if (t >= gap) value += scanned[t - gap];
    barrier();
    scanned[t] = value;
  }
  return value;
}
