#include "harness/run/backends.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "harness/backends/cpu/cpu_backend.hpp"
#include "harness/backends/gl/gl_backend.hpp"
#include "harness/backends/twin/twin_backend.hpp"
#include "harness/base/errors.hpp"
#include "harness/base/suggest.hpp"

namespace glparity::run {

std::vector<std::string> backend_names() {
  std::vector<std::string> names{std::string(cpu_backend_name)};
  for (const gl::GlProfile& profile : gl::gl_profiles) names.emplace_back(profile.name);
  return names;
}

std::vector<std::string> parse_list(std::string_view list, std::span<const std::string> known,
                                    std::string_view option) {
  constexpr std::string_view separators = ", ";
  std::vector<std::string> words;
  for (std::size_t at = 0; (at = list.find_first_not_of(separators, at)) != std::string_view::npos;) {
    const std::string& word = words.emplace_back(list.substr(at, list.find_first_of(separators, at) - at));
    if (std::ranges::count(known, word) == 0) {
      throw InputError(fmt::format("{}: there is no backend `{}`; {}", option, word, base::suggest(word, known)));
    }
    at += word.size();
  }
  return words;
}

std::vector<std::string> parse_backends(std::string_view list, std::string_view option) {
  std::vector<std::string> names = backend_names();
  names.emplace_back(twin::twin_backend_name);
  const std::vector<std::string> chosen = parse_list(list, names, option);
  std::erase_if(names, [&](const std::string& name) { return std::ranges::count(chosen, name) == 0; });
  return names.empty() ? backend_names() : names;
}

std::unique_ptr<runtime::Executor> open_backend(std::string_view name, std::string_view device,
                                                const exec::CpuOptions& cpu) {
  if (name == cpu_backend_name) return cpu::make_cpu_backend(cpu);
  if (name == twin::twin_backend_name) return twin::make_twin_backend();
  const char* const from_environment = std::getenv("GLPARITY_DEVICE");
  return gl::make_gl_backend(
      name, gl::pick_gl_device(device.empty() && from_environment != nullptr ? from_environment : device));
}

}  // namespace glparity::run
