layout(local_size_x = 256) in;
struct Particle {
  vec4 position;
  vec4 velocity;
};
layout(std430, binding = 0) buffer Particles { Particle particles[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  vec3 position = particles[i].position.xyz;
  vec3 velocity = particles[i].velocity.xyz;
  const float step = 1.0 / 64.0;
  velocity += (vec3(0.0, -9.81, 0.0) - 0.1 * length(velocity) * velocity) * step;
  position += velocity * step;
  if (position.y < -8.0) velocity.y = 0.8 * abs(velocity.y);
  particles[i].position.xyz = position;
  particles[i].velocity.xyz = velocity;
}
