layout(local_size_x = 256) in;
layout(std430, binding = 0) readonly buffer In { float x[]; };
layout(std430, binding = 1) writeonly buffer Out { float y[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  float t = x[i];
  y[i] = sin(t) * cos(2.0 * t) + exp(-t) + log(t + 1.0) * sqrt(t) + pow(t + 0.5, 1.7);
}
