// Counts the digits of each work group's keys.
#include "radix.glsl"

shared uint counts[radix];

void main() {
  uint t = gl_LocalInvocationIndex;
  if (t < radix) counts[t] = 0u;
  memoryBarrierShared();
  barrier();
  if (gl_GlobalInvocationID.x < count) atomicAdd(counts[digit_of(keys[gl_GlobalInvocationID.x])], 1u);
  memoryBarrierShared();
  barrier();
  if (t < radix) offsets[entry_of(t)] = counts[t];
}
