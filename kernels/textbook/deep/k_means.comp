// Four centres in the plane. Each is pulled a little towards where it was, so none is ever empty.
layout(local_size_x = 64) in;
layout(std430, binding = 0) readonly buffer Points { vec2 points[]; };
layout(std430, binding = 1) writeonly buffer Centres { vec2 centres[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  vec2 centre[4];
  vec3 sums[4];
  for (uint c = 0u; c < 4u; ++c) centre[c] = points[i + c];
  for (int turn = 0; turn < 12; ++turn) {
    for (uint c = 0u; c < 4u; ++c) sums[c] = vec3(centre[c], 1.0);
    for (uint k = 0u; k < 48u; ++k) {
      vec2 point = points[i + k];
      uint nearest = 0u;
      for (uint c = 1u; c < 4u; ++c) {
        if (distance(point, centre[c]) < distance(point, centre[nearest])) nearest = c;
      }
      sums[nearest] += vec3(point, 1.0);
    }
    for (uint c = 0u; c < 4u; ++c) centre[c] = sums[c].xy / sums[c].z;
  }
  for (uint c = 0u; c < 4u; ++c) centres[4u * i + c] = centre[c];
}
