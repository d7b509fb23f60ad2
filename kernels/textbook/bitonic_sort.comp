// Sorts 256 keys in one work group; each invocation orders one pair at each step.
layout(local_size_x = 128) in;
layout(std430, binding = 0) readonly buffer Keys { float keys[]; };
layout(std430, binding = 1) writeonly buffer Sorted { float sorted[]; };

shared float work[256];

void main() {
  uint t = gl_LocalInvocationID.x;
  for (uint i = t; i < 256u; i += 128u) {
    work[i] = keys[i];
  }
  for (uint run = 2u; run <= 256u; run *= 2u) {
    for (uint gap = run / 2u; gap > 0u; gap /= 2u) {
      memoryBarrierShared();
      barrier();
      uint low = 2u * t - t % gap;
      float first = work[low];
      float second = work[low + gap];
      bool ascending = (low & run) == 0u;
      if ((first > second) == ascending) {
        work[low] = second;
        work[low + gap] = first;
      }
    }
  }
  memoryBarrierShared();
  barrier();
  for (uint i = t; i < 256u; i += 128u) {
    sorted[i] = work[i];
  }
}
