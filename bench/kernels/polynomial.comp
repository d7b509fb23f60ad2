layout(local_size_x = 256) in;
layout(std430, binding = 0) readonly buffer In { float x[]; };
layout(std430, binding = 1) writeonly buffer Out { float y[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  float t = x[i];
  float p = 0.03;
  for (int k = 1; k <= 16; ++k) p = p * t + 1.0 / float(k);
  y[i] = p;
}
