layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform highp sampler2D source;
layout(rgba8, binding = 1) writeonly uniform highp image2D target;

void main() {
  ivec2 p = ivec2(gl_GlobalInvocationID.xy);
  ivec2 size = imageSize(target);
  if (any(greaterThanEqual(p, size))) return;
  imageStore(target, p, textureLod(source, (vec2(p) + 0.5) / vec2(size), 0.0));
}
