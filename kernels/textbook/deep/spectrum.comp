// A radix-2 FFT of 512 complex values, with twiddles from `sin` and `cos`.
layout(local_size_x = 128) in;
layout(std430, binding = 0) readonly buffer Samples { vec2 samples[]; };
layout(std430, binding = 1) writeonly buffer Spectrum { vec2 spectrum[]; };

shared vec2 work[512];

void main() {
  uint first = gl_LocalInvocationID.x;
  for (uint i = first; i < 512u; i += 128u) {
    work[bitfieldReverse(i) >> 23] = samples[i];
  }
  for (uint span = 1u; span < 512u; span *= 2u) {
    memoryBarrierShared();
    barrier();
    for (uint t = first; t < 256u; t += 128u) {
      uint k = t % span;
      uint low = 2u * (t - k) + k;
      float angle = -3.14159265 * float(k) / float(span);
      vec2 twiddle = vec2(cos(angle), sin(angle));
      vec2 even = work[low];
      vec2 odd = mat2(twiddle, -twiddle.y, twiddle.x) * work[low + span];
      work[low] = even + odd;
      work[low + span] = even - odd;
    }
  }
  memoryBarrierShared();
  barrier();
  for (uint i = first; i < 512u; i += 128u) {
    spectrum[i] = work[i];
  }
}
