// A sum whose shares are uneven: invocation i starts with the values from i^2 to (i + 1)^2. It offers half of a long share
// to a queue, and takes from the queue when it has nothing left. Nobody waits: giver and taker both swap the state of a
// slot, and the task stays with the one that comes second.
layout(local_size_x = 16) in;

struct Slot { uint state; uint first; uint end; };
const uint filled = 1u, visited = 2u;
const uint grain = 8u;

layout(std430, binding = 0) readonly buffer Values { uint values[]; };
layout(std430, binding = 1) coherent buffer Queue { uint head; uint tail; Slot slots[]; };
layout(std430, binding = 2) buffer Total { uint total; };

bool offer(uint first, uint end) {
  uint slot = atomicAdd(tail, 1u);
  slots[slot].first = first;
  slots[slot].end = end;
  memoryBarrierBuffer();
#ifdef FAULT_REFUSAL_IGNORED
  atomicExchange(slots[slot].state, filled);
  return true;
#else
  return atomicExchange(slots[slot].state, filled) != visited;
#endif
}

// Gives no values if the queue is empty.
uvec2 take() {
  uvec2 task = uvec2(0u);
  uint slot = atomicOr(head, 0u);
  while (task.y == 0u && slot < atomicOr(tail, 0u)) {
    uint seen = atomicCompSwap(head, slot, slot + 1u);
#ifdef FAULT_STATE_IGNORED
    if (seen == slot) task = uvec2(slots[slot].first, slots[slot].end);
#else
    if (seen == slot && atomicExchange(slots[slot].state, visited) == filled) task = uvec2(slots[slot].first, slots[slot].end);
#endif
    slot = max(seen, slot + 1u);
  }
  return task;
}

void main() {
  uint i = gl_GlobalInvocationID.x;
  uvec2 task = uvec2(i * i, (i + 1u) * (i + 1u));
  uint sum = 0u;
  while (task.x < task.y) {
    uint middle = (task.x + task.y) / 2u;
    if (task.y - task.x > grain && offer(middle, task.y)) {
      task.y = middle;
    } else {
      for (uint end = min(task.x + grain, task.y); task.x < end; ++task.x) sum += values[task.x];
      if (task.x == task.y) task = take();
    }
  }
  atomicAdd(total, sum);
}
