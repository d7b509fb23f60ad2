#include "tools/git_revision.hpp"

#include <fmt/format.h>

#include <array>
#include <cstdio>
#include <map>
#include <memory>

#include "harness/base/errors.hpp"
#include "tools/shared_options.hpp"

namespace glparity::cli {
namespace {

/// What git prints, if it succeeds.
std::optional<std::string> ask_git(const std::filesystem::path& folder, const std::vector<std::string>& words) {
  std::string command = "git -C " + shell_word(folder.string());
  for (const std::string& word : words) command += " " + shell_word(word);
  // NOLINTNEXTLINE(bugprone-command-processor): each word is quoted
  std::FILE* const pipe = popen((command + " 2>/dev/null").c_str(), "re");
  if (pipe == nullptr) return std::nullopt;
  std::string text;
  std::array<char, 65536> chunk{};
  while (std::feof(pipe) == 0 && std::ferror(pipe) == 0)
    text.append(chunk.data(), std::fread(chunk.data(), 1, chunk.size(), pipe));
  return pclose(pipe) == 0 ? std::optional(text) : std::nullopt;
}

std::filesystem::path real_path(const std::filesystem::path& file) {
  return std::filesystem::weakly_canonical(std::filesystem::absolute(file));
}

}  // namespace

glsl::Revision git_revision(const std::filesystem::path& file, const std::string& name) {
  const std::filesystem::path folder = real_path(file).parent_path();
  const auto line = [&](const std::vector<std::string>& words, const std::string& otherwise) {
    const std::optional<std::string> text = ask_git(folder, words);
    if (!text) throw InputError(fmt::format("--rev {}: {}", name, otherwise));
    return text->substr(0, text->rfind('\n'));
  };
  line({"--version"}, "this needs the program git");
  const std::filesystem::path root =
      line({"rev-parse", "--show-toplevel"}, fmt::format("git finds no repository around {}", file.string()));
  const std::string commit = line({"rev-parse", "--verify", "--end-of-options", name + "^{commit}"},
                                  fmt::format("the repository {} has no such commit", root.string()));

  using Texts = std::map<std::filesystem::path, std::optional<std::string>>;
  return [root, commit, texts = std::make_shared<Texts>()](const std::filesystem::path& path) {
    const auto [known, is_new] = texts->try_emplace(real_path(path).lexically_relative(root));
    if (is_new) known->second = ask_git(root, {"cat-file", "blob", commit + ":" + known->first.generic_string()});
    return known->second;
  };
}

}  // namespace glparity::cli
