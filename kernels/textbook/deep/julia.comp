// How many turns each point takes to escape, up to 200.
layout(local_size_x = 8, local_size_y = 8) in;
layout(std430, binding = 0) writeonly buffer Counts { uint counts[]; };

void main() {
  uvec2 pixel = gl_GlobalInvocationID.xy;
  vec2 z = vec2(pixel) * 0.03 - vec2(0.7, 0.4);
  uint count = 0u;
  for (; count < 200u; ++count) {
    if (dot(z, z) > 16.0) break;
    float real = z.x * z.x - z.y * z.y - 0.8;
    float imaginary = 2.0 * z.x * z.y + 0.156;
    z = vec2(real, imaginary);
  }
  counts[pixel.y * 32u + pixel.x] = count;
}
