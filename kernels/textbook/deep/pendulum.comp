// The classical Runge-Kutta method. A state is an angle and its rate.
layout(local_size_x = 64) in;
layout(std430, binding = 0) readonly buffer Starts { vec2 starts[]; };
layout(std430, binding = 1) writeonly buffer Ends { vec2 ends[]; };
uniform float dt;

vec2 slope(vec2 state) {
  float torque = -9.81 * sin(state.x) - 0.3 * state.y;
  return vec2(state.y, torque);
}

void main() {
  uint i = gl_GlobalInvocationID.x;
  vec2 state = starts[i];
  for (int turn = 0; turn < 200; ++turn) {
    vec2 k1 = slope(state);
    vec2 k2 = slope(state + 0.5 * dt * k1);
    vec2 k3 = slope(state + 0.5 * dt * k2);
    vec2 k4 = slope(state + dt * k3);
    state += dt / 6.0 * (k1 + 2.0 * (k2 + k3) + k4);
  }
  ends[i] = state;
}
