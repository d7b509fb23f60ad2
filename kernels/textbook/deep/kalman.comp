// A constant-velocity model, of which only the position is measured.
layout(local_size_x = 64) in;
layout(std430, binding = 0) readonly buffer Noise { float noise[]; };
layout(std430, binding = 1) writeonly buffer Estimates { vec4 estimates[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  mat2 advance = mat2(1.0, 0.0, 0.1, 1.0);
  mat2 covariance = mat2(4.0);
  vec2 state = vec2(0.0);
  for (uint k = 0u; k < 300u; ++k) {
    state = advance * state;
    covariance = advance * covariance * transpose(advance) + mat2(0.001, 0.002, 0.002, 0.04);
    float measured = 0.02 * float(k) + noise[i + k];
    vec2 gain = covariance[0] / (covariance[0].x + 0.33);
    state += gain * (measured - state.x);
    covariance -= outerProduct(gain, vec2(covariance[0].x, covariance[1].x));
  }
  estimates[i] = vec4(state, covariance[0].x, covariance[1].y);
}
