layout(local_size_x = 8) in;
layout(std430, binding = 0) readonly buffer Source { T source[]; };
layout(std430, binding = 1) writeonly buffer Target { T target[]; };
uniform uint stride;

void main() {
  uint i = gl_GlobalInvocationID.x;
  if (i < uint(LENGTH)) target[i] = source[i] + (stride != 0u && i >= stride ? source[i - stride] : T(0));
}
