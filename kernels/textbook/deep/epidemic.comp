// Explicit Euler steps. The rates are those of contact, incubation and recovery.
layout(local_size_x = 64) in;
layout(std430, binding = 0) readonly buffer Rates { vec3 rates[]; };
layout(std430, binding = 1) writeonly buffer Peaks { vec2 peaks[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  vec3 rate = rates[i] * 0.25;
  float susceptible = 0.999;
  float exposed = 0.001;
  float infectious = 0.0;
  float peak = 0.0;
  for (int turn = 0; turn < 1460; ++turn) {
    float infected = rate.x * susceptible * infectious;
    float waned = 0.001 * (1.0 - susceptible - exposed - infectious);
    float onset = rate.y * exposed;
    susceptible += waned - infected;
    exposed += infected - onset;
    infectious += onset - rate.z * infectious;
    peak = max(peak, infectious);
  }
  peaks[i] = vec2(peak, susceptible);
}
