// Three states with Gaussian emissions. The belief is scaled after each step, and the scales give the likelihood.
layout(local_size_x = 64) in;
layout(std430, binding = 0) readonly buffer Observations { float observations[]; };
layout(std430, binding = 1) writeonly buffer Beliefs { vec3 beliefs[]; };
layout(std430, binding = 2) writeonly buffer Likelihoods { float likelihoods[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  mat3 transition = mat3(0.8, 0.15, 0.05, 0.1, 0.7, 0.2, 0.25, 0.15, 0.6);
  vec3 belief = vec3(1.0, 0.0, 0.0);
  float likelihood = 0.0;
  for (uint k = 0u; k < 200u; ++k) {
    vec3 deviation = (observations[i + k] - vec3(-1.2, 0.1, 1.3)) / 0.9;
    vec3 joint = (transition * belief) * exp(-0.5 * deviation * deviation);
    float total = joint.x + joint.y + joint.z;
    belief = joint / total;
    likelihood += log(total);
  }
  beliefs[i] = belief;
  likelihoods[i] = likelihood;
}
