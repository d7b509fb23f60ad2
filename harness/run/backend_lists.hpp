#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace glparity::run {

/// The backends in a comma-separated list, in the registry's order; the default ones for an empty list.
/// Throws InputError, which names `option`, for any other word.
std::vector<std::string> parse_backends(std::string_view list, std::string_view option = "--on");

/// The words of a comma-separated list, each of which must be among `known`. Throws InputError.
std::vector<std::string> parse_list(std::string_view list, std::span<const std::string> known, std::string_view option);

}  // namespace glparity::run
