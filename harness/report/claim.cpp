#include "harness/report/claim.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <exception>
#include <fstream>

#include "harness/base/errors.hpp"
#include "harness/report/html.hpp"
#include "harness/report/json.hpp"
#include "harness/report/junit.hpp"

namespace glparity::report {

namespace {

bool looks_like_input(const std::filesystem::path& path) {
  std::string extension = path.extension().string();
  for (char& c : extension) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  constexpr std::array extensions{".toml", ".shader_test", ".comp", ".glsl", ".frag", ".vert", ".npy", ".png", ".bin"};
  if (std::ranges::count(extensions, extension) > 0) return true;
  std::string start(65536, '\0');
  start.resize(
      static_cast<std::size_t>(std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start)).gcount()));
  // A report may quote a shader.
  if (start.starts_with('{') || start.starts_with('<')) return false;
  return std::ranges::any_of(std::array{"#version", "void main", "[[dispatch]]", "[function]", "[sweep]"},
                             [&](const char* mark) { return start.find(mark) != std::string::npos; });
}

}  // namespace

void refuse_to_destroy(const std::filesystem::path& path, std::span<const std::filesystem::path> inputs) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return;
  const bool is_input = std::ranges::any_of(
      inputs, [&](const std::filesystem::path& input) { return std::filesystem::equivalent(path, input, ignored); });
  if (!is_input && !looks_like_input(path)) return;
  throw InputError(path.string(), 0,
                   std::string(is_input ? "this is an input of the run" : "this is a case, a shader or data") +
                       ", and a report would overwrite it; give the report a name of its own");
}

void claim_reports(const ReportOptions& files, std::span<const std::filesystem::path> inputs) {
  const Report nothing{.run = {.complete = false}};
  std::exception_ptr refusal;
  const auto claim = [&](const std::filesystem::path& path, std::string (*write)(const Report&)) {
    try {
      refuse_to_destroy(path, inputs);
      std::error_code ignored;
      if (std::filesystem::is_regular_file(path, ignored)) write_file(path, write(nothing));
    } catch (const InputError&) {
      refusal = std::current_exception();
    }
  };
  claim(files.json, to_json);
  claim(files.junit, to_junit);
  claim(files.html, to_html);
  claim(files.coverage, [](const Report&) { return std::string(); });
  if (refusal) std::rethrow_exception(refusal);
}

}  // namespace glparity::report
