#include "harness/backends/gl/uniforms.hpp"

#include <fmt/format.h>

#include <array>
#include <stdexcept>

namespace glparity::gl {

using numeric::Scalar;
using shader::Type;

namespace {

template <class T>
using VectorSetters = std::array<void (*)(GLint, GLsizei, const T*), 4>;
template <class T>
using MatrixSetters = std::array<void (*)(GLint, GLsizei, GLboolean, const T*), 9>;

/// The scalars of one uniform without padding, as glUniform takes them.
struct Values {
  GLint location;
  GLsizei count;
  const Type& type;
  const void* scalars;

  template <class T>
  void set_vector(const VectorSetters<T>& by_size) const {
    by_size[type.count - 1](location, count, static_cast<const T*>(scalars));
  }

  template <class T>
  void set_matrix(const MatrixSetters<T>& by_shape) const {
    by_shape[(3 * (type.count - 2)) + type.element().count - 2](location, count, GL_FALSE,
                                                                static_cast<const T*>(scalars));
  }
};

void set_matrix(const Values& values) {
  if (values.type.scalar == Scalar::f32) {
    values.set_matrix<GLfloat>({glUniformMatrix2fv, glUniformMatrix2x3fv, glUniformMatrix2x4fv, glUniformMatrix3x2fv,
                                glUniformMatrix3fv, glUniformMatrix3x4fv, glUniformMatrix4x2fv, glUniformMatrix4x3fv,
                                glUniformMatrix4fv});
  } else {
    values.set_matrix<GLdouble>({glUniformMatrix2dv, glUniformMatrix2x3dv, glUniformMatrix2x4dv, glUniformMatrix3x2dv,
                                 glUniformMatrix3dv, glUniformMatrix3x4dv, glUniformMatrix4x2dv, glUniformMatrix4x3dv,
                                 glUniformMatrix4dv});
  }
}

void set_vector(const Values& values) {
  switch (values.type.scalar) {
    case Scalar::boolean:
    case Scalar::u32:
      return values.set_vector<GLuint>({glUniform1uiv, glUniform2uiv, glUniform3uiv, glUniform4uiv});
    case Scalar::i32:
      return values.set_vector<GLint>({glUniform1iv, glUniform2iv, glUniform3iv, glUniform4iv});
    case Scalar::i64:
      return values.set_vector<GLint64>({glUniform1i64vARB, glUniform2i64vARB, glUniform3i64vARB, glUniform4i64vARB});
    case Scalar::u64:
      return values.set_vector<GLuint64>(
          {glUniform1ui64vARB, glUniform2ui64vARB, glUniform3ui64vARB, glUniform4ui64vARB});
    case Scalar::f32:
      return values.set_vector<GLfloat>({glUniform1fv, glUniform2fv, glUniform3fv, glUniform4fv});
    case Scalar::f64:
      return values.set_vector<GLdouble>({glUniform1dv, glUniform2dv, glUniform3dv, glUniform4dv});
    default:
      throw std::logic_error("a kernel for GL has a uniform of a small type");
  }
}

}  // namespace

LooseUniforms::LooseUniforms(GLuint program, const Type& structure) {
  for (const shader::Member& member : structure.members) find(program, member.type, member.name, member.offset);
}

void LooseUniforms::find(GLuint program, const Type& type, const std::string& name, std::uint64_t offset) {
  if (type.kind == Type::Kind::structure) {
    for (const shader::Member& member : type.members) {
      find(program, member.type, name + "." + member.name, offset + member.offset);
    }
  } else if (type.kind == Type::Kind::array &&
             (type.element().kind == Type::Kind::array || type.element().kind == Type::Kind::structure)) {
    for (std::uint64_t i = 0; i < type.count; ++i) {
      find(program, type.element(), fmt::format("{}[{}]", name, i), offset + (i * type.stride));
    }
  } else if (const GLint location = glGetUniformLocation(program, name.c_str()); location >= 0) {
    slots_.push_back({location, &type, offset});
  }
}

void LooseUniforms::set(std::span<const std::byte> host) const {
  std::vector<std::byte> scalars;
  for (const auto& [location, type, offset] : slots_) {
    if (offset + type->size > host.size()) throw std::invalid_argument("the uniforms do not fit their memory");
    scalars.clear();
    shader::for_each_scalar(*type, offset, 0, [&](const Type& scalar, std::uint64_t at) {
      scalars.insert(scalars.end(), &host[at], &host[at] + scalar.size);
    });
    const bool is_array = type->kind == Type::Kind::array;
    const Values values{location, static_cast<GLsizei>(is_array ? type->count : 1), is_array ? type->element() : *type,
                        scalars.data()};
    if (values.type.kind == Type::Kind::matrix) {
      set_matrix(values);
    } else {
      set_vector(values);
    }
  }
}

}  // namespace glparity::gl
