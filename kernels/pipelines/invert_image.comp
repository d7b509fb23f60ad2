layout(local_size_x = 8, local_size_y = 8) in;
layout(rgba8, binding = 0) readonly uniform highp image2D source;
layout(rgba8, binding = 1) writeonly uniform highp image2D inverted;

void main() {
  ivec2 at = ivec2(gl_GlobalInvocationID.xy);
  if (all(lessThan(at, imageSize(source)))) imageStore(inverted, at, 1.0 - imageLoad(source, at));
}
