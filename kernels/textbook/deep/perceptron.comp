// A multilayer perceptron. Each invocation takes one sample through all layers.
layout(local_size_x = 64) in;
layout(std430, binding = 0) readonly buffer Weights { float weights[]; };
layout(std430, binding = 1) readonly buffer Features { float features[]; };
layout(std430, binding = 2) writeonly buffer Outputs { float outputs[]; };

void main() {
  uint base = 16u * gl_GlobalInvocationID.x;
  float layer[16], next[16];
  for (uint k = 0u; k < 16u; ++k) layer[k] = features[base + k];
  for (uint depth = 0u; depth < 6u; ++depth) {
    for (uint neuron = 0u; neuron < 16u; ++neuron) {
      float sum = 0.1;
      for (uint k = 0u; k < 16u; ++k) {
        sum += weights[256u * depth + 16u * neuron + k] * layer[k];
      }
      next[neuron] = tanh(sum);
    }
    layer = next;
  }
  for (uint k = 0u; k < 16u; ++k) outputs[base + k] = layer[k];
}
