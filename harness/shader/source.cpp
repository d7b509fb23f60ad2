#include "harness/shader/source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <regex>

#include "harness/base/files.hpp"

namespace glparity::shader {

PreparedSource::Origin PreparedSource::origin(std::size_t unit, int line) const {
  const std::vector<Origin>& lines = origins.at(unit);
  return lines.at(std::clamp<std::size_t>(std::max(line, 1), 1, lines.size()) - 1);
}

std::string PreparedSource::line_text(Origin origin) const {
  const SourceFile& file = files.at(origin.file);
  const std::vector<std::string_view> lines = base::split_lines(file.text);
  const auto index = static_cast<std::size_t>(origin.line - file.first_line);
  return index < lines.size() ? std::string(lines[index]) : "";
}

std::string PreparedSource::translate_log(std::size_t unit, std::string_view log) const {
  static const std::regex position(R"(^((?:ERROR: |WARNING: )?)0(?::(\d{1,8})(?:\(\d{1,8}\))?|\((\d{1,8})\)) ?:)");
  std::string translated;
  for (const std::string_view text : base::split_lines(log)) {
    const std::string line(text);
    std::smatch match;
    if (std::regex_search(line, match, position, std::regex_constants::match_continuous)) {
      const Origin at = origin(unit, std::stoi(match[match[2].matched ? 2 : 3]));
      translated +=
          fmt::format("{}{}:{}:{}\n", match[1].str(), files[at.file].path.string(), at.line, match.suffix().str());
    } else if (!line.empty()) {
      translated += line + '\n';
    }
  }
  if (!translated.empty()) translated.pop_back();
  return translated;
}

}  // namespace glparity::shader
