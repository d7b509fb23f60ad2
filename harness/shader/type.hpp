#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "harness/numeric/scalar.hpp"

namespace glparity::shader {

struct Member;

/// A GLSL type together with its layout in memory.
///
/// Vectors, matrices and arrays are all `count` elements, `stride` bytes apart. A matrix's elements are its columns,
/// so in a row-major matrix the columns are one scalar apart and each column's own stride is the large one.
struct Type {
  enum class Kind : std::uint8_t { scalar, vector, matrix, array, structure };

  Kind kind = Kind::scalar;
  numeric::Scalar scalar = numeric::Scalar::f32;  ///< of the components; meaningless where structures are involved
  numeric::Precision precision = numeric::Precision::high;
  std::uint64_t count = 0;  ///< 0 for the array that ends a storage block and takes its length from the buffer
  std::uint64_t stride = 0;
  std::uint64_t size = 0;       ///< with padding; an array of unknown length adds nothing
  std::vector<Member> members;  ///< a structure's members, or the one unnamed element of the other composites
  std::string name;             ///< as GLSL spells it: "vec3", "Body", "float[]"

  [[nodiscard]] const Type& element() const;
  /// True if this is, or ends in, an array of unknown length.
  [[nodiscard]] bool is_unsized() const;
  bool operator==(const Type& other) const;
};

struct Member {
  std::string name;
  std::uint64_t offset = 0;
  Type type;

  friend bool operator==(const Member&, const Member&) = default;
};

enum class Layout : std::uint8_t { std140, std430, scalar };

/// Builders that apply the layout rules of OpenGL 4.6, section 7.6.2.2, or of GL_EXT_scalar_block_layout.
Type scalar_type(numeric::Scalar scalar, numeric::Precision precision = numeric::Precision::high);
/// One component gives the scalar type itself.
Type vector_type(numeric::Scalar scalar, std::uint64_t components,
                 numeric::Precision precision = numeric::Precision::high);
Type matrix_type(numeric::Scalar scalar, std::uint64_t columns, std::uint64_t rows, Layout layout,
                 bool row_major = false, numeric::Precision precision = numeric::Precision::high);
Type array_type(Type element, std::uint64_t count, Layout layout);
/// Each member goes to the next aligned offset that is at least the one it already has.
Type structure_type(std::string name, std::vector<Member> members, Layout layout);

/// The size of the smallest scalar in it.
std::uint32_t smallest_scalar(const Type& type);

/// The length that an array of unknown length in `type` has in a buffer of `bytes`; 0 if there is none.
std::uint64_t unsized_length(const Type& type, std::uint64_t bytes);

/// Visits the scalars of a value at `offset` in declaration order (matrices by columns), never the padding. An array
/// of unknown length has `length` elements.
void for_each_scalar(const Type& type, std::uint64_t offset, std::uint64_t length,
                     const std::function<void(const Type& scalar, std::uint64_t offset)>& visit);

/// The path of the scalar at `offset`, such as "[3].velocity.y"; empty for padding or a bare scalar.
std::string path_at(const Type& type, std::uint64_t offset);

}  // namespace glparity::shader
