// Leapfrog integration in the plane. A state is a position and a velocity.
layout(local_size_x = 64) in;
layout(std430, binding = 0) readonly buffer Starts { vec4 starts[]; };
layout(std430, binding = 1) writeonly buffer Ends { vec4 ends[]; };

vec2 gravity(vec2 position) {
  float inverse = inversesqrt(dot(position, position));
  float bulge = 1.0 + 0.03 * inverse * inverse;
  return -position * (inverse * inverse * inverse * bulge);
}

void main() {
  uint i = gl_GlobalInvocationID.x;
  vec2 position = starts[i].xy;
  vec2 velocity = starts[i].zw;
  for (int turn = 0; turn < 400; ++turn) {
    position += 0.01 * velocity;
    velocity += 0.02 * gravity(position);
    position += 0.01 * velocity;
  }
  ends[i] = vec4(position, velocity);
}
