#include "harness/read/toml/read_buffers.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/data/values.hpp"

namespace glparity::toml {

using model::BufferSpec;
using model::Contents;
using model::Field;
using model::Value;
using shader::SamplerState;

namespace {

const std::vector<std::string>& forms() {
  static const std::vector<std::string> names = [] {
    std::vector<std::string> keys = contents_keys().names();
    std::erase(keys, "count");
    return keys;
  }();
  return names;
}

bool contains(const std::vector<std::string>& names, const std::string& name) {
  return std::ranges::find(names, name) != names.end();
}

/// Tells `[buffer.b.velocity]` from a key such as `random = {...}` or a misspelling of one, by what is inside.
bool is_member(const Field& field) {
  const auto* const table = std::get_if<Value::Table>(&field.value.data);
  if (table == nullptr) return false;
  const auto is_form = [](const Field& inner) { return contains(forms(), inner.name); };
  if (table->size() == 1 && table->front().name == "count") {
    // An output array inside a block, unless this is `random` or `range` with nothing but a count.
    return field.name != "random" && field.name != "range";
  }
  if (!contains(forms(), field.name))
    return std::ranges::any_of(*table, is_form) || std::ranges::any_of(*table, is_member);
  return std::ranges::any_of(*table, is_form) &&
         std::ranges::all_of(*table, [](const Field& inner) { return contains(contents_keys().names(), inner.name); });
}

/// Reads the contents in a buffer's table, or in the table of one of its members, and those of the members below.
void read_parts(const TableReader& table, const std::string& path, const std::vector<std::string>& keys,
                BufferSpec& buffer) {
  Value own{Value::Table{}, table.line()};
  std::vector<const Field*> members;
  for (const Field& field : table.fields()) {
    if (is_member(field) && !buffer.image) {
      members.push_back(&field);
    } else if (contains(keys, field.name)) {
      std::get<Value::Table>(own.data).push_back(field);
    } else {
      table.unknown_key(field, keys);
    }
  }
  const TableReader reader(own, fmt::format("`{}{}{}`", buffer.name, path.empty() ? "" : ".", path), table.file());
  if (path.empty()) buffer.type = reader.text("type");
  const bool has_contents = !reader.one_of(forms()).empty();
  if (reader.find("count") != nullptr && (path.empty() || !has_contents)) {
    buffer.count = reader.optional("count");
    buffer.counted_member = path;
  }
  if (has_contents) {
    buffer.contents.push_back(read_contents(reader));
    buffer.contents.back().member = path;
  }
  for (const Field* member : members) {
    read_parts(table.table(member->name), path.empty() ? member->name : path + "." + member->name,
               contents_keys().names(), buffer);
  }
}

SamplerState read_sampler(const TableReader& table) {
  SamplerState sampler;
  const auto filter = [&table](std::string_view key) {
    const Value* const value = table.find(key);
    return static_cast<SamplerState::Filter>(value != nullptr ? table.choice(*value, key, image_keys()) : 0);
  };
  sampler.filter = filter("filter");
  sampler.level_filter = filter("level_filter");
  if (const Value* const compare = table.find("compare"))
    sampler.compare = static_cast<SamplerState::Compare>(table.choice(*compare, "compare", image_keys()));

  const Value::List wraps = table.list("wrap");
  if (wraps.size() > 3) table.fail(table.line("wrap"), "`wrap` takes one mode, or one for each axis");
  for (std::size_t axis = 0; axis < 3 && !wraps.empty(); ++axis) {
    sampler.wrap.at(axis) =
        static_cast<SamplerState::Wrap>(table.choice(wraps[std::min(axis, wraps.size() - 1)], "wrap", image_keys()));
  }

  const Value::List border = table.list("border");
  for (std::size_t i = 0; i < border.size(); ++i) {
    const auto* const whole = std::get_if<std::int64_t>(&border[i].data);
    const auto* const decimal = std::get_if<model::Decimal>(&border[i].data);
    if (border.size() != 4 || (whole == nullptr && decimal == nullptr)) {
      table.fail(table.line("border"), "`border` takes four numbers: red, green, blue and alpha");
    }
    sampler.border.at(i) = whole != nullptr ? static_cast<float>(*whole) : static_cast<float>(decimal->value);
  }
  return sampler;
}

model::ImageSpec read_image(const TableReader& table) {
  model::ImageSpec image{.size = table.list("size"), .sampler = read_sampler(table), .mipmaps = table.flag("mipmaps")};
  if (const Value* const format = table.find("format")) {
    image.format = &shader::texture_formats()[table.choice(*format, "format", image_keys())];
  }
  if (const Value* const dimension = table.find("dimension")) {
    image.dimension = static_cast<shader::ImageDimension>(table.choice(*dimension, "dimension", image_keys()));
  }
  if (const Value* const levels = table.find("levels")) {
    const auto* const count = std::get_if<std::int64_t>(&levels->data);
    if (count == nullptr || *count < 1 || *count > 32) table.fail(levels->line, "`levels` must be from 1 to 32");
    image.levels = static_cast<std::uint32_t>(*count);
  }
  return image;
}

}  // namespace

Contents read_contents(const TableReader& table) {
  const std::string form = table.one_of(forms());
  if (form.empty())
    table.fail(table.line(), "this table needs one of `values`, `bits`, `fill`, `range`, `random` or `file`");
  const Value& value = table.required(form);
  Contents contents{.count = table.optional("count"), .line = value.line};
  const auto options = [&](const KeyTable& keys) {
    TableReader inner = table.table(form).only(keys);
    if (const Value* const count = inner.find("count")) {
      if (contents.count)
        table.fail(count->line, fmt::format("`count` is given both in `{}` and beside it; keep one", form));
      contents.count = *count;
    }
    return inner;
  };
  if (form == "values") {
    contents.form = Contents::Values{value};
  } else if (form == "bits") {
    contents.form = Contents::Bits{value};
  } else if (form == "fill") {
    contents.form = Contents::Fill{value};
  } else if (form == "file") {
    contents.form = Contents::File{table.existing_file(value, "file")};
  } else if (form == "range") {
    const TableReader range = options(range_keys());
    if (range.one_of({"step", "last"}) == "last" && !contents.count)
      range.fail(range.line(), "a range with `last` needs a `count`");
    contents.form =
        Contents::Range{range.optional("start").value_or(Value{std::int64_t{0}, value.line}),
                        range.optional("step").value_or(Value{std::int64_t{1}, value.line}), range.optional("last")};
  } else {
    const TableReader random = options(random_keys());
    contents.form =
        Contents::Random{random.optional("min"), random.optional("max"), random.optional("seed"), random.flag("whole")};
  }
  return contents;
}

std::vector<BufferSpec> read_buffers(const TableReader& document) {
  std::vector<BufferSpec> buffers;
  for (const bool is_image : {false, true}) {
    const std::vector<std::string> keys = (is_image ? image_keys() : buffer_keys()).names();
    const std::string_view kind = is_image ? "image" : "buffer";
    const TableReader of_kind = document.table(kind);
    for (const Field& field : of_kind.fields()) {
      const TableReader table(field.value, fmt::format("[{}.{}]", kind, field.name), document.file());
      if (is_image && document.table("buffer").find(field.name) != nullptr) {
        table.fail(table.line(), fmt::format("`{}` is both a buffer and an image; rename one", field.name));
      }
      BufferSpec& buffer = buffers.emplace_back(BufferSpec{.name = field.name, .line = table.line()});
      if (is_image) buffer.image = read_image(table);
      read_parts(table, "", keys, buffer);
    }
  }
  return buffers;
}

}  // namespace glparity::toml
