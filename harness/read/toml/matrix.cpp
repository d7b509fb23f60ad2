#include "harness/read/toml/matrix.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "harness/base/errors.hpp"
#include "harness/base/suggest.hpp"
#include "harness/data/case_limits.hpp"
#include "harness/data/values.hpp"
#include "harness/read/toml/table_reader.hpp"
#include "harness/read/toml/toml_document.hpp"

namespace glparity::toml {

using model::Field;
using model::Value;

namespace {

Value::List as_list(const Value& value) {
  const auto* const list = std::get_if<Value::List>(&value.data);
  return list != nullptr ? *list : Value::List{value};
}

/// The backends that are in both lists.
Value::List common_backends(const Value& a, const Value& b) {
  Value::List common = as_list(a);
  std::erase_if(common, [others = as_list(b)](const Value& name) {
    return std::ranges::count(others, data::describe(name), data::describe) == 0;
  });
  return common;
}

/// Tables merge key by key, `labels`, `allow` and `deny` add up, and any other value replaces the old one.
void merge(Value::Table& into, const std::string& name, const Value& value) {
  const auto old = std::ranges::find(into, name, &Field::name);
  const auto* const fields = std::get_if<Value::Table>(&value.data);
  if (old != into.end() && fields != nullptr && std::holds_alternative<Value::Table>(old->value.data)) {
    for (const Field& field : *fields) merge(std::get<Value::Table>(old->value.data), field.name, field.value);
  } else if (old != into.end() && (name == "labels" || name == "allow" || name == "deny")) {
    Value::List all = as_list(old->value);
    std::ranges::copy(as_list(value), std::back_inserter(all));
    old->value.data = std::move(all);
  } else {
    data::set_field(into, name, value);
  }
}

void define(Value::Table& document, const std::string& name, const Value& value) {
  const Value entry{Value::Table{{name, value}}, value.line};
  merge(document, "params", entry);
  if (!data::is_composite(value)) merge(document, "defines", entry);
}

}  // namespace

Matrix::Matrix(Value document, std::filesystem::path file, const model::Overrides& overrides)
    : base_(std::move(document)), file_(std::move(file)) {
  const TableReader top(base_, "the case", file_);
  const TableReader matrix = top.table("matrix");
  // Merging would replace these if they were no tables, and so hide the mistake.
  for (const std::string_view key : {"params", "defines"}) static_cast<void>(top.table(key));
  for (const Field& field : matrix.fields()) {
    if (field.name != "exclude" && field.name != "label") add_axis(field);
  }
  for (const auto& [name, text] : overrides.set) narrow(name, text);
  for (const auto& [name, text] : overrides.defines) narrow(name, text);
  for (const auto& offered : offered_) {
    size_ *= offered.size();
    if (size_ > data::max_matrix_combinations) {
      matrix.fail(matrix.line(), fmt::format("the matrix has more combinations than the limit of {}; split the file",
                                             data::max_matrix_combinations));
    }
  }

  const auto read_filters = [this](const std::vector<TableReader>& entries) {
    std::vector<std::string> names(axes_.size());
    std::ranges::transform(axes_, names.begin(), &Axis::name);
    std::vector<Filter> filters;
    for (const TableReader& entry : entries) {
      entry.only(names);
      Filter& filter = filters.emplace_back();
      for (const Axis& axis : axes_) {
        std::vector<bool>& matching = filter.emplace_back(axis.values.size(), entry.find(axis.name) == nullptr);
        for (const Value& value : entry.list(axis.name)) {
          const Value name{data::is_composite(value) ? data::describe(value) : data::spell(value), value.line};
          matching[entry.choice(name, axis.name, axis.value_names)] = true;
        }
      }
    }
    return filters;
  };
  excluded_ = read_filters(matrix.tables("exclude"));
  const TableReader labels = matrix.table("label");
  for (const Field& label : labels.fields()) labels_.emplace_back(label.name, read_filters(labels.tables(label.name)));
  std::erase_if(std::get<Value::Table>(base_.data), [](const Field& field) { return field.name == "matrix"; });
}

void Matrix::add_axis(const Field& field) {
  Axis axis{field.name, as_list(field.value), {}};
  const auto fail = [&](int line, std::string_view why) {
    throw InputError(file_.string(), line, fmt::format("the matrix axis `{}` {}", field.name, why));
  };
  if (axis.values.empty()) fail(field.value.line, "has no values; add one or remove it");
  std::set<std::string> seen;
  std::vector<std::size_t>& offered = offered_.emplace_back();
  for (const Value& value : axis.values) {
    const auto* const entry = std::get_if<Value::Table>(&value.data);
    const Value* const name = entry != nullptr ? data::find_field(*entry, "name") : &value;
    if (name == nullptr || data::is_composite(*name)) fail(value.line, "takes numbers, text, or tables with a `name`");
    if (!seen.insert(data::spell(*name)).second)
      fail(value.line, fmt::format("has {} twice; remove one", data::describe(*name)));
    offered.push_back(axis.value_names.size());
    axis.value_names.push_back(data::spell(*name));
  }
  axes_.push_back(std::move(axis));
}

void Matrix::narrow(const std::string& name, const std::string& text) {
  const auto axis = std::ranges::find(axes_, name, &Axis::name);
  if (axis == axes_.end()) return;
  const auto index = static_cast<std::size_t>(std::ranges::find(axis->value_names, text) - axis->value_names.begin());
  if (index == axis->values.size()) {
    if (std::ranges::all_of(axis->values, data::is_composite)) {
      throw InputError(file_.string(), axis->values.front().line,
                       fmt::format("the matrix axis `{}` has no value `{}`; {}", name, text,
                                   base::suggest(text, axis->value_names)));
    }
    axis->values.push_back(parse_argument(text));
    axis->value_names.push_back(text);
  }
  offered_[static_cast<std::size_t>(axis - axes_.begin())] = {index};
}

bool Matrix::has_axis(std::string_view name) const {
  return std::ranges::find(axes_, name, &Axis::name) != axes_.end();
}

std::vector<std::size_t> Matrix::choices(std::size_t index) const {
  std::vector<std::size_t> chosen(axes_.size());
  for (std::size_t axis = axes_.size(); axis-- > 0; index /= offered_[axis].size()) {
    chosen[axis] = offered_[axis][index % offered_[axis].size()];
  }
  return chosen;
}

bool Matrix::matches(const std::vector<Filter>& filters, std::size_t index) const {
  const std::vector<std::size_t> chosen = choices(index);
  return std::ranges::any_of(filters, [&chosen](const Filter& filter) {
    return std::ranges::equal(filter, chosen, [](const auto& matching, std::size_t value) { return matching[value]; });
  });
}

bool Matrix::is_excluded(std::size_t index) const { return matches(excluded_, index); }

Variant Matrix::variant(std::size_t index) const {
  Variant variant{base_, ""};
  auto& document = std::get<Value::Table>(variant.document.data);
  const std::vector<std::size_t> chosen = choices(index);
  for (std::size_t i = 0; i < axes_.size(); ++i) {
    const Value& value = axes_[i].values[chosen[i]];
    variant.suffix += "/" + axes_[i].value_names[chosen[i]];
    const auto* const entry = std::get_if<Value::Table>(&value.data);
    if (entry == nullptr) {
      define(document, axes_[i].name, value);
      continue;
    }
    if (data::is_identifier(axes_[i].name))
      merge(document, "params", {Value::Table{{axes_[i].name, *data::find_field(*entry, "name")}}});
    for (const Field& field : *entry) {
      if (const Value* const on = data::find_field(document, "on"); on != nullptr && field.name == "on") {
        Value::List common = common_backends(field.value, *on);
        if (common.empty())
          throw InputError(file_.string(), value.line,
                           "this entry's `on` leaves the case no backend; add the combination to `exclude`");
        data::set_field(document, "on", {std::move(common), field.value.line});
      } else if (std::ranges::count(case_keys().keys, field.name, &Key::name) > 0) {
        merge(document, field.name, field.value);
      } else if (std::holds_alternative<Value::Table>(field.value.data)) {
        TableReader(value, "a matrix entry", file_).unknown_key(field, case_keys().names());
      } else if (field.name != "name") {
        define(document, field.name, field.value);
      }
    }
  }
  for (const auto& [label, filters] : labels_) {
    if (matches(filters, index)) merge(document, "labels", {label});
  }
  return variant;
}

}  // namespace glparity::toml
