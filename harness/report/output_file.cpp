#include "harness/report/output_file.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "harness/base/errors.hpp"

namespace glparity::report {

namespace fs = std::filesystem;

void throw_unwritable(const fs::path& path) {
  throw InputError(path.string(), 0, fmt::format("cannot write this file: {}", std::strerror(errno)));
}

bool OutputFile::is_stream(const fs::path& path) {
  std::error_code ignored;
  return fs::is_other(path, ignored);
}

OutputFile::OutputFile(const fs::path& path) : path_(path) {
  std::error_code ignored;  // opening the file reports whatever goes wrong here
  if (!is_stream(path) && !fs::is_directory(path, ignored)) {
    if (fs::is_symlink(path, ignored) && fs::exists(path, ignored)) path_ = fs::canonical(path);
    fs::create_directories(path_.parent_path(), ignored);
    draft_ = fmt::format("{}.{}.tmp", path_.string(), getpid());
  }
  file_.reset(std::fopen(draft_.empty() ? path_.c_str() : draft_.c_str(), "we"));
  if (!file_) throw_unwritable(path_);
}

OutputFile::~OutputFile() {
  if (!draft_.empty()) std::remove(draft_.c_str());
}

void OutputFile::write(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) throw_unwritable(path_);
}

void OutputFile::commit() {
  if (std::fclose(file_.release()) != 0) throw_unwritable(path_);
  if (!draft_.empty() && std::rename(draft_.c_str(), path_.c_str()) != 0) throw_unwritable(path_);
  draft_.clear();
}

void write_file(const fs::path& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

void check_writable(const fs::path& path) {
  // Closing a named pipe would end its reader.
  if (!OutputFile::is_stream(path)) const OutputFile trial(path);
}

}  // namespace glparity::report
