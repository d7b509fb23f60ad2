// One row of 128 logits for each work group. Taking off the largest keeps exp from overflowing.
layout(local_size_x = 128) in;
layout(std430, binding = 0) readonly buffer Logits { float logits[]; };
layout(std430, binding = 1) writeonly buffer Probabilities { float probabilities[]; };

shared float partial[128];

void main() {
  uint t = gl_LocalInvocationID.x;
  float logit = logits[gl_GlobalInvocationID.x] * 0.125;
  partial[t] = logit;
  for (uint gap = 64u; gap > 0u; gap /= 2u) {
    memoryBarrierShared();
    barrier();
    if (t < gap) {
      partial[t] = max(partial[t], partial[t + gap]);
    }
  }
  memoryBarrierShared();
  barrier();
  float power = exp(logit - partial[0]);
  barrier();
  partial[t] = power;
  for (uint gap = 64u; gap > 0u; gap /= 2u) {
    memoryBarrierShared();
    barrier();
    if (t < gap) {
      partial[t] += partial[t + gap];
    }
  }
  memoryBarrierShared();
  barrier();
  probabilities[gl_GlobalInvocationID.x] = power / partial[0];
}
