// The sRGB transfer function; alpha stays linear.
layout(local_size_x = 64) in;
layout(std430, binding = 0) readonly buffer Colors { vec4 colors[]; };
layout(std430, binding = 1) writeonly buffer Words { uint words[]; };

float encode(float c) {
  if (c <= 0.0031308) return 12.92 * c;
  float encoded = 1.055 * pow(c, 1.0 / 2.4) - 0.055;
  return encoded;
}

void main() {
  uint i = gl_GlobalInvocationID.x;
  vec4 color = colors[i];
  vec3 encoded = vec3(encode(color.r), encode(color.g), encode(color.b));
  uvec4 bytes = uvec4(clamp(vec4(encoded, color.a), 0.0, 1.0) * 255.0 + 0.5);
  words[i] = bytes.r | (bytes.g << 8) | (bytes.b << 16) | (bytes.a << 24);
}
