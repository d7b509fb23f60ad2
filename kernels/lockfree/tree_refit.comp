// Refits the bounds of a binary tree from its leaves up: of two children, the one that arrives second does the parent.
// Node k has the children 2k and 2k + 1, the root is 1, and the leaves start at `count`.
layout(local_size_x = 64) in;

struct Node { float low; float high; };
layout(std430, binding = 0) readonly buffer Points { float points[]; };
layout(std430, binding = 1) coherent buffer Nodes { Node nodes[]; };
layout(std430, binding = 2) buffer Arrivals { uint arrivals[]; };
uniform uint count;

void main() {
  uint i = gl_GlobalInvocationID.x;
  if (i >= count) return;
  uint node = count + i;
  nodes[node] = Node(points[i], points[i]);
  while (node > 1u) {
    node /= 2u;
#ifdef FAULT_FENCE_AFTER_THE_ATOMIC
    uint arrived = atomicAdd(arrivals[node], 1u); memoryBarrierBuffer();
#else
    memoryBarrierBuffer();
    uint arrived = atomicAdd(arrivals[node], 1u);
#endif
#ifdef FAULT_FIRST_GOES_ON
    if (arrived != 0u) return;
#else
    if (arrived == 0u) return;
#endif
    Node left = nodes[2u * node];
    Node right = nodes[2u * node + 1u];
    nodes[node] = Node(min(left.low, right.low), max(left.high, right.high));
  }
}
