// Counts each key in the table, which must have room for all.
#include "hash_table.glsl"

layout(std430, binding = 1) readonly buffer Keys { uint keys[]; };

// Takes the slot if it is free, and gives the tag that it had.
uint claim(uint slot, uint tag) {
#if defined(FAULT_PLAIN_CLAIM)
  uint found = table[slot].tag;
  if (found == 0u) table[slot].tag = tag;
#elif defined(FAULT_CLAIM_IN_TWO_STEPS)
  uint found = atomicOr(table[slot].tag, 0u);
  if (found == 0u) atomicExchange(table[slot].tag, tag);
#else
  uint found = atomicCompSwap(table[slot].tag, 0u, tag);
#endif
  return found;
}

void main() {
  if (gl_GlobalInvocationID.x >= count) return;
  uint key = keys[gl_GlobalInvocationID.x];
  uint slot = first_slot(key);
  for (;;) {
    uint found = claim(slot, key + 1u);
    if (found == 0u || found == key + 1u) break;
    slot = next_slot(slot);
  }
  atomicAdd(table[slot].count, 1u);
}
