// Goertzel's recurrence, with a window. The cosine of each frequency comes from its series.
layout(local_size_x = 64) in;
layout(std430, binding = 0) readonly buffer Samples { float samples[]; };
layout(std430, binding = 1) writeonly buffer Powers { float powers[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  float omega = 0.2 + 0.01 * float(i);
  float square = omega * omega;
  float twice_cosine = 2.0 - square * (1.0 - square / 12.0 * (1.0 - square / 30.0));
  float last = 0.0;
  float earlier = 0.0;
  for (uint k = 0u; k < 512u; ++k) {
    float place = float(k) / 256.0 - 1.0;
    float next = samples[k] * (1.0 - place * place) + twice_cosine * last - earlier;
    earlier = last;
    last = next;
  }
  powers[i] = last * last + earlier * earlier - twice_cosine * last * earlier;
}
