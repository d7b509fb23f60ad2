// A bilateral filter along a row, as a phone would run it.
layout(local_size_x = 64) in;
layout(std430, binding = 0) readonly buffer Pixels { mediump float pixels[]; };
layout(std430, binding = 1) writeonly buffer Smoothed { mediump float smoothed[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  mediump float centre = pixels[i + 12u];
  mediump float sum = 0.0;
  mediump float total = 0.0;
  for (uint k = 0u; k < 25u; ++k) {
    mediump float away = float(k) - 12.0;
    mediump float value = pixels[i + k];
    mediump float contrast = value - centre;
    mediump float weight = exp2(-0.02 * away * away - 4.0 * contrast * contrast);
    sum += weight * value;
    total += weight;
  }
  smoothed[i] = sum / total;
}
