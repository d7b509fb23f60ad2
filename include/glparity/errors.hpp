#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace glparity {

/// Bad usage or a bad input file: exit 2. The message says what to do.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
  /// A `line` of 0 stands for the whole file.
  InputError(std::string_view file, int line, std::string_view message)
      : std::runtime_error(std::string(file) + (line > 0 ? ":" + std::to_string(line) : "") + ": " +
                           std::string(message)) {}
};

/// The backend lacks the version, extension, feature or limit that the message names: a skip.
class Unsupported : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A backend stopped a kernel at one of its known limits, such as the step budget of a loop.
class LimitExceeded : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The driver reported an error or lost its context. The message holds its debug output.
class DriverError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace glparity
