// Trains a classifier. A sample is three features, and a value that decides its label.
layout(local_size_x = 64) in;
layout(std430, binding = 0) readonly buffer Samples { vec4 samples[]; };
layout(std430, binding = 1) writeonly buffer Models { vec4 models[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  vec4 model = vec4(0.0);
  vec4 momentum = vec4(0.0);
  for (int epoch = 0; epoch < 60; ++epoch) {
    vec4 gradient = 0.05 * model;
    for (uint k = 0u; k < 32u; ++k) {
      vec4 point = samples[i + k];
      float label = point.x + point.w > 0.0 ? 1.0 : 0.0;
      vec4 features = vec4(point.xyz, 1.0);
      float predicted = 1.0 / (1.0 + exp(-dot(model, features)));
      gradient += (predicted - label) * features;
    }
    momentum = 0.8 * momentum + gradient;
    model -= 0.02 * momentum;
  }
  models[i] = model;
}
