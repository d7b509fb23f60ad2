#include "harness/explore/saved_case.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <fstream>

#include "harness/data/values.hpp"
#include "harness/explore/document.hpp"
#include "harness/read/toml/toml_writer.hpp"
#include "harness/report/output_file.hpp"

namespace glparity::explore {

using model::Value;
using Table = Value::Table;

namespace {

namespace fs = std::filesystem;

constexpr std::string_view first_line =
    "# Written by `glparity explore`, which may replace it while this line is here.";

/// The scalars of a field's first elements, as the kernel gets them.
Value::List scalars_of(const Input& input, const runtime::Job& job, std::size_t index, std::size_t elements) {
  const Field& field = input.field(index);
  const std::span<const std::byte> bytes = job.memories[field.view.memory]->read();
  Value::List list;
  for (const Slot& slot : std::span(field.slots).first(field.head + (elements * field.width)))
    list.emplace_back().data = numeric::Number::load(slot.type, &bytes[slot.offset]);
  return list;
}

Value one_or_list(Value::List list) { return list.size() == 1 ? list.front() : Value{std::move(list)}; }

/// A key may itself have dots.
Table& member_table(Table& table, std::string_view path) {
  for (model::Field& field : table) {
    auto* const inner = std::get_if<Table>(&field.value.data);
    if (inner == nullptr || path.empty()) continue;
    if (path == field.name) return *inner;
    if (path.starts_with(field.name + ".")) return member_table(*inner, path.substr(field.name.size() + 1));
  }
  return table;
}

void write_contents(Table& document, const Input& input, const runtime::Job& job, std::size_t index) {
  const Field& field = input.field(index);
  Table* const images = table_at(document, "image");
  const bool is_image = images != nullptr && field_at(*images, field.buffer) != nullptr;
  Table& table =
      member_table(*table_at(is_image ? *images : *table_at(document, "buffer"), field.buffer), field.member);
  Table* const random = table_at(table, "random");
  const Value* const own_count = random != nullptr ? field_at(*random, "count") : nullptr;
  const Value count = own_count != nullptr ? *own_count : Value{static_cast<std::int64_t>(field.elements())};
  // The key may be taken by a member of that name.
  const bool can_repeat = !is_image && table_at(table, "count") == nullptr;
  const std::size_t period = field.period(input.values[index]);
  const bool fills = period == 1 && field.head == 0 && (can_repeat || own_count == nullptr);
  const bool needs_count = can_repeat && (own_count != nullptr || (!fills && period < field.elements()));
  for (const std::string_view form : {"random", "fill", "values"}) {
    if (form == "random" || table_at(table, form) == nullptr) erase_field(table, form);
  }
  if (needs_count && field_at(table, "count") == nullptr) table.push_back({"count", count});
  Value::List scalars = scalars_of(input, job, index, fills || can_repeat ? period : field.elements());
  table.push_back({fills ? "fill" : "values", fills ? one_or_list(std::move(scalars)) : Value{std::move(scalars)}});
}

/// Known values are those of other inputs.
bool holds_for_any_input(const Value& check) {
  const Value* const equals = data::find_field(std::get<Table>(check.data), "equals");
  if (equals == nullptr) return true;
  const auto* const source = std::get_if<Table>(&equals->data);
  return source != nullptr &&
         (data::find_field(*source, "reference") != nullptr || data::find_field(*source, "buffer") != nullptr);
}

/// Makes the paths of files start from another folder.
class Mover {
 public:
  Mover(fs::path from, fs::path to) : from_(std::move(from)), to_(std::move(to)) {}

  void move(Value& value) const {
    if (auto* const list = std::get_if<Value::List>(&value.data)) {
      for (Value& item : *list) move(item);
    }
    auto* const name = std::get_if<std::string>(&value.data);
    std::error_code ignored;
    // Any other is the name of a registered kernel.
    if (name != nullptr && fs::path(*name).is_relative() && fs::is_regular_file(from_ / *name, ignored)) {
      // A link keeps its name, and so the place of its includes.
      const fs::path file = fs::absolute(from_ / *name);
      *name =
          (fs::proximate(file.parent_path(), fs::absolute(to_)) / file.filename()).lexically_normal().generic_string();
    }
  }

  void move_files_in(Table& table) const {
    for (model::Field& field : table) {
      if (field.name == "file") move(field.value);
      if (auto* const inner = std::get_if<Table>(&field.value.data)) move_files_in(*inner);
    }
  }

 private:
  fs::path from_;
  fs::path to_;
};

Table document_of(const Subject& subject, const Input& input, const fs::path& folder) {
  Table document = subject.document;
  for (std::size_t axis = 0; axis < subject.lengths.size(); ++axis)
    data::set_field(ensure_table(document, "params"), subject.lengths[axis].name, {input.layout->lengths[axis]});
  const runtime::Job job = input.job();
  for (std::size_t index = 0; index < input.values.size(); ++index) {
    if (!input.has_changed(index)) continue;
    if (!input.field(index).buffer.empty()) {
      write_contents(document, input, job, index);
      continue;
    }
    for_each_dispatch(document, [&](Table& dispatch) {
      data::set_field(ensure_table(dispatch, "set"), input.field(index).view.name,
                      one_or_list(scalars_of(input, job, index, 1)));
    });
  }
  if (std::erase_if(ensure_list(document, "check"), std::not_fn(holds_for_any_input));
      ensure_list(document, "check").empty())
    erase_field(document, "check");

  move_paths(document, subject.test.file.parent_path(), folder);
  return document;
}

bool may_write(const fs::path& path) {
  std::error_code ignored;
  if (!fs::exists(fs::symlink_status(path, ignored))) return true;
  std::string line;
  return fs::is_regular_file(path, ignored) && std::getline(std::ifstream(path), line) && line == first_line;
}

std::string describe_field(const Input& input, const runtime::Job& job, std::size_t index) {
  constexpr std::size_t most_shown = 4;
  const Field& field = input.field(index);
  const std::size_t period = field.period(input.values[index]);
  if (field.head + (period * field.width) <= most_shown) {
    return fmt::format("{} = {}{}", field.view.name,
                       toml::spell_value(one_or_list(scalars_of(input, job, index, period))),
                       period < field.elements() ? " throughout" : "");
  }
  const Value::List scalars = scalars_of(input, job, index, period);
  std::vector<std::string> parts;
  for (std::size_t slot = 0; slot < scalars.size() && parts.size() <= most_shown; ++slot) {
    if (input.values[index][slot] == field.fit(slot, 0)) continue;
    parts.push_back(fmt::format("{}{} = {}", field.view.name,
                                shader::path_at(field.view.type, field.slots[slot].offset - field.view.offset),
                                toml::spell_value(scalars[slot])));
  }
  if (parts.empty()) return field.view.name + " as near to 0 as it may be";
  return parts.size() > most_shown ? "other values in " + field.view.name : fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace

void move_paths(Table& document, const fs::path& from, const fs::path& to) {
  const Mover mover(from, to);
  for_each_dispatch(document, [&](Table& dispatch) {
    for (const std::string_view key : {"kernel", "fragment", "vertex"}) {
      if (Value* const file = field_at(dispatch, key)) mover.move(*file);
    }
  });
  for (const std::string_view kind : {"buffer", "image"}) {
    if (Table* const buffers = table_at(document, kind)) mover.move_files_in(*buffers);
  }
  if (field_at(document, "check") == nullptr) return;
  for (Value& check : ensure_list(document, "check")) mover.move_files_in(std::get<Table>(check.data));
}

std::string describe_input(const Subject& subject, const Input& input) {
  std::vector<std::string> parts;
  for (std::size_t axis = 0; axis < subject.lengths.size(); ++axis) {
    if (input.layout->lengths[axis] != subject.lengths[axis].first)
      parts.push_back(fmt::format("{} = {}", subject.lengths[axis].name, input.layout->lengths[axis]));
  }
  const runtime::Job job = input.job();
  for (std::size_t index = 0; index < input.values.size(); ++index) {
    if (input.has_changed(index)) parts.push_back(describe_field(input, job, index));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

fs::path save_case(const Subject& subject, const Input& input, const model::Find& find, const fs::path& stem,
                   std::set<fs::path>& taken) {
  const std::string what(find.kind ? name_of(*find.kind) : "reaches");
  fs::path path = fmt::format("{}-{}-{}.toml", stem.string(), what, find.line);
  for (int copy = 2; !may_write(path) || !taken.insert(path).second; ++copy)
    path = fmt::format("{}-{}-{}-{}.toml", stem.string(), what, find.line, copy);

  Table document = document_of(subject, input, path.parent_path());
  const std::string place = fmt::format("{}:{}", fs::path(find.file).filename().string(), find.line);
  erase_field(document, "description");
  document.insert(
      document.begin(),
      {"description", {find.kind ? fmt::format("Has the finding {} at {}", what, place) : "Reaches " + place}});
  // It failed the search only because the command line denies it.
  if (find.kind && analysis::only_warns(*find.kind)) ensure_list(document, "deny").push_back({what});
  report::write_file(path, fmt::format("{}\n{}", first_line, toml::spell_document(document)));
  return path;
}

}  // namespace glparity::explore
