// Rayleigh scattering in an atmosphere around a planet, in kilometres.
layout(local_size_x = 64) in;
layout(std430, binding = 0) readonly buffer Elevations { float elevations[]; };
layout(std430, binding = 1) writeonly buffer Colours { vec3 colours[]; };

float to_edge(vec2 from, vec2 along) {
  float nearest = dot(from, along);
  return sqrt(nearest * nearest - dot(from, from) + 6420.0 * 6420.0) - nearest;
}

float density(vec2 p) { return exp((6360.0 - length(p)) / 8.0); }

void main() {
  float rise = elevations[gl_GlobalInvocationID.x];
  vec2 view = vec2(sqrt(1.0 - rise * rise), rise);
  vec2 sun = vec2(0.8, 0.6);
  vec2 eye = vec2(0.0, 6360.5);
  vec3 scattering = vec3(0.0058, 0.0135, 0.0331);
  float stride = to_edge(eye, view) / 16.0;
  float depth = 0.0;
  vec3 light = vec3(0.0);
  for (int turn = 0; turn < 16; ++turn) {
    vec2 p = eye + view * stride * (float(turn) + 0.5);
    float air = density(p) * stride;
    depth += air;
    float sun_stride = to_edge(p, sun) / 8.0;
    float sun_depth = 0.0;
    for (int k = 0; k < 8; ++k) {
      sun_depth += density(p + sun * sun_stride * (float(k) + 0.5)) * sun_stride;
    }
    light += air * exp(-scattering * (depth + sun_depth));
  }
  float cosine = dot(view, sun);
  colours[gl_GlobalInvocationID.x] = light * scattering * (1.0 + cosine * cosine);
}
