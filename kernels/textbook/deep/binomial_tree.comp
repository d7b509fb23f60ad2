// Cox, Ross and Rubinstein's tree, for a year. A group prices one option, which is a strike and a volatility.
layout(local_size_x = 128) in;
layout(std430, binding = 0) readonly buffer Options { vec2 options[]; };
layout(std430, binding = 1) writeonly buffer Prices { float prices[]; };

shared float values[128];

void main() {
  uint node = gl_LocalInvocationID.x;
  vec2 option = options[gl_WorkGroupID.x];
  float up = exp(option.y * sqrt(1.0 / 127.0));
  float growth = exp(0.05 / 127.0);
  float chance = (growth - 1.0 / up) / (up - 1.0 / up);
  float spot = 100.0 * pow(up, 2.0 * float(node) - 127.0);
  float value = max(option.x - spot, 0.0);
  for (uint level = 127u; level > 0u; --level) {
    values[node] = value;
    memoryBarrierShared();
    barrier();
    if (node < level) {
      spot *= up;
      float held = mix(value, values[min(node + 1u, 127u)], chance) / growth;
      value = max(held, option.x - spot);
    }
    memoryBarrierShared();
    barrier();
  }
  if (node == 0u) prices[gl_WorkGroupID.x] = value;
}
