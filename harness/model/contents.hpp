#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <variant>

#include "harness/model/value.hpp"

namespace glparity::model {

/// The values of a buffer or of one member of it, as an input or as known results.
struct Contents {
  /// Flat or nested; repeated if `count` is larger.
  struct Values {
    Value list;
  };
  /// One 32-bit word for each scalar, or two for a 64-bit one, the low word first.
  struct Bits {
    Value words;
  };
  struct Fill {
    Value value;
  };
  struct Range {
    Value start;
    Value step;
    std::optional<Value> last;  ///< instead of `step`: even steps that end here
  };
  /// Integers include `max` and floats exclude it.
  struct Random {
    std::optional<Value> min;
    std::optional<Value> max;
    std::optional<Value> seed;
    bool whole = false;  ///< floats are whole numbers
  };
  /// A `.npy` or PNG file, converted by value, or any other file as raw bytes.
  struct File {
    std::filesystem::path path;
  };

  std::variant<Values, Bits, Fill, Range, Random, File> form;
  std::optional<Value> count;  ///< array elements
  std::string member;          ///< "velocity" or "state.velocity"; empty for the whole buffer
  int line = 0;
};

}  // namespace glparity::model
