// The eigenvector of the largest eigenvalue, times that value.
layout(local_size_x = 64) in;
layout(std430, binding = 0) readonly buffer Samples { vec4 samples[]; };
layout(std430, binding = 1) writeonly buffer Axes { vec4 axes[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  mat4 covariance = mat4(0.0);
  for (uint k = 0u; k < 8u; ++k) {
    vec4 point = samples[8u * i + k];
    covariance += outerProduct(point, point) / 7.0;
  }
  vec4 axis = vec4(1.0, 0.5, 0.25, 0.125);
  for (int turn = 0; turn < 60; ++turn) {
    vec4 unit = normalize(axis);
    axis = covariance * unit;
  }
  axes[i] = axis;
}
