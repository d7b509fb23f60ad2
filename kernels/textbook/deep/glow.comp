// Kawase's blur: four samples between the texels, and a share of the centre.
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform highp sampler2D bright;
layout(rgba16f, binding = 1) writeonly uniform highp image2D blurred;

void main() {
  ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
  vec2 uv = (vec2(texel) + 0.5) / 16.0;
  vec4 sum = 0.6 * textureLod(bright, uv, 0.0);
  for (int corner = 0; corner < 4; ++corner) {
    vec2 offset = vec2(corner & 1, corner >> 1) - 0.5;
    sum += 0.1 * textureLod(bright, uv + offset * 0.08, 0.0);
  }
  imageStore(blurred, texel, sum);
}
