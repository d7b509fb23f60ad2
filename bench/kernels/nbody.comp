layout(local_size_x = 256) in;
layout(std430, binding = 0) readonly buffer In { vec4 bodies[]; };
layout(std430, binding = 1) writeonly buffer Out { vec4 forces[]; };

void main() {
  vec3 own = bodies[gl_GlobalInvocationID.x].xyz;
  vec3 force = vec3(0.0);
  for (int j = 0; j < bodies.length(); ++j) {
    vec3 d = bodies[j].xyz - own;
    float inverse = inversesqrt(dot(d, d) + 0.01);
    force += d * (bodies[j].w * inverse * inverse * inverse);
  }
  forces[gl_GlobalInvocationID.x] = vec4(force, 0.0);
}
