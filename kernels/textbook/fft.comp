// A radix-2 FFT of 256 complex values. twiddles[k] is exp(-2 pi i k / 256).
layout(local_size_x = 128) in;
layout(std430, binding = 0) readonly buffer Samples { vec2 samples[]; };
layout(std430, binding = 1) readonly buffer Twiddles { vec2 twiddles[]; };
layout(std430, binding = 2) writeonly buffer Spectrum { vec2 spectrum[]; };

shared vec2 work[256];

vec2 times(vec2 p, vec2 q) {
  float real = p.x * q.x - p.y * q.y;
  float imaginary = p.x * q.y + p.y * q.x;
  return vec2(real, imaginary);
}

void main() {
  uint t = gl_LocalInvocationID.x;
  for (uint i = t; i < 256u; i += 128u) {
    vec2 value = samples[i];
    work[bitfieldReverse(i) >> 24] = value;
  }
  for (uint span = 1u; span < 256u; span *= 2u) {
    memoryBarrierShared();
    barrier();
    uint k = t % span;
    uint low = 2u * (t - k) + k;
    vec2 twiddle = twiddles[k * (128u / span)];
    vec2 even = work[low];
    vec2 odd = times(twiddle, work[low + span]);
    work[low] = even + odd;
    work[low + span] = even - odd;
  }
  memoryBarrierShared();
  barrier();
  for (uint i = t; i < 256u; i += 128u) {
    spectrum[i] = work[i];
  }
}
