#include "harness/read/toml/toml_document.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cmath>

#include "harness/base/errors.hpp"
#include "harness/base/files.hpp"
#include "harness/data/case_limits.hpp"

namespace glparity::toml {

using model::Value;

namespace {

constexpr int digits_that_stand_for_a_rounding = 6;

/// Half a unit of the last digit of a decimal as written.
double slack_of(std::string_view spelling, double value) {
  int digits = 0;
  for (const char c : spelling.substr(0, spelling.find_first_of("eE"))) {
    if ((c >= '1' && c <= '9') || (c == '0' && digits > 0)) ++digits;
  }
  if (digits < digits_that_stand_for_a_rounding || value == 0 || !std::isfinite(value)) return 0;
  const std::string scientific = fmt::format("{:.{}e}", value, std::min(digits, 20) - 1);
  return 0.5 * std::pow(10.0, std::stoi(scientific.substr(scientific.find('e') + 1)) - digits + 1);
}

/// toml++ limits the nesting of lists and inline tables, but recurses without limit on the parts of a dotted key.
void refuse_endless_keys(std::string_view text, const std::string& file) {
  int line = 1;
  std::size_t parts = 0;
  char previous = 0;
  for (const char c : text) {
    if (c == '\n') ++line;
    if (c == '\n' || c == ',' || c == '=') parts = 0;
    if (c == '.' && previous != '.' && ++parts > data::max_nesting) {
      throw InputError(file, line, fmt::format("a key has too many parts; the limit is {}", data::max_nesting));
    }
    previous = c;
  }
}

class Converter {
 public:
  Converter(std::string_view text, std::string file) : file_(std::move(file)) {
    // toml++ counts columns in characters, so keep one byte for each.
    for (const char c : text) {
      if ((static_cast<unsigned char>(c) & 0xc0U) != 0x80U) characters_ += c;
      if (c == '\n') line_starts_.push_back(characters_.size());
    }
  }

  [[nodiscard]] Value convert(const ::toml::node& node) const {
    const int line = static_cast<int>(node.source().begin.line);
    if (const auto* const number = node.as_integer()) return {number->get(), line};
    if (const auto* const flag = node.as_boolean()) return {flag->get(), line};
    if (const auto* const real = node.as_floating_point()) {
      return {model::Decimal{real->get(), slack_of(spelling(node), real->get())}, line};
    }
    if (const auto* const text = node.as_string()) {
      const bool skips_a_line = spelling(node).starts_with("'''\n") || spelling(node).starts_with("\"\"\"\n");
      return {text->get(), line + (skips_a_line ? 1 : 0)};
    }
    if (const auto* const array = node.as_array()) {
      Value::List list;
      list.reserve(array->size());
      for (const ::toml::node& item : *array) list.push_back(convert(item));
      return {std::move(list), line};
    }
    if (const auto* const table = node.as_table()) return {convert_fields(*table), line};
    throw InputError(file_, line, "a case file has no use for a date or a time; put it in quotes");
  }

 private:
  [[nodiscard]] Value::Table convert_fields(const ::toml::table& table) const {
    std::vector<std::pair<const ::toml::key*, const ::toml::node*>> entries;
    for (const auto& [key, node] : table) entries.emplace_back(&key, &node);
    std::ranges::sort(entries, {}, [](const auto& entry) { return offset_key(entry.first->source().begin); });
    Value::Table fields;
    fields.reserve(entries.size());
    for (const auto& [key, node] : entries) fields.push_back({std::string(key->str()), convert(*node)});
    return fields;
  }

  static std::pair<std::uint32_t, std::uint32_t> offset_key(::toml::source_position at) { return {at.line, at.column}; }

  [[nodiscard]] std::size_t offset_of(::toml::source_position at) const {
    return std::min(line_starts_.at(at.line - 1) + at.column - 1, characters_.size());
  }

  [[nodiscard]] std::string_view spelling(const ::toml::node& node) const {
    const std::size_t begin = offset_of(node.source().begin);
    return std::string_view(characters_).substr(begin, offset_of(node.source().end) - begin);
  }

  std::string file_;
  std::string characters_;
  std::vector<std::size_t> line_starts_{0};
};

void forget_lines(Value& value) {
  value.line = 0;
  if (auto* const list = std::get_if<Value::List>(&value.data)) std::ranges::for_each(*list, forget_lines);
  if (auto* const table = std::get_if<Value::Table>(&value.data)) {
    for (model::Field& field : *table) forget_lines(field.value);
  }
}

}  // namespace

Value parse_toml(std::string_view text, const std::filesystem::path& file) {
  const std::string clean = base::clean_text(text) + "\n";
  refuse_endless_keys(clean, file.string());
  try {
    return Converter(clean, file.string()).convert(::toml::parse(clean));
  } catch (const ::toml::parse_error& error) {
    throw InputError(file.string(), static_cast<int>(error.source().begin.line),
                     fmt::format("this is not valid TOML: {}", error.description()));
  }
}

Value parse_argument(std::string_view text) {
  try {
    Value document = parse_toml(fmt::format("value = {}", text), "");
    forget_lines(document);
    return std::get<Value::Table>(document.data).front().value;
  } catch (const InputError&) {
    return {std::string(text)};
  }
}

}  // namespace glparity::toml
