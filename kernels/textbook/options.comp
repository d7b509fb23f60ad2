// A contract is its spot price, its strike price and the years left.
layout(local_size_x = 64) in;
layout(std430, binding = 0) readonly buffer Contracts { vec3 contracts[]; };
layout(std430, binding = 1) writeonly buffer Prices { float prices[]; };
uniform float rate;
uniform float volatility;

// The normal distribution function, to about 1e-5.
float normal(float d) {
  float t = 1.0 / (1.0 + 0.33267 * abs(d));
  float series = t * (0.4361836 + t * (-0.1201676 + t * 0.937298));
  float tail = 0.39894228 * exp(-0.5 * d * d) * series;
  return d > 0.0 ? 1.0 - tail : tail;
}

void main() {
  uint i = gl_GlobalInvocationID.x;
  vec3 contract = contracts[i];
  float spread = volatility * sqrt(contract.z);
  float d1 = (log(contract.x / contract.y) + rate * contract.z) / spread + 0.5 * spread;
  float d2 = d1 - spread;
  prices[i] = contract.x * normal(d1) - contract.y * exp(-rate * contract.z) * normal(d2);
}
