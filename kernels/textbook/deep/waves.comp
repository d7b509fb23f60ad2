// One step of a height field. A cell is a height and its rate.
layout(local_size_x = 8, local_size_y = 8) in;
layout(std430, binding = 0) readonly buffer Before { vec2 before[]; };
layout(std430, binding = 1) writeonly buffer After { vec2 after[]; };
uniform int size;

vec2 at(ivec2 cell) {
  ivec2 p = clamp(cell, 0, size - 1);
  return before[p.y * size + p.x];
}

void main() {
  ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
  vec2 here = at(cell);
  float across = at(cell - ivec2(1, 0)).x + at(cell + ivec2(1, 0)).x;
  float along = at(cell - ivec2(0, 1)).x + at(cell + ivec2(0, 1)).x;
  float rate = 0.995 * here.y + 0.2 * (across + along - 4.0 * here.x);
  after[cell.y * size + cell.x] = vec2(here.x + rate, rate);
}
