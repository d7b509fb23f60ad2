layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform highp sampler2D source;
layout(rgba8, binding = 1) writeonly uniform highp image2D target;

void main() {
  ivec2 p = ivec2(gl_GlobalInvocationID.xy);
  ivec2 size = imageSize(target);
  if (any(greaterThanEqual(p, size))) return;
  vec4 sum = vec4(0.0);
  for (int y = -1; y <= 1; ++y) {
    for (int x = -1; x <= 1; ++x) sum += texelFetch(source, clamp(p + ivec2(x, y), ivec2(0), size - 1), 0);
  }
  imageStore(target, p, sum / 9.0);
}
