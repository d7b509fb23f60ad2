// A sum in one dispatch. Every invocation leaves a partial sum, and the work group that finishes last adds them up. It
// also clears the counter for the next dispatch.
#include "group_scan.glsl"

layout(std430, binding = 0) readonly buffer Values { uint values[]; };
layout(std430, binding = 1) coherent buffer Partials { uint partials[]; };
layout(std430, binding = 2) coherent buffer Finished { uint finished; };
layout(std430, binding = 3) writeonly buffer Total { uint total; };
uniform uint count;

shared bool is_last;

void main() {
  uint t = gl_LocalInvocationIndex;
  uint invocations = gl_NumWorkGroups.x * group_size;
#ifdef FAULT_CLEARED_AT_THE_START
  if (gl_GlobalInvocationID.x == 0u) finished = 0u;
#endif
  uint sum = 0u;
  for (uint i = gl_GlobalInvocationID.x; i < count; i += invocations) sum += values[i];
  partials[gl_GlobalInvocationID.x] = sum;
#if defined(FAULT_FENCE_FOR_THE_GROUP)
  groupMemoryBarrier();
#elif defined(FAULT_FENCE_BY_ONE)
  if (t == 0u) memoryBarrierBuffer();
#else
  memoryBarrierBuffer();
#endif
  barrier();
  if (t == 0u) {
    is_last = atomicAdd(finished, 1u) == gl_NumWorkGroups.x - 1u;
    if (is_last) finished = 0u;
  }
  memoryBarrierShared();
  barrier();
  if (is_last) {
    sum = 0u;
    for (uint i = t; i < invocations; i += group_size) sum += partials[i];
    sum = group_scan(sum);
    if (t == group_size - 1u) total = sum;
  }
}
