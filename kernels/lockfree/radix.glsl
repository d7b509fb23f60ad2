// What the steps of a radix sort share. `offsets` has an entry for each digit and work group, in that order.
layout(local_size_x = 64) in;
const uint group_size = gl_WorkGroupSize.x;
const uint radix = 16u;

layout(std430, binding = 0) readonly buffer Keys { uint keys[]; };
layout(std430, binding = 1) buffer Offsets { uint offsets[]; };
uniform uint count;
uniform uint shift;

uint digit_of(uint key) { return (key >> shift) % radix; }
uint entry_of(uint digit) { return digit * gl_NumWorkGroups.x + gl_WorkGroupID.x; }
