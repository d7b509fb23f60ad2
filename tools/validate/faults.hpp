#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace glparity::validate {

/// A kernel with one small mistake.
struct Fault {
  std::string_view kind;
  int line = 0;
  std::string line_text;  ///< with the mistake
  std::string source;
};

/// Every mistake of six kinds that fits the text, so that nobody chooses the easy ones. It expects a statement a line,
/// and the local size before the first function. Lines that start with `for` stay as they are, so that loops still end.
std::vector<Fault> plant_faults(const std::string& source);

}  // namespace glparity::validate
