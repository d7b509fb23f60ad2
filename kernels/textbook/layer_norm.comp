// One row for each invocation: to mean 0 and variance 1, then scaled and shifted.
layout(local_size_x = 64) in;
layout(std430, binding = 0) readonly buffer Features { float features[]; };
layout(std430, binding = 1) readonly buffer GainAndBias { vec2 gain_and_bias[]; };
layout(std430, binding = 2) writeonly buffer Normalized { float normalized[]; };
uniform uint width;

void main() {
  uint row = gl_GlobalInvocationID.x * width;
  float sum = 0.0;
  for (uint k = 0u; k < width; ++k) {
    sum += features[row + k];
  }
  float mean = sum / float(width);
  float squares = 0.0;
  for (uint k = 0u; k < width; ++k) {
    float deviation = features[row + k] - mean;
    squares += deviation * deviation;
  }
  float scale = inversesqrt(squares / float(width) + 0.00001);
  for (uint k = 0u; k < width; ++k) {
    vec2 learned = gain_and_bias[k];
    normalized[row + k] = (features[row + k] - mean) * scale * learned.x + learned.y;
  }
}
