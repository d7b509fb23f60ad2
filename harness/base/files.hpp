#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace glparity::base {

/// The bytes of a regular file. Throws InputError if it cannot be read or is larger than `max_bytes`.
std::string read_file(const std::filesystem::path& path, std::size_t max_bytes);

/// `text` without a UTF-8 byte-order mark, and with CRLF turned into LF.
std::string clean_text(std::string_view text);

/// The lines of `text`, without their line ends.
std::vector<std::string_view> split_lines(std::string_view text);

}  // namespace glparity::base
