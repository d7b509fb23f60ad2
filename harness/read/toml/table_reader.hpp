#pragma once

#include <filesystem>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "harness/model/value.hpp"
#include "harness/read/toml/keys.hpp"

namespace glparity::toml {

/// One table of a case file, with getters that throw InputError for a value of the wrong kind.
class TableReader {
 public:
  /// `title` names the table in messages: "[[dispatch]]". The table and the path must outlive the reader.
  TableReader(const model::Value& table, std::string title, const std::filesystem::path& file);

  /// Refuses any other key, and suggests the nearest.
  const TableReader& only(const std::vector<std::string>& keys) const;
  const TableReader& only(const KeyTable& keys) const { return only(keys.names()); }
  [[noreturn]] void unknown_key(const model::Field& field, const std::vector<std::string>& keys) const;
  /// The one of `keys` that is present, or an empty name. Refuses two.
  [[nodiscard]] std::string one_of(const std::vector<std::string>& keys) const;

  [[noreturn]] void fail(int line, std::string_view message) const;
  [[nodiscard]] int line() const { return line_; }
  /// Of a key's value, or of the table if it lacks the key.
  [[nodiscard]] int line(std::string_view key) const;
  [[nodiscard]] const std::filesystem::path& file() const { return *file_; }
  [[nodiscard]] const model::Value::Table& fields() const { return *fields_; }

  [[nodiscard]] const model::Value* find(std::string_view key) const;
  [[nodiscard]] std::optional<model::Value> optional(std::string_view key) const;
  [[nodiscard]] const model::Value& required(std::string_view key) const;

  // A missing key gives an empty value.
  [[nodiscard]] std::string text(std::string_view key) const;
  [[nodiscard]] bool flag(std::string_view key) const;
  [[nodiscard]] std::optional<double> non_negative(std::string_view key) const;
  /// A single value stands for a list of one.
  [[nodiscard]] model::Value::List list(std::string_view key) const;
  [[nodiscard]] std::vector<std::string> texts(std::string_view key) const;
  [[nodiscard]] TableReader table(std::string_view key) const;
  [[nodiscard]] std::vector<TableReader> tables(std::string_view key) const;

  /// The index of a string among `choices`.
  [[nodiscard]] std::size_t choice(const model::Value& value, std::string_view key,
                                   const std::vector<std::string>& choices) const;
  /// The same among the choices that `keys` has for `key`.
  [[nodiscard]] std::size_t choice(const model::Value& value, std::string_view key, const KeyTable& keys) const {
    return choice(value, key, keys.choices(key));
  }
  /// A path as a case file writes it, which is relative to that file. It must exist.
  [[nodiscard]] std::filesystem::path existing_file(const model::Value& name, std::string_view key) const;
  [[nodiscard]] const std::string& as_text(const model::Value& value, std::string_view key) const;

 private:
  const model::Value::Table* fields_;
  std::string title_;
  const std::filesystem::path* file_;
  int line_;
};

}  // namespace glparity::toml
