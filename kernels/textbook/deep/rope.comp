// Each invocation moves one point of a rope whose ends are fixed.
layout(local_size_x = 64) in;
layout(std430, binding = 0) readonly buffer Sag { float sag[]; };
layout(std430, binding = 1) writeonly buffer Points { vec2 points[]; };

shared vec2 rope[64];

vec2 pull(vec2 from, vec2 to) {
  vec2 along = to - from;
  return along * (1.0 - 0.09 / length(along));
}

void main() {
  uint i = gl_LocalInvocationID.x;
  vec2 now = vec2(0.1 * float(i), sag[i]);
  vec2 before = now;
  for (int turn = 0; turn < 150; ++turn) {
    rope[i] = now;
    memoryBarrierShared();
    barrier();
    if (i != 0u && i != 63u) {
      vec2 force = pull(now, rope[i - 1u]) + pull(now, rope[i + 1u]);
      vec2 next = now + 0.98 * (now - before) + 0.4 * force - vec2(0.0, 0.0002);
      before = now;
      now = next;
    }
    memoryBarrierShared();
    barrier();
  }
  points[i] = now;
}
