// Each invocation pushes a node onto the list of its key, and walks that list while others push. The longest walk is
// the list's length. Nodes are numbered from 1, and 0 ends a list.
layout(local_size_x = 64) in;
layout(std430, binding = 0) readonly buffer Keys { uint keys[]; };
layout(std430, binding = 1) coherent buffer Heads { uint heads[]; };
layout(std430, binding = 2) coherent buffer Links { uint links[]; };
layout(std430, binding = 3) buffer Lengths { uint lengths[]; };
uniform uint count;

void push(uint list, uint node) {
#ifdef FAULT_LINKED_TOO_LATE
  links[node] = atomicExchange(heads[list], node);
#else
  uint seen = heads[list];
  uint guess;
  do {
    guess = seen;
    links[node] = guess;
    memoryBarrierBuffer();
    seen = atomicCompSwap(heads[list], guess, node);
  } while (seen != guess);
#endif
}

void main() {
  uint i = gl_GlobalInvocationID.x;
  if (i >= count) return;
  uint list = keys[i];
  push(list, i + 1u);
#ifdef FAULT_WALK_FROM_THE_HEAD
  uint node = heads[list];
#else
  uint node = i + 1u;
#endif
  uint steps = 0u;
  for (; node != 0u; node = links[node]) ++steps;
  atomicMax(lengths[list], steps);
}
