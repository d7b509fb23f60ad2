#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string_view>

namespace glparity::report {

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

/// A file that appears whole or not at all: it is written beside its place, and `commit` renames it.
/// A pipe or a device is written directly. Missing folders are made. Every error is an InputError.
class OutputFile {
 public:
  explicit OutputFile(const std::filesystem::path& path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view bytes);
  void commit();

  /// True for a pipe or a device, which cannot be replaced or read back.
  static bool is_stream(const std::filesystem::path& path);

 private:
  std::filesystem::path path_;
  std::filesystem::path draft_;  ///< empty for a stream, and after `commit`
  File file_;
};

void write_file(const std::filesystem::path& path, std::string_view bytes);

/// Throws now what writing to `path` would throw after a long run.
void check_writable(const std::filesystem::path& path);

/// Throws InputError with the text of `errno`.
[[noreturn]] void throw_unwritable(const std::filesystem::path& path);

}  // namespace glparity::report
