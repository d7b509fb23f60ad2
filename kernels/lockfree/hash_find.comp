// Looks up the keys 0, 1, 2, ... in a table that has a free slot.
#include "hash_table.glsl"

layout(std430, binding = 1) writeonly buffer Counts { uint counts[]; };

void main() {
  uint key = gl_GlobalInvocationID.x;
  if (key >= count) return;
  uint slot = first_slot(key);
  while (table[slot].tag != 0u && table[slot].tag != key + 1u) slot = next_slot(slot);
  counts[key] = table[slot].count;
}
