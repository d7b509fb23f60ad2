#pragma once

#include <string>
#include <vector>

#include "harness/model/result.hpp"

namespace glparity::sweeps {

/// Adds the figures of other inputs. The outcome does not depend on the order of the parts.
void add_figures(model::SweepFigures& all, const model::SweepFigures& part);

/// Makes the result say what its figures do: status, cause, counts, message and mismatches.
void conclude_sweep(model::Result& result);

/// If both results are parts of one sweep and share no input, makes `all` the result of the two together.
bool merge_sweeps(model::Result& all, const model::Result& part);

inline bool is_complete(const model::SweepFigures& figures) { return figures.parts.find('0') == std::string::npos; }

/// How many failures a result lists.
inline constexpr std::size_t listed_failures = 5;

/// The figures as lines of text.
std::vector<std::string> summary_of(const model::SweepFigures& figures);
/// "4,294,967,296"
std::string grouped(std::uint64_t count);

}  // namespace glparity::sweeps
