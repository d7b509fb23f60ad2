layout(local_size_x = 256) in;
layout(std430, binding = 0) readonly buffer In { float x[]; };
layout(std430, binding = 1) writeonly buffer Out { float y[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  vec2 c = vec2(i % 1024u, i / 1024u) / vec2(1024, x.length() / 1024) * vec2(3.0, 2.4) - vec2(2.1, 1.2);
  vec2 z = vec2(0.0);
  int n = 0;
  for (; n < 128 && dot(z, z) < 4.0; ++n) z = vec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + c;
  y[i] = float(n);
}
