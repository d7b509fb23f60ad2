#pragma once

#include <glparity/gtest.hpp>
#include <string>

namespace glparity {

struct Body {
  glm::vec3 position;
  float mass;
};

template <>
struct TypeOf<Body> {
  static DataType get() {
    return structure<Body>("Body", {member("position", &Body::position), member("mass", &Body::mass)});
  }
};

inline Kernel kernel_of(const std::string& text, int local_size = 1) {
  return Kernel::from_source("layout(local_size_x = " + std::to_string(local_size) + ") in;\n" + text, "k.comp");
}

inline Kernel bundled(const std::string& name) {
  return Kernel::from_file(GLPARITY_SOURCE_DIR "/kernels/pipelines/" + name + ".comp");
}

inline auto refuses(const std::string& message) {
  return testing::ThrowsMessage<InputError>(testing::HasSubstr(message));
}

}  // namespace glparity
