// The size of the gradient, where it passes a threshold.
layout(local_size_x = 8, local_size_y = 8) in;
layout(std430, binding = 0) readonly buffer Gray { float gray[]; };
layout(std430, binding = 1) writeonly buffer Edges { float edges[]; };
uniform int size;

float at(int dx, int dy) {
  ivec2 p = clamp(ivec2(gl_GlobalInvocationID.xy) + ivec2(dx, dy), 0, size - 1);
  return gray[p.y * size + p.x];
}

void main() {
  float right = at(1, -1) + 2.0 * at(1, 0) + at(1, 1);
  float left = at(-1, -1) + 2.0 * at(-1, 0) + at(-1, 1);
  float below = at(-1, 1) + 2.0 * at(0, 1) + at(1, 1);
  float above = at(-1, -1) + 2.0 * at(0, -1) + at(1, -1);
  float strength = length(vec2(right - left, below - above));
  edges[gl_GlobalInvocationID.y * uint(size) + gl_GlobalInvocationID.x] = strength > 200.0 ? strength : 0.0;
}
