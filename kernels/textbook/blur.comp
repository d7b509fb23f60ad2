// A 5x5 Gaussian blur that repeats the border's pixels.
layout(local_size_x = 8, local_size_y = 8) in;
layout(std430, binding = 0) readonly buffer Pixels { vec4 pixels[]; };
layout(std430, binding = 1) writeonly buffer Blurred { vec4 blurred[]; };
uniform int size;

const float weights[4] = float[4](0.375, 0.25, 0.0625, 0.0);

void main() {
  ivec2 center = ivec2(gl_GlobalInvocationID.xy);
  vec4 sum = vec4(0.0);
  for (int dy = -2; dy <= 2; ++dy) {
    for (int dx = -2; dx <= 2; ++dx) {
      ivec2 p = clamp(center + ivec2(dx, dy), 0, size - 1);
      float weight = weights[abs(dx)] * weights[abs(dy)];
      vec4 pixel = pixels[p.y * size + p.x];
      sum += weight * pixel;
    }
  }
  blurred[center.y * size + center.x] = sum;
}
