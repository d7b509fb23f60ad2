// Sorts each run of 256 values.
layout(local_size_x = 256) in;
layout(std430, binding = 0) readonly buffer In { float x[]; };
layout(std430, binding = 1) writeonly buffer Out { float y[]; };
shared float keys[256];

void main() {
  uint t = gl_LocalInvocationID.x;
  keys[t] = x[gl_GlobalInvocationID.x];
  for (uint size = 2u; size <= 256u; size *= 2u) {
    for (uint gap = size / 2u; gap > 0u; gap /= 2u) {
      barrier();
      uint other = t ^ gap;
      if (other > t) {
        float first = keys[t];
        float second = keys[other];
        if ((first > second) == ((t & size) == 0u)) {
          keys[t] = second;
          keys[other] = first;
        }
      }
    }
  }
  barrier();
  y[gl_GlobalInvocationID.x] = keys[t];
}
