// Integrates angular velocity to first order, and normalises after each step.
layout(local_size_x = 64) in;
layout(std430, binding = 0) readonly buffer Readings { vec3 readings[]; };
layout(std430, binding = 1) writeonly buffer Attitudes { vec4 attitudes[]; };

vec4 times(vec4 p, vec4 q) {
  vec3 axis = p.w * q.xyz + q.w * p.xyz + cross(p.xyz, q.xyz);
  float real = p.w * q.w - dot(p.xyz, q.xyz);
  return vec4(axis, real);
}

void main() {
  uint i = gl_GlobalInvocationID.x;
  vec4 attitude = vec4(0.0, 0.0, 0.0, 1.0);
  for (uint k = 0u; k < 512u; ++k) {
    vec3 spin = readings[i + k] - vec3(0.1, -0.4, 0.7);
    attitude += 0.01 * times(attitude, vec4(spin, 0.0));
    attitude = normalize(attitude);
  }
  attitudes[i] = attitude;
}
