// The midpoint method on a chaotic system, for a time in which errors grow but do not take over.
layout(local_size_x = 64) in;
layout(std430, binding = 0) readonly buffer Starts { vec3 starts[]; };
layout(std430, binding = 1) writeonly buffer Ends { vec3 ends[]; };
uniform float dt;

vec3 flow(vec3 p) {
  float dx = 10.0 * (p.y - p.x);
  float dy = p.x * (28.0 - p.z) - p.y;
  float dz = p.x * p.y - 2.6666667 * p.z;
  return vec3(dx, dy, dz);
}

void main() {
  uint i = gl_GlobalInvocationID.x;
  vec3 p = starts[i];
  for (int turn = 0; turn < 600; ++turn) {
    vec3 middle = p + 0.5 * dt * flow(p);
    p += dt * flow(middle);
  }
  ends[i] = p;
}
