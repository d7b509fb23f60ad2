// One step of a bitonic sort in place, with an invocation for each pair. The length is a power of two.
layout(local_size_x = 64) in;
layout(std430, binding = 0) buffer Keys { int keys[]; };
uniform uint run;  // the length of the runs that this stage leaves sorted
uniform uint gap;  // between the two keys of a pair

void main() {
  uint pair = gl_GlobalInvocationID.x;
  if (2u * pair >= uint(keys.length())) return;
  uint first = pair / gap * 2u * gap + pair % gap;
  int a = keys[first];
  int b = keys[first + gap];
  bool ascending = (first & run) == 0u;
  keys[first] = ascending ? min(a, b) : max(a, b);
  keys[first + gap] = ascending ? max(a, b) : min(a, b);
}
