#pragma once

#include <string>
#include <string_view>

#include "harness/model/result.hpp"

namespace glparity::report {

/// `text` as valid UTF-8 without control characters, but for newlines and tabs. What does not fit becomes "\x1b".
std::string printable(std::string_view text);

/// "3 unjudged, 60 not written", without what is 0.
std::string unchecked_values(std::uint64_t unjudged, std::uint64_t unwritten);
/// Not for `eval`, which shows each range, nor after a fault of the kernel, from which such values follow.
bool counts_values(const model::Result& result);

/// "FAIL  blur/odd-width  gles3.1  kernel", without a newline. `backends` replaces the result's own.
std::string headline(const model::Result& result, std::string_view backends = "");

/// All that is known about a result below its headline, in indented lines: the message, findings, worst values,
/// advice and log. Empty for a plain pass or skip.
std::string details(const model::Result& result);

/// The headline, the details and the command that repeats a result that went wrong.
std::string to_text(const model::Result& result);

}  // namespace glparity::report
