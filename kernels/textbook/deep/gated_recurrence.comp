// A GRU, whose six matrices are those of the input and the state for each gate.
layout(local_size_x = 64) in;
layout(std430, binding = 0) readonly buffer Weights { mat4 weights[]; };
layout(std430, binding = 1) readonly buffer Sequence { vec4 sequence[]; };
layout(std430, binding = 2) writeonly buffer States { vec4 states[]; };

vec4 sigmoid(vec4 x) { return 1.0 / (1.0 + exp(-x)); }

void main() {
  uint i = gl_GlobalInvocationID.x;
  vec4 state = vec4(0.0);
  for (uint k = 0u; k < 100u; ++k) {
    vec4 x = sequence[i + k];
    vec4 update = sigmoid(weights[0] * x + weights[1] * state - 1.0);
    vec4 reset = sigmoid(weights[2] * x + weights[3] * state);
    vec4 candidate = tanh(weights[4] * x + weights[5] * (reset * state));
    state += update * (candidate - state);
  }
  states[i] = state;
}
