// One step of the Gray-Scott model. A cell holds the two concentrations.
layout(local_size_x = 8, local_size_y = 8) in;
layout(std430, binding = 0) readonly buffer Before { vec2 before[]; };
layout(std430, binding = 1) writeonly buffer After { vec2 after[]; };

vec2 at(uvec2 cell) { return before[(cell.y & 15u) * 16u + (cell.x & 15u)]; }

void main() {
  uvec2 cell = gl_GlobalInvocationID.xy;
  vec2 here = at(cell);
  vec2 across = at(cell + uvec2(15, 0)) + at(cell + uvec2(1, 0));
  vec2 along = at(cell + uvec2(0, 15)) + at(cell + uvec2(0, 1));
  vec2 diffused = vec2(0.16, 0.08) * (across + along - 4.0 * here);
  float reaction = here.x * here.y * here.y;
  float fed = 0.035 * (1.0 - here.x) - reaction;
  float killed = reaction - 0.093 * here.y;
  after[cell.y * 16u + cell.x] = here + diffused + vec2(fed, killed);
}
