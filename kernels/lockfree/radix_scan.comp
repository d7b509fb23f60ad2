// Turns the counts into the place of each one's first key: an exclusive scan by one work group.
#include "group_scan.glsl"

layout(std430, binding = 1) buffer Offsets { uint offsets[]; };

void main() {
  uint entries = uint(offsets.length());
  uint share = (entries + group_size - 1u) / group_size;
  uint first = gl_LocalInvocationIndex * share;
  uint end = min(first + share, entries);
  uint own = 0u;
  for (uint i = first; i < end; ++i) own += offsets[i];
  uint before = group_scan(own) - own;
  for (uint i = first; i < end; ++i) {
    uint keys = offsets[i];
    offsets[i] = before;
    before += keys;
  }
}
