#include "harness/front/glsl/characters.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>

#include "harness/base/files.hpp"
#include "harness/front/glsl/tokens.hpp"

namespace glparity::glsl {

namespace {

/// What word processors and web pages put in the place of ASCII.
struct Lookalike {
  std::uint32_t first;
  std::uint32_t last;
  std::string_view cure;
};

constexpr auto lookalikes = std::to_array<Lookalike>({
    {0xa0, 0xa0, "it is a no-break space; type a plain space"},
    {0xd7, 0xd7, "it is a multiplication sign; type *"},
    {0x2000, 0x200a, "it is a typographic space; type a plain space"},
    {0x200b, 0x200f, "it is invisible; delete it"},
    {0x2010, 0x2015, "it is a dash; type -"},
    {0x2212, 0x2212, "it is a minus sign; type -"},
    {0x3000, 0x3000, "it is a wide space; type a plain space"},
    {0xfeff, 0xfeff, "it is a byte-order mark; delete it"},
});

bool is_foreign(char c) {
  const auto byte = static_cast<unsigned char>(c);
  return byte >= 0x7f || (byte < ' ' && (byte < '\t' || byte > '\r'));
}

bool is_continuation(char c) { return (static_cast<unsigned char>(c) & 0xc0U) == 0x80; }

/// A byte that starts no UTF-8 stands for itself, as in Latin-1.
std::uint32_t first_character(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  const auto length = static_cast<std::size_t>(std::countl_one(lead));
  if (length < 2 || length > std::min<std::size_t>(text.size(), 4) ||
      !std::ranges::all_of(text.substr(1, length - 1), is_continuation))
    return lead;
  std::uint32_t code = lead & (0x7fU >> length);
  for (const char c : text.substr(1, length - 1)) code = (code << 6U) | (static_cast<unsigned char>(c) & 0x3fU);
  return code;
}

}  // namespace

std::string note_on_characters(const shader::PreparedSource& source) {
  for (const shader::SourceFile& file : source.files) {
    const std::string code = strip_comments(file.text);
    const std::vector<std::string_view> written = base::split_lines(file.text);
    const std::vector<std::string_view> lines = base::split_lines(code);
    for (std::size_t i = 0; i < std::min(lines.size(), written.size()); ++i) {
      const std::string_view rest(std::ranges::find_if(lines[i], is_foreign), lines[i].end());
      const std::vector<Token> directive = directive_of(lines[i]);
      if (rest.empty() || (!directive.empty() && directive.front() == "include")) continue;
      const std::string_view before = written[i].substr(0, written[i].find(rest.substr(0, 3)));
      const std::uint32_t character = first_character(rest);
      const auto* const known = std::ranges::find_if(
          lookalikes, [character](const Lookalike& row) { return row.first <= character && character <= row.last; });
      return fmt::format("{}:{}:{}: GLSL has no character U+{:04X}{}{}\n", file.path.string(),
                         std::clamp(file.first_line + static_cast<int>(i), file.first_own_line, file.last_own_line),
                         1 + std::ssize(before) - std::ranges::count_if(before, is_continuation), character,
                         known == lookalikes.end() ? " outside comments" : ": ",
                         known == lookalikes.end() ? "" : known->cure);
    }
  }
  return "";
}

}  // namespace glparity::glsl
