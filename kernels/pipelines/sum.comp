// A serial sum, in one invocation.
layout(local_size_x = 1) in;
layout(std430, binding = 0) readonly buffer Input { float input_values[]; };
layout(std430, binding = 1) writeonly buffer Total { float total; };
uniform uint count;

void main() {
  float sum = 0.0;
  for (uint i = 0u; i < count; ++i) sum += input_values[i];
  total = sum;
}
