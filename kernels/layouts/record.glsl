// A member for each rule in which std140 and std430 differ, or which hosts often get wrong.
struct Inner {
  vec2 pair;
  float single;
};

struct Record {
  float first;
  vec3 triple;
  float after_triple;
  float floats[3];
  vec3 triples[2];
  mat2 square;
  mat2x3 tall;
  Inner inner[2];
  float last;
};
