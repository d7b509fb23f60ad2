// A softened n-body problem. The fourth component of a place is the mass.
layout(local_size_x = 32) in;
layout(std430, binding = 0) buffer Places { vec4 places[]; };
layout(std430, binding = 1) buffer Speeds { vec3 speeds[]; };

shared vec4 bodies[32];

void main() {
  uint i = gl_LocalInvocationID.x;
  vec4 body = places[i];
  vec3 velocity = speeds[i];
  for (int turn = 0; turn < 80; ++turn) {
    bodies[i] = body;
    memoryBarrierShared();
    barrier();
    for (uint k = 0u; k < 32u; ++k) {
      vec3 apart = bodies[k].xyz - body.xyz;
      float inverse = inversesqrt(dot(apart, apart) + 0.04);
      velocity += 0.025 * bodies[k].w * inverse * inverse * inverse * apart;
    }
    body.xyz += 0.025 * velocity;
    memoryBarrierShared();
    barrier();
  }
  places[i] = body;
  speeds[i] = velocity;
}
