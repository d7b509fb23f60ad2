#include "harness/base/files.hpp"

#include <fmt/format.h>

#include <fstream>

#include "harness/base/errors.hpp"

namespace glparity::base {

std::string read_file(const std::filesystem::path& path, std::size_t max_bytes) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error) throw InputError(path.string(), 0, "cannot read this file: " + error.message());
  if (size > max_bytes) {
    throw InputError(path.string(), 0, fmt::format("the file has {} bytes; the limit is {}", size, max_bytes));
  }
  std::string bytes(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(bytes.data(), static_cast<std::streamsize>(size))) {
    throw InputError(path.string(), 0, "cannot read this file; check its permissions");
  }
  return bytes;
}

std::string read_text(const std::filesystem::path& path, std::size_t max_bytes) {
  std::string text = clean_text(read_file(path, max_bytes));
  const bool has_wide_start = text.size() > 1 && (text[0] == '\0') != (text[1] == '\0');
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF") || has_wide_start) {
    throw InputError(path.string(), 0,
                     "this file's encoding is not readable: it is UTF-16, or no text; save it as UTF-8");
  }
  if (text.find('\r') < text.find_last_not_of('\r') && text.find('\n') == std::string::npos) {
    throw InputError(path.string(), 0,
                     "this file's line ends are not readable: they are CR alone; save it with LF or CRLF");
  }
  return text;
}

std::string clean_text(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  std::string clean;
  clean.reserve(text.size());
  for (std::size_t at = 0; (at = text.find("\r\n")) != std::string_view::npos; text.remove_prefix(at + 1)) {
    clean += text.substr(0, at);
  }
  clean += text;
  return clean;
}

std::vector<std::string_view> split_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, text.find('\n')));
    text.remove_prefix(std::min(lines.back().size() + 1, text.size()));
  }
  return lines;
}

std::filesystem::path place_for_case(const std::filesystem::path& folder, const std::string& stem,
                                     std::string_view first_line, const std::filesystem::path& kept) {
  constexpr std::size_t most_bytes = std::size_t{16} << 20;
  const auto is_own = [&](const std::filesystem::path& file) {
    return is_regular_file(file) && (kept.empty() || !equivalent(file, kept)) &&
           read_text(file, most_bytes).starts_with(first_line);
  };
  std::filesystem::path file = folder / (stem + ".toml");
  for (int copy = 2; exists(symlink_status(file)) && !is_own(file); ++copy)
    file = folder / fmt::format("{}-{}.toml", stem, copy);
  return file;
}

}  // namespace glparity::base
