layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform highp sampler2D source;
layout(rgba8, binding = 1) writeonly uniform highp image2D target;

void main() {
  ivec2 p = ivec2(gl_GlobalInvocationID.xy);
  ivec2 size = imageSize(target);
  if (any(greaterThanEqual(p, size))) return;
  vec4 colour = texelFetch(source, p, 0);
  imageStore(target, p, vec4(pow(colour.rgb + 0.001, vec3(1.0 / 2.2)), colour.a));
}
