// Reads some scalars of two records. If each word of the block holds its own index, the results are their offsets.
#include "record.glsl"

layout(local_size_x = 1) in;
layout(LAYOUT, binding = 0) STORAGE Words { Record records[2]; };
layout(std430, binding = 1) writeonly buffer Offsets { float offsets[11]; };

void main() {
  offsets[0] = records[0].triple.x;
  offsets[1] = records[0].after_triple;
  offsets[2] = records[0].floats[2];
  offsets[3] = records[0].triples[1].z;
  offsets[4] = records[0].square[0][1];
  offsets[5] = records[0].square[1][0];
  offsets[6] = records[0].tall[0][2];
  offsets[7] = records[0].tall[1][0];
  offsets[8] = records[0].inner[1].single;
  offsets[9] = records[0].last;
  offsets[10] = records[1].first;
}
