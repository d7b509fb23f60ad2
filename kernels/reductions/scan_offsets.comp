// Finishes a scan: each group takes in the scanned total of the groups before it.
#include "combine.glsl"

layout(std430, binding = 0) readonly buffer Offsets { T offsets[]; };
layout(std430, binding = 1) buffer Scanned { T scanned[]; };
uniform uint count;

void main() {
  uint i = gl_GlobalInvocationID.x;
  if (gl_WorkGroupID.x > 0u && i < count) scanned[i] = combine(offsets[gl_WorkGroupID.x - 1u], scanned[i]);
}
