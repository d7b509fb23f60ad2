// One explicit step of the heat equation, with insulated borders.
layout(local_size_x = 8, local_size_y = 8) in;
layout(std430, binding = 0) readonly buffer Before { float before[]; };
layout(std430, binding = 1) writeonly buffer After { float after[]; };
uniform int size;

float at(ivec2 cell) {
  ivec2 p = clamp(cell, 0, size - 1);
  return before[p.y * size + p.x];
}

void main() {
  ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
  float here = at(cell);
  float across = at(cell - ivec2(1, 0)) + at(cell + ivec2(1, 0));
  float along = at(cell - ivec2(0, 1)) + at(cell + ivec2(0, 1));
  after[cell.y * size + cell.x] = here + 0.2 * (across + along - 4.0 * here);
}
