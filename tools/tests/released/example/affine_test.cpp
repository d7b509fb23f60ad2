#include <glparity/gtest.hpp>
using namespace glparity;

GLPARITY_TEST(Affine, MatchesKnownValues) {  // one GoogleTest test per backend; `backend` is in scope
  Buffer<float> in(std::vector<float>{1, 2, 3}), out(3);
  Kernel affine = Kernel::from_file("affine.comp");  // or from_source, named, from_plugin
  affine.bind("input_values", in).bind("output_values", out).set("count", 3u).set("scale", 0.5f).set("offset", -2.0f);
  Pipeline pipeline = dispatch(affine, Invocations{3});  // chain with >> or +=
  backend.run(pipeline);
  EXPECT_THAT(out, WithinUlp(std::vector<float>{-1.5f, -1.0f, -0.5f}, 2));
}
