// Copies records from a block with the layout FROM to one with the layout TO.
#include "record.glsl"

layout(local_size_x = 16) in;
layout(FROM, binding = 0) readonly buffer Source { Record source[]; };
layout(TO, binding = 1) writeonly buffer Target { Record target[]; };

void main() {
  int i = int(gl_GlobalInvocationID.x);
  if (i < source.length()) target[i] = source[i];
}
