#include "harness/run/backend_lists.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/backends/registry.hpp"
#include "harness/base/errors.hpp"
#include "harness/base/suggest.hpp"

namespace glparity::run {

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
  std::vector<std::string> names;
  for (const backends::Entry& entry : backends::entries()) names.emplace_back(entry.name);
  const std::vector<std::string> chosen = parse_list(list, names, option);
  std::erase_if(names, [&](const std::string& name) { return std::ranges::count(chosen, name) == 0; });
  return names.empty() ? backends::default_names() : names;
}

}  // namespace glparity::run
