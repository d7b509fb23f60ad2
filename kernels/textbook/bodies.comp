// The pull of all bodies on each, and its velocity a step later. A body's w is its mass.
layout(local_size_x = 64) in;
layout(std430, binding = 0) readonly buffer Bodies { vec4 bodies[]; };
layout(std430, binding = 1) buffer Velocities { vec3 velocities[]; };
uniform uint count;

void main() {
  uint i = gl_GlobalInvocationID.x;
  vec3 position = bodies[i].xyz;
  vec3 acceleration = vec3(0.0);
  for (uint j = 0u; j < count; ++j) {
    vec4 other = bodies[j];
    vec3 offset = other.xyz - position;
    float squared = dot(offset, offset) + 0.01;
    float inverse_distance = inversesqrt(squared);
    acceleration += offset * (other.w * inverse_distance * inverse_distance * inverse_distance);
  }
  velocities[i] = velocities[i] + 0.02 * acceleration;
}
