#pragma once

#include <cstddef>
#include <cstdint>

namespace glparity::data {

// Far above real use: they only stop a slip from taking all the time or memory there is.
inline constexpr std::size_t max_case_file_bytes = std::size_t{16} << 20;
inline constexpr std::size_t max_nesting = 256;
inline constexpr std::uint64_t max_matrix_combinations = 100'000;
inline constexpr std::uint64_t max_case_runs = 100'000;
inline constexpr std::uint64_t max_case_bytes = std::uint64_t{8} << 30;

}  // namespace glparity::data
