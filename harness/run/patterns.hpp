#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace re2 {
class RE2;
}

namespace glparity::run {

/// Unanchored regular expressions in RE2's syntax, which is that of deqp-runner and takes linear time.
class Patterns {
 public:
  /// Throws InputError at `file` and `line`.
  void add(const std::string& pattern, std::string_view file, int line = 0);
  /// A list of skips or flakes: one expression a line. A line that ends in ".txt" includes that file.
  void add_file(const std::filesystem::path& file) { add_file(file, {}); }

  [[nodiscard]] bool empty() const { return patterns_.empty(); }
  [[nodiscard]] bool matches(const std::string& text) const;

 private:
  void add_file(const std::filesystem::path& file, std::vector<std::filesystem::path> includers);

  std::vector<std::shared_ptr<const re2::RE2>> patterns_;
  std::vector<std::filesystem::path> files_;
};

}  // namespace glparity::run
