layout(local_size_x = 64) in;
layout(std430, binding = 0) readonly buffer Input { float input_values[]; };
layout(std430, binding = 1) writeonly buffer Output { float output_values[]; };
uniform uint count;
uniform float scale;
uniform float offset;

void main() {
  uint i = gl_GlobalInvocationID.x;
  if (i < count) output_values[i] = input_values[i] * scale + offset;
}
