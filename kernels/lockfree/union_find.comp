// Connected components. A run with `joins` links the two ends of each edge, the higher root below the lower; another
// then labels each node with its root, which is the lowest node of its component.
layout(local_size_x = 64) in;
layout(std430, binding = 0) readonly buffer Edges { uvec2 edges[]; };
layout(std430, binding = 1) coherent buffer Parents { uint parents[]; };
layout(std430, binding = 2) writeonly buffer Labels { uint labels[]; };
uniform bool joins;

uint root_of(uint node) {
  for (uint parent = parents[node]; parent != node; parent = parents[node]) node = parent;
  return node;
}

// Gives the common root, which may have been linked below another by then.
uint join(uint a, uint b) {
  for (;;) {
    a = root_of(a);
    b = root_of(b);
    if (a == b) break;
    uint high = max(a, b);
#ifdef FAULT_PLAIN_LINK
    parents[high] = min(a, b);
#else
    if (atomicCompSwap(parents[high], high, min(a, b)) == high) break;
#endif
  }
  return min(a, b);
}

void main() {
  uint i = gl_GlobalInvocationID.x;
  if (joins && i < uint(edges.length())) {
    uint root = join(edges[i].x, edges[i].y);
#ifdef FAULT_LABELLED_TOO_EARLY
    labels[i] = root;
#endif
  }
  if (!joins && i < uint(labels.length())) labels[i] = root_of(i);
}
