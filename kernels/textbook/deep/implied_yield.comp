// A bond is a price and a yearly coupon, paid for 30 years on a principal of 100.
layout(local_size_x = 64) in;
layout(std430, binding = 0) readonly buffer Bonds { vec2 bonds[]; };
layout(std430, binding = 1) writeonly buffer Yields { float yields[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  vec2 bond = bonds[i];
  float discount = 0.97;
  for (int turn = 0; turn < 40; ++turn) {
    float value = 100.0 + bond.y;
    float slope = 0.0;
    for (int year = 29; year >= 0; --year) {
      slope = slope * discount + value;
      value = value * discount + (year == 0 ? -bond.x : bond.y);
    }
    float change = value / slope;
    discount -= change;
    if (abs(change) < 1e-6) break;
  }
  yields[i] = 100.0 * (1.0 / discount - 1.0);
}
