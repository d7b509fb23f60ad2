#include "lib/constants.glsl"
// What would end a C++ literal: " \ )" ??/ é;
layout(local_size_x = 1) in;
layout(std430) buffer Out { uint answer; };
void main() { answer = ANSWER; }
