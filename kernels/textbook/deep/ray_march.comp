// Marches along each pixel's ray through a field of signed distances.
layout(local_size_x = 8, local_size_y = 8) in;
layout(std430, binding = 0) writeonly buffer Shades { float shades[]; };

float scene(vec3 p) {
  vec2 ring = vec2(length(p.xz - vec2(0.2, 3.0)) - 1.0, p.y + 0.5);
  return min(length(ring) - 0.35, p.y + 1.1);
}

vec3 normal_at(vec3 p) {
  vec2 e = vec2(0.01, 0.0);
  return normalize(vec3(scene(p + e.xyy), scene(p + e.yxy), scene(p + e.yyx)) - scene(p));
}

void main() {
  uvec2 pixel = gl_GlobalInvocationID.xy;
  vec3 ray = normalize(vec3((vec2(pixel) - vec2(15.5, 28.0)) / 36.0, 1.0));
  float depth = 0.0;
  for (int turn = 0; turn < 96; ++turn) {
    float room = scene(ray * depth);
    if (room < 0.001 || depth > 12.0) break;
    depth += room;
  }
  vec3 hit = ray * depth;
  vec3 light = vec3(0.48, 0.8, -0.36);
  float shadow = 1.0;
  for (int turn = 1; turn <= 12; ++turn) {
    float away = 0.15 * float(turn);
    shadow = min(shadow, 4.0 * max(scene(hit + light * away), 0.0) / away);
  }
  float lit = 0.15 + 0.85 * shadow * max(dot(normal_at(hit), light), 0.0);
  shades[pixel.y * 32u + pixel.x] = mix(0.6, lit, exp(-0.08 * depth));
}
