layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform highp sampler2D source;
layout(rgba8, binding = 1) writeonly uniform highp image2D target;

void main() {
  ivec2 p = ivec2(gl_GlobalInvocationID.xy);
  ivec2 size = imageSize(target);
  if (any(greaterThanEqual(p, size))) return;
  vec3 light = texelFetch(source, p, 0).rgb * 0.6;
  vec3 mapped = clamp(light * (2.51 * light + 0.03) / (light * (2.43 * light + 0.59) + 0.14), 0.0, 1.0);
  imageStore(target, p, vec4(pow(mapped, vec3(1.0 / 2.2)), 1.0));
}
