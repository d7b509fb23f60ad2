// Samples the red channel along the middle of a texture.
layout(local_size_x = 8) in;
layout(binding = 0) uniform highp sampler2D picture;
layout(std430, binding = 0) readonly buffer Positions { float positions[]; };
layout(std430, binding = 1) writeonly buffer Reds { float reds[]; };

void main() {
  int i = int(gl_GlobalInvocationID.x);
  if (i < positions.length()) reds[i] = textureLod(picture, vec2(positions[i], 0.5), 0.0).r;
}
