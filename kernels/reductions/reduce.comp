// One pass of a reduction: each group leaves one partial result, and a pass of one group leaves the total.
#if defined(SUBGROUP)
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#elif defined(BALLOT)
#extension GL_ARB_shader_ballot : require
#endif
#include "combine.glsl"

layout(std430, binding = 0) readonly buffer Source { T source[]; };
layout(std430, binding = 1) writeonly buffer Partials { T partials[]; };
layout(std430, binding = 2) writeonly buffer Total { T total; };
uniform uint count;

// Leaves the result of each subgroup with one of its invocations.
T subgroup_reduce(T value) {
#if defined(SUBGROUP)
  T result = SUBGROUP_REDUCE(value);
  return subgroupElect() ? result : identity();
#elif defined(BALLOT)
  T result = identity();
  for (uint lane = 0u; lane < gl_SubGroupSizeARB; ++lane) result = combine(result, readInvocationARB(value, lane));
  return gl_SubGroupInvocationARB == 0u ? result : identity();
#else
  return value;
#endif
}

void main() {
  uint i = gl_GlobalInvocationID.x;
  T result = tree_reduce(subgroup_reduce(i < count ? source[i] : identity()));
  if (gl_LocalInvocationIndex != 0u) return;
  partials[gl_WorkGroupID.x] = result;
  if (gl_NumWorkGroups.x == 1u) total = result;
}
