// Moves the values above a threshold to the front, 128 at a time, in one work group.
layout(local_size_x = 128) in;
layout(std430, binding = 0) readonly buffer Values { float values[]; };
layout(std430, binding = 1) writeonly buffer Kept { float kept[]; };
layout(std430, binding = 2) writeonly buffer Total { uint total; };
uniform uint count;

shared uint ranks[128];

void main() {
  uint t = gl_LocalInvocationID.x;
  uint done = 0u;
  for (uint start = 0u; start < count; start += 128u) {
    float value = values[start + t];
    bool keep = value > 0.6;
    ranks[t] = uint(keep);
    for (uint gap = 1u; gap < 128u; gap *= 2u) {
      memoryBarrierShared();
      barrier();
      uint before = t >= gap ? ranks[t - gap] : 0u;
      barrier();
      ranks[t] += before;
    }
    memoryBarrierShared();
    barrier();
    if (keep) kept[done + ranks[t] - 1u] = value;
    done += ranks[127];
    barrier();
  }
  if (t == 0u) total = done;
}
