#include "harness/read/toml/read_globals.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/base/errors.hpp"
#include "harness/data/case_limits.hpp"
#include "harness/data/values.hpp"
#include "harness/read/toml/read_buffers.hpp"
#include "harness/read/toml/toml_document.hpp"

namespace glparity::toml {

using model::Value;

namespace {

/// As a dotted key of TOML does.
void set_by_path(Value& document, const std::string& name, Value value) {
  if (static_cast<std::size_t>(std::ranges::count(name, '.')) > data::max_nesting)
    throw InputError(fmt::format("--set: a name nests deeper than the limit of {}", data::max_nesting));
  Value* place = &document;
  for (std::size_t start = 0; start <= name.size();) {
    auto* const table = std::get_if<Value::Table>(&place->data);
    if (table == nullptr) throw InputError(fmt::format("--set {}: `{}` is no table", name, name.substr(0, start - 1)));
    const std::string key = name.substr(start, name.find('.', start) - start);
    if (data::find_field(*table, key) == nullptr) table->push_back({key, {Value::Table{}}});
    place = &std::ranges::find(*table, key, &model::Field::name)->value;
    start += key.size() + 1;
  }
  *place = std::move(value);
}

}  // namespace

model::Globals read_globals(const TableReader& document, std::string_view body, const model::Overrides& overrides) {
  model::Globals globals{document.table(body).table("set").fields(), read_buffers(document)};
  for (const auto& [name, text] : overrides.set) {
    if (data::find_field(globals.set, name) != nullptr && document.table("params").find(name) == nullptr)
      data::set_field(globals.set, name, parse_argument(text));
  }
  return globals;
}

model::Globals globals_from_arguments(const model::Overrides& overrides) {
  model::Globals globals{.from_command_line = true};
  Value document{Value::Table{}};
  for (const auto& [name, text] : overrides.set) {
    if (name.starts_with("buffer.") || name.starts_with("image.")) {
      set_by_path(document, name, parse_argument(text));
    } else {
      data::set_field(globals.set, name, parse_argument(text));
    }
  }
  const std::filesystem::path source = "--set";
  globals.buffers = read_buffers({document, "--set", source});
  return globals;
}

}  // namespace glparity::toml
