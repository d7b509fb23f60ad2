// Marches through a volume whose density is four octaves of noise, each warped by the one before.
layout(local_size_x = 64) in;
layout(std430, binding = 0) readonly buffer Places { vec2 places[]; };
layout(std430, binding = 1) writeonly buffer Colours { vec2 colours[]; };

float lattice(ivec2 cell) {
  uint hash = uint(cell.x) * 747796405u + uint(cell.y) * 2891336453u;
  hash = (hash ^ (hash >> 16)) * 277803737u;
  return float(hash >> 8) / 16777216.0;
}

float value_noise(vec2 p) {
  ivec2 cell = ivec2(floor(p));
  vec2 t = p - floor(p);
  vec2 eased = t * t * (3.0 - 2.0 * t);
  float below = mix(lattice(cell), lattice(cell + ivec2(1, 0)), eased.x);
  float above = mix(lattice(cell + ivec2(0, 1)), lattice(cell + ivec2(1, 1)), eased.x);
  return mix(below, above, eased.y);
}

void main() {
  uint i = gl_GlobalInvocationID.x;
  float through = 1.0;
  float light = 0.0;
  for (int slice = 0; slice < 24; ++slice) {
    vec2 p = places[i] + vec2(0.07, 0.03) * float(slice);
    float density = -0.2;
    float amplitude = 0.5;
    for (int octave = 0; octave < 4; ++octave) {
      float value = value_noise(p);
      density += amplitude * value;
      p = mat2(1.6, 1.2, -1.2, 1.6) * p + 0.3 * value;
      amplitude *= 0.5;
    }
    float opacity = 1.0 - exp(-0.15 * max(density, 0.0));
    light += through * opacity * (1.0 - 0.03 * float(slice));
    through *= 1.0 - opacity;
  }
  colours[i] = vec2(light, through);
}
