#pragma once

#include <string>
#include <string_view>

#include "harness/model/result.hpp"

namespace glparity::report {

/// `text` as valid UTF-8 without control characters, but for newlines and tabs. What does not fit becomes "\x1b".
std::string printable(std::string_view text);

/// "blur.comp:14: race on shared ...".
std::string headline(const analysis::Finding& finding);

/// "FAIL  blur/odd-width  gles3.1  kernel", without a newline.
std::string headline(const model::Result& result);

/// All that is known about a result below its headline, in indented lines: the message, findings, worst values,
/// advice and log. Empty for a plain pass or skip.
std::string details(const model::Result& result);

/// The headline, the details and the command that repeats a result that went wrong.
std::string to_text(const model::Result& result);

}  // namespace glparity::report
