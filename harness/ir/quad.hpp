#pragma once

#include <cstdint>

#include "harness/ir/subgroup.hpp"

namespace glparity::ir {

/// The 2x2 pixels of a fragment shader's work group, between which derivatives are taken.
class Quad {
 public:
  explicit Quad(CodeBuilder& builder);

  /// The change of `value` from one column (axis 0) or row to the next. Unless it `is_fine`, a driver may take it in
  /// the quad's other row or column. It is 0 where a pixel is missing; see `require_whole`.
  [[nodiscard]] references::Term difference(references::Term value, std::uint32_t axis, bool is_fine) const;
  /// `value`, which is undefined unless all four pixels are here.
  [[nodiscard]] references::Term require_whole(references::Term value) const;

 private:
  CodeBuilder& builder_;
  Subgroup group_;
  references::Term is_whole_;
};

}  // namespace glparity::ir
