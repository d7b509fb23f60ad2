#include <glparity/glparity.hpp>
#include <iostream>
using namespace glparity;

int main(int argc, char** argv) {
  return run_main(argc, argv, [](Backend& backend) {
    Buffer<float> in{0.1f, 7.0f}, out(2);
    Kernel affine = Kernel::named("affine");
    affine.bind("input_values", in).bind("output_values", out).set("count", 2u).set("scale", 3.0f).set("offset", 1.0f);
    // No tolerance: each value must lie in the range that GLSL allows.
    RunResult result = backend.verify(dispatch(affine, Invocations{2}), Checks().equals(out, {1.3f, 22.0f}));
    if (!result.passed()) std::cout << result;
    return result.passed();
  });
}
