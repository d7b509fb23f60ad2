#include "harness/report/html.hpp"

#include "harness/report/json.hpp"
#include "page_text.hpp"

namespace glparity::report {

std::string to_html(const Report& report) {
  // The script builds the page from this data with text nodes alone. JSON has `<` only inside strings, and without
  // one nothing in the data can end its element.
  std::string data;
  for (const char c : to_json(report)) {
    if (c == '<') {
      data += "\\u003c";
    } else {
      data += c;
    }
  }
  constexpr std::string_view marker = "{{report}}";
  std::string page(page_text);
  return page.replace(page.find(marker), marker.size(), data);
}

}  // namespace glparity::report
