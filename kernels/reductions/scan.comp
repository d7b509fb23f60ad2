// An inclusive scan within each group's own `chunks` runs of group_size values. The group's total goes to `totals`.
#ifdef SUBGROUP
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#endif
#include "combine.glsl"

layout(std430, binding = 0) readonly buffer Source { T source[]; };
layout(std430, binding = 1) writeonly buffer Scanned { T scanned[]; };
layout(std430, binding = 2) writeonly buffer Totals { T totals[]; };
uniform uint count;
uniform uint chunks;

#ifdef SUBGROUP
// Subgroups need not follow gl_LocalInvocationIndex.
uint position() { return gl_SubgroupID * gl_SubgroupSize + gl_SubgroupInvocationID; }

T group_scan(T value) {
  value = SUBGROUP_SCAN(value);
  scratch[position()] = value;
  synchronize();
  for (uint i = 1u; i <= gl_SubgroupID; ++i) value = combine(value, scratch[i * gl_SubgroupSize - 1u]);
  synchronize();
  return value;
}
#else
uint position() { return gl_LocalInvocationIndex; }

T group_scan(T value) {
  for (uint gap = 1u; gap < group_size; gap *= 2u) {
    scratch[position()] = value;
    synchronize();
    if (position() >= gap) value = combine(scratch[position() - gap], value);
    synchronize();
  }
  return value;
}
#endif

shared T carry;

void main() {
  T before = identity();
  for (uint chunk = 0u; chunk < chunks; ++chunk) {
    uint i = (gl_WorkGroupID.x * chunks + chunk) * group_size + position();
    T value = combine(before, group_scan(i < count ? source[i] : identity()));
    if (i < count) scanned[i] = value;
    if (position() == group_size - 1u) carry = value;
    synchronize();
    before = carry;
  }
  if (position() == 0u) totals[gl_WorkGroupID.x] = before;
}
