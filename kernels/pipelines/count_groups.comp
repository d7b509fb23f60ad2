// Counts the values above a threshold, and leaves the groups for an indirect dispatch with one group for each.
layout(local_size_x = 64) in;
layout(std430, binding = 0) readonly buffer Values { int values[]; };
layout(std430, binding = 1) buffer Groups { uint groups[3]; };
uniform int threshold;

void main() {
  int i = int(gl_GlobalInvocationID.x);
  if (i < values.length() && values[i] > threshold) atomicAdd(groups[0], 1u);
}
