// One step of particles above a floor at y = 0.
layout(local_size_x = 64) in;
layout(std430, binding = 0) buffer Positions { vec3 positions[]; };
layout(std430, binding = 1) buffer Velocities { vec3 velocities[]; };
uniform float seconds;

void main() {
  uint i = gl_GlobalInvocationID.x;
  vec3 velocity = velocities[i] * exp(-0.7 * seconds);
  velocity.y -= 9.81 * seconds;
  vec3 position = positions[i] + velocity * seconds;
  if (position.y < 0.0) {
    position.y = -position.y;
    velocity = reflect(velocity, vec3(0.0, 1.0, 0.0)) * 0.6;
  }
  positions[i] = position;
  velocities[i] = velocity;
}
