// A reduction in one pass, with atomics on shared memory and then on the total. A run with `reset` prepares the total.
#include "combine.glsl"

layout(std430, binding = 0) readonly buffer Source { T source[]; };
uniform uint count;
uniform bool reset;

#ifdef FLOAT
// No core profile has float atomics, so each group swaps its result into the total's bits.
layout(std430, binding = 1) buffer Total { uint total; };

void clear_total() { total = floatBitsToUint(identity()); }

void add_to_total(T value) {
  T result = tree_reduce(value);
  if (gl_LocalInvocationIndex != 0u) return;
  uint seen = atomicOr(total, 0u);
  uint expected;
  do {
    expected = seen;
    // ESSL does not promise to make an infinity from its bits at run time.
    T before = expected == floatBitsToUint(identity()) ? identity() : uintBitsToFloat(expected);
    seen = atomicCompSwap(total, expected, floatBitsToUint(combine(before, result)));
  } while (seen != expected);
}
#else
layout(std430, binding = 1) buffer Total { T total; };

void clear_total() { total = identity(); }

void add_to_total(T value) {
  if (gl_LocalInvocationIndex == 0u) scratch[0] = identity();
  synchronize();
  ATOMIC_COMBINE(scratch[0], value);
  synchronize();
  if (gl_LocalInvocationIndex == 0u) ATOMIC_COMBINE(total, scratch[0]);
}
#endif

void main() {
  uint i = gl_GlobalInvocationID.x;
  if (!reset) {
    add_to_total(i < count ? source[i] : identity());
  } else if (i == 0u) {
    clear_total();
  }
}
