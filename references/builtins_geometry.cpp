#include <array>

#include "references/builtin_rows.hpp"

namespace glparity::references::builtin_rows {
namespace {

using enum Builtin::Shapes;

Term dot(const Argument& x, const Argument& y) { return fold(Op::add, binary(Op::multiply)(std::array{x, y})); }

Term length(const Argument& x) {
  const Term root = apply(Op::sqrt, dot(x, x));
  return x.terms.size() == 1 ? root.algebra->either(root, apply(Op::abs, x[0])) : root;
}

Terms cross(Arguments a) {
  Terms result;
  for (std::size_t i = 1; i <= 3; ++i) {
    result.push_back((a[0][i % 3] * a[1][(i + 1) % 3]) - (a[1][i % 3] * a[0][(i + 1) % 3]));
  }
  return result;
}

Terms normalize(Arguments a) {
  const bool multiplies = a[0][0].algebra->rules() == Rules::vulkan;
  const Term size = multiplies ? apply(Op::inverse_sqrt, dot(a[0], a[0])) : length(a[0]);
  const Term is_zero = fold(Op::bit_and, each([](Term x) { return equals(x, 0); })(a));
  return each([=](Term x) { return unless(is_zero, "for a zero vector", {x}, multiplies ? x * size : x / size); })(a);
}

Terms faceforward(Arguments a) {
  const Term facing = dot(a[2], a[1]) < 0;
  return each([facing](Term n) { return select(facing, n, -n); })(a);
}

Terms reflect(Arguments a) {
  const Term twice = dot(a[1], a[0]) * 2;
  return each([twice](Term i, Term n) { return i - (twice * n); })(a);
}

Terms refract(Arguments a) {
  const Term d = dot(a[1], a[0]);
  const Term eta = convert(d.type, a[2][0]);
  const Term k = 1 - (eta * eta * (1 - (d * d)));
  const Term bend = (eta * d) + apply(Op::sqrt, max(k, 0));
  return each([=](Term i, Term n) { return select(k < 0, i.constant(0), (eta * i) - (bend * n)); })(a);
}

/// A matrix made of `element(column, row)`.
template <class Element>
Terms tabulate(std::size_t columns, std::size_t rows, Element element) {
  Terms result;
  for (std::size_t column = 0; column < columns; ++column) {
    for (std::size_t row = 0; row < rows; ++row) result.push_back(element(column, row));
  }
  return result;
}

Term determinant(const Argument& m);

Term cofactor(const Argument& m, std::size_t column, std::size_t row) {
  const std::size_t size = m.columns - 1;
  const auto element = [&](std::size_t c, std::size_t r) { return m.at(c < column ? c : c + 1, r < row ? r : r + 1); };
  const Term minor = determinant({tabulate(size, size, element), size});
  return (column + row) % 2 == 0 ? minor : -minor;
}

Term determinant(const Argument& m) {
  if (m.columns == 1) return m[0];
  return fold(Op::add,
              tabulate(1, m.columns, [&m](std::size_t, std::size_t r) { return m.at(0, r) * cofactor(m, 0, r); }));
}

Terms inverse(Arguments a) {
  const Term d = determinant(a[0]);
  return tabulate(a[0].columns, a[0].columns, [&](std::size_t column, std::size_t row) {
    return unless(equals(d, 0), "for a singular matrix", {d}, cofactor(a[0], row, column) / d);
  });
}

Terms outer_product(Arguments a) {
  return tabulate(a[1].rows(), a[0].rows(),
                  [a](std::size_t column, std::size_t row) { return a[0][row] * a[1][column]; });
}

Terms transpose(Arguments a) {
  return tabulate(a[0].rows(), a[0].columns, [a](std::size_t column, std::size_t row) { return a[0].at(row, column); });
}

}  // namespace

std::vector<Builtin> geometry() {
  return {
      {"length", "fd", scalar_or_vector, "sqrt(dot(x, x))", [](Arguments a) { return Terms{length(a[0])}; }},
      {"distance", "fd", scalar_or_vector, "length(p - q)",
       [](Arguments a) { return Terms{length({binary(Op::subtract)(a)})}; }},
      {"dot", "fd", scalar_or_vector, "the sum of the products", [](Arguments a) { return Terms{dot(a[0], a[1])}; }},
      {"cross", "fd", fixed, "x₁ · y₂ - y₁ · x₂, and so on", cross},
      {"normalize", "fd", scalar_or_vector, "x / length(x)", normalize},
      {"faceforward", "fd", scalar_or_vector, "dot(Nref, I) < 0 ? N : -N", faceforward},
      {"reflect", "fd", scalar_or_vector, "I - 2 · dot(N, I) · N", reflect},
      {"refract", "fd", scalar_or_vector,
       "η · I - (η · d + sqrt(k)) · N, or 0 if k < 0; d = dot(N, I), k = 1 - η² · (1 - d²)", refract},
      {"matrixCompMult", "fd", matrix, "", binary(Op::multiply)},
      {"outerProduct", "fd", matrix, "", outer_product},
      {"transpose", "fd", matrix, "", transpose},
      {"determinant",
       "fd",
       square_matrix,
       "expansion by cofactors",
       [](Arguments a) { return Terms{determinant(a[0])}; },
       {},
       Authority::deqp},
      {"inverse", "fd", square_matrix, "cofactors divided by the determinant", inverse, {}, Authority::policy},
  };
}

}  // namespace glparity::references::builtin_rows
