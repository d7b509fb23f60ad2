// Self-attention with a residual connection and RMS normalisation.
layout(local_size_x = 64) in;
layout(std430, binding = 0) readonly buffer Tokens { vec4 tokens[]; };
layout(std430, binding = 1) writeonly buffer Mixed { vec4 mixed[]; };

shared vec4 layer[64];

void main() {
  uint i = gl_LocalInvocationID.x;
  vec4 token = tokens[i];
  for (int depth = 0; depth < 3; ++depth) {
    layer[i] = token;
    memoryBarrierShared();
    barrier();
    float highest = -30.0;
    float total = 0.0;
    vec4 blend = vec4(0.0);
    for (uint k = 0u; k < 64u; ++k) {
      vec4 other = layer[k];
      float score = 0.5 * dot(token, other.yzwx);
      float next_highest = max(highest, score);
      float kept = exp(highest - next_highest);
      float weight = exp(score - next_highest);
      total = total * kept + weight;
      blend = blend * kept + weight * other;
      highest = next_highest;
    }
    token += blend / total;
    token *= inversesqrt(0.25 * dot(token, token) + 0.001);
    memoryBarrierShared();
    barrier();
  }
  mixed[i] = token;
}
