#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "harness/numeric/scalar.hpp"

namespace glparity::references {

enum class Reduction : std::uint8_t { sum, min, max };

/// `values` are elements of `width` scalars, and each of the `width` results combines one scalar of every element.
///
/// Integer sums wrap to the `result` type, and float sums are rounded only once. The minimum and maximum ignore NaN.
/// With no values the result is the identity: 0, or the largest or lowest value of the type (an infinity for floats).
std::vector<numeric::Number> host_reduce(Reduction reduction, std::span<const numeric::Number> values,
                                         std::size_t width, numeric::Scalar result);

/// The reduction of every prefix. An exclusive scan leaves each element out of its own prefix.
std::vector<numeric::Number> host_scan(Reduction reduction, std::span<const numeric::Number> values, std::size_t width,
                                       numeric::Scalar result, bool exclusive);

/// Elements of `width` scalars in ascending order of their first scalar, then of their second, and so on. NaN is last.
std::vector<numeric::Number> host_sort(std::span<const numeric::Number> values, std::size_t width);

/// Bin i counts the values in [edges[i], edges[i + 1]). Values outside all bins and NaN are not counted.
/// There must be two or more edges, in ascending order.
std::vector<std::uint64_t> host_histogram(std::span<const numeric::Number> values,
                                          std::span<const numeric::Number> edges);

/// The value of any number, without loss.
long double real_value(numeric::Number number);

}  // namespace glparity::references
