// What the reductions share. T is int, uint or float, and one of SUM, MIN and MAX is defined.
#ifndef GROUP_SIZE
#define GROUP_SIZE 128  // the most that every profile promises
#endif
layout(local_size_x = GROUP_SIZE) in;
const uint group_size = gl_WorkGroupSize.x;

int highest(int like) { return 0x7fffffff; }
uint highest(uint like) { return 0xffffffffu; }
float highest(float like) { return uintBitsToFloat(0x7f800000u); }
int lowest(int like) { return -0x7fffffff - 1; }
uint lowest(uint like) { return 0u; }
float lowest(float like) { return uintBitsToFloat(0xff800000u); }

#if defined(SUM)
T identity() { return T(0); }
T combine(T a, T b) { return a + b; }
#define ATOMIC_COMBINE atomicAdd
#define SUBGROUP_REDUCE subgroupAdd
#define SUBGROUP_SCAN subgroupInclusiveAdd
#elif defined(MIN)
T identity() { return highest(T(0)); }
T combine(T a, T b) { return min(a, b); }
#define ATOMIC_COMBINE atomicMin
#define SUBGROUP_REDUCE subgroupMin
#define SUBGROUP_SCAN subgroupInclusiveMin
#else
T identity() { return lowest(T(0)); }
T combine(T a, T b) { return max(a, b); }
#define ATOMIC_COMBINE atomicMax
#define SUBGROUP_REDUCE subgroupMax
#define SUBGROUP_SCAN subgroupInclusiveMax
#endif

shared T scratch[GROUP_SIZE];

// In ESSL 3.10 a barrier alone orders no memory.
void synchronize() {
  memoryBarrierShared();
  barrier();
}

// Combines one value from each invocation of the group, whose size is a power of two. Invocation 0 gets the result.
T tree_reduce(T value) {
  uint lane = gl_LocalInvocationIndex;
  scratch[lane] = value;
  synchronize();
  for (uint gap = group_size / 2u; gap > 0u; gap /= 2u) {
    if (lane < gap) scratch[lane] = combine(scratch[lane], scratch[lane + gap]);
    synchronize();
  }
  return scratch[0];
}
