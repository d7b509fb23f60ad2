// Recursive filters in transposed direct form II. It gives the last sample and the mean power.
layout(local_size_x = 64) in;
layout(std430, binding = 0) readonly buffer Samples { float samples[]; };
layout(std430, binding = 1) writeonly buffer Levels { vec2 levels[]; };

float biquad(float x, vec3 feed, vec2 back, inout vec2 state) {
  float y = feed.x * x + state.x;
  state.x = feed.y * x - back.x * y + state.y;
  state.y = feed.z * x - back.y * y;
  return y;
}

void main() {
  uint i = gl_GlobalInvocationID.x;
  vec2 low = vec2(0.0);
  vec2 peak = vec2(0.0);
  float y = 0.0;
  float power = 0.0;
  for (uint k = 0u; k < 1000u; ++k) {
    float bass = biquad(samples[i + k], vec3(0.0201, 0.0402, 0.0201), vec2(-1.561, 0.6414), low);
    y = biquad(bass, vec3(1.043, -1.895, 0.867), vec2(-1.895, 0.91), peak);
    power += y * y;
  }
  levels[i] = vec2(y, power / 100.0);
}
