#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// The keys of a case file. The readers refuse all others, and the JSON Schema is made from the same rows.

namespace glparity::toml {

struct KeyTable;

/// What a value may look like.
struct Shape {
  enum class Kind : std::uint8_t {
    anything,
    text,  ///< one of `choices` if there are any, and matching `pattern` if there is one
    flag,
    number,
    amount,  ///< a number that is not negative
    list,    ///< of its one part
    map,     ///< from any names to its one part
    table,
    any_of,  ///< its parts
  };

  Kind kind = Kind::anything;
  std::vector<Shape> parts;
  std::vector<std::string> choices;
  std::string pattern;
  const KeyTable& (*table)() = nullptr;  ///< a function, so that a table may hold its like
};

struct Key {
  std::string name;
  Shape shape;
  std::string help;
};

struct KeyTable {
  std::string name;
  std::vector<Key> keys;
  std::optional<Shape> others;  ///< of the keys that the user names; unset if there are none

  [[nodiscard]] std::vector<std::string> names() const;
  /// The texts that a key takes, in the order of its row.
  [[nodiscard]] const std::vector<std::string>& choices(std::string_view key) const;
};

const KeyTable& case_keys();
const KeyTable& buffer_keys();
const KeyTable& image_keys();
/// The forms of contents, and `count`.
const KeyTable& contents_keys();
const KeyTable& range_keys();
const KeyTable& random_keys();
const KeyTable& dispatch_keys();
const KeyTable& draw_keys();
/// Of a `bind` to a level or a range.
const KeyTable& part_keys();
const KeyTable& indirect_keys();
const KeyTable& sequence_keys();
const KeyTable& check_keys();
/// Of a check's `equals`.
const KeyTable& equals_keys();
const KeyTable& function_keys();
const KeyTable& input_keys();
const KeyTable& input_member_keys();
const KeyTable& sweep_keys();
const KeyTable& sweep_input_keys();

}  // namespace glparity::toml
