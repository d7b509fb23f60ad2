// Counts the values in each bin [edges[i], edges[i + 1]). With IN_SHARED each group first counts in shared memory.
layout(local_size_x = 128) in;
// As words: GLSL need not keep a NaN, or know one when it sees it.
layout(std430, binding = 0) readonly buffer Values { uint values[]; };
layout(std430, binding = 1) readonly buffer Edges { float edges[]; };
layout(std430, binding = 2) buffer Counts { uint counts[]; };

const uint bins = uint(BINS);
const uint items = 32u;  // for each invocation

// `bins` for a value outside them all.
uint bin_of(uint word) {
  if ((word & 0x7f800000u) == 0x7f800000u) return bins;
  float value = uintBitsToFloat(word);
  if (value < edges[0] || value >= edges[bins]) return bins;
  uint low = 0u;
  uint high = bins;
  while (high - low > 1u) {
    uint middle = (low + high) / 2u;
    if (value < edges[middle]) {
      high = middle;
    } else {
      low = middle;
    }
  }
  return low;
}

#if IN_SHARED
shared uint group_counts[bins];
#define COUNTS group_counts
#else
#define COUNTS counts
#endif

void main() {
  uint lane = gl_LocalInvocationIndex;
#if IN_SHARED
  for (uint bin = lane; bin < bins; bin += gl_WorkGroupSize.x) group_counts[bin] = 0u;
  memoryBarrierShared();
  barrier();
#endif
  for (uint item = 0u; item < items; ++item) {
    uint i = (gl_WorkGroupID.x * items + item) * gl_WorkGroupSize.x + lane;
    uint bin = i < uint(values.length()) ? bin_of(values[i]) : bins;
    if (bin < bins) atomicAdd(COUNTS[bin], 1u);
  }
#if IN_SHARED
  memoryBarrierShared();
  barrier();
  for (uint bin = lane; bin < bins; bin += gl_WorkGroupSize.x) {
    if (group_counts[bin] != 0u) atomicAdd(counts[bin], group_counts[bin]);
  }
#endif
}
