#include "harness/base/suggest.hpp"

#include <algorithm>
#include <cctype>
#include <vector>

namespace glparity::base {
namespace {

constexpr std::size_t most_listed = 24;

bool same_letter(char a, char b) {
  return std::tolower(static_cast<unsigned char>(a)) == std::tolower(static_cast<unsigned char>(b));
}

/// Edits from `a` to `b`, ignoring case. Swapping two neighbours is one edit.
std::size_t distance(std::string_view a, std::string_view b) {
  std::vector<std::vector<std::size_t>> edits(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  for (std::size_t i = 0; i <= a.size(); ++i) {
    for (std::size_t j = 0; j <= b.size(); ++j) {
      std::size_t& best = edits[i][j];
      best = std::max(i, j);
      if (i == 0 || j == 0) continue;
      const std::size_t replace = edits[i - 1][j - 1] + (same_letter(a[i - 1], b[j - 1]) ? 0 : 1);
      best = std::min({replace, edits[i - 1][j] + 1, edits[i][j - 1] + 1});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        best = std::min(best, edits[i - 2][j - 2] + 1);
    }
  }
  return edits.back().back();
}

}  // namespace

std::string suggest(std::string_view wrong, std::span<const std::string> known) {
  if (known.empty()) return "there are none";
  wrong = wrong.substr(0, 100);
  const auto edits = [wrong](const std::string& name) { return distance(wrong, name); };
  const std::string& nearest = *std::ranges::min_element(known, {}, edits);
  if (edits(nearest) <= (wrong.size() + 1) / 3) return "did you mean `" + nearest + "`?";

  std::string list = "choose from";
  for (const std::string& name : known.first(std::min(known.size(), most_listed))) list += " `" + name + "`,";
  list.pop_back();
  return known.size() > most_listed ? list + " and more" : list;
}

}  // namespace glparity::base
