// Moves each key to its place. Keys with the same digit must keep their order, which the earlier digits gave them.
#include "radix.glsl"

layout(std430, binding = 2) writeonly buffer Moved { uint moved[]; };

// For each digit, a bit for each invocation that has it.
shared uint owners[radix * 2u];

void main() {
  uint t = gl_LocalInvocationIndex;
  bool has_key = gl_GlobalInvocationID.x < count;
  uint key = has_key ? keys[gl_GlobalInvocationID.x] : 0u;
  uint digit = digit_of(key);
  if (t < radix * 2u) owners[t] = 0u;
  memoryBarrierShared();
  barrier();
#ifdef FAULT_RANK_BY_TICKET
  uint rank = has_key ? atomicAdd(owners[digit], 1u) : 0u;
#else
  uint word = digit * 2u + t / 32u;
  uint bit = 1u << (t % 32u);
  if (has_key) atomicOr(owners[word], bit);
  memoryBarrierShared();
  barrier();
  uint rank = uint(bitCount(owners[word] & (bit - 1u)) + (t < 32u ? 0 : bitCount(owners[digit * 2u])));
#endif
  if (has_key) moved[offsets[entry_of(digit)] + rank] = key;
}
