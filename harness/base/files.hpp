#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace glparity::base {

/// The bytes of a regular file. Throws InputError if it cannot be read or is larger than `max_bytes`.
std::string read_file(const std::filesystem::path& path, std::size_t max_bytes);

/// The same for a text, as `clean_text` gives it. Also throws for UTF-16, and for lines that end in CR alone.
std::string read_text(const std::filesystem::path& path, std::size_t max_bytes);

/// `text` without a UTF-8 byte-order mark, and with CRLF turned into LF.
std::string clean_text(std::string_view text);

/// The lines of `text`, without their line ends.
std::vector<std::string_view> split_lines(std::string_view text);

/// Where to write `STEM.toml` in a folder, or else `STEM-2.toml` and so on: never over a file that a user wrote. One
/// that starts with `first_line` is the program's own, unless it is `kept`.
std::filesystem::path place_for_case(const std::filesystem::path& folder, const std::string& stem,
                                     std::string_view first_line, const std::filesystem::path& kept = {});

}  // namespace glparity::base
