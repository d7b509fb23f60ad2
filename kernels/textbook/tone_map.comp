// Maps HDR colours into [0, 1] with a rational curve.
layout(local_size_x = 64) in;
layout(std430, binding = 0) readonly buffer Radiance { vec3 radiance[]; };
layout(std430, binding = 1) writeonly buffer Mapped { vec3 mapped[]; };
uniform float stops;

void main() {
  uint i = gl_GlobalInvocationID.x;
  vec3 exposed = radiance[i] * exp2(stops);
  float luminance = dot(exposed, vec3(0.2126, 0.7152, 0.0722));
  vec3 color = mix(vec3(luminance), exposed, 0.8);
  vec3 numerator = color * (2.5 * color + 0.04);
  vec3 denominator = color * (2.4 * color + 0.6) + 0.15;
  mapped[i] = min(numerator / denominator, 1.0);
}
