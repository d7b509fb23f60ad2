#include "harness/read/toml/read_steps.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "harness/data/values.hpp"
#include "harness/read/toml/keys.hpp"
#include "harness/runtime/registry.hpp"
#include "harness/runtime/twin.hpp"

namespace glparity::toml {

using glsl::KernelSource;
using model::Dispatch;
using model::Overrides;
using model::Value;
using runtime::Twin;

namespace {

/// A file beside the case comes before a registered kernel of the same name.
std::optional<runtime::NamedKernel> registered_kernel(const TableReader& table, const Value& name) {
  const std::string& text = table.as_text(name, "kernel");
  std::error_code ignored;
  return std::filesystem::is_regular_file(table.file().parent_path() / text, ignored) ? std::nullopt
                                                                                      : runtime::find_kernel(text);
}

/// Returns the twin that a registered kernel brings.
std::shared_ptr<const Twin> read_units(const TableReader& table, KernelSource& source) {
  std::vector<shader::SourceFile>& units = source.units;
  std::shared_ptr<const Twin> twin;
  for (const Value& name : table.list("kernel")) {
    const std::optional<runtime::NamedKernel> named = registered_kernel(table, name);
    units.push_back(named ? named->source.units.front() : glsl::read_source(table.existing_file(name, "kernel")));
    if (named && named->source.embedded) source.embedded = named->source.embedded;
    if (named && named->twin) twin = named->twin;
  }
  for (const Value& text : table.list("source"))
    units.push_back({table.file(), table.as_text(text, "source"), text.line});
  if (units.empty())
    table.fail(table.line(), "this dispatch has no kernel; add `kernel = \"file.comp\"` or `source = '''...'''`");
  return twin;
}

std::vector<Value> read_axes(const TableReader& table, std::string_view key) {
  std::vector<Value> axes = table.list(key);
  if (table.find(key) != nullptr && (axes.empty() || axes.size() > 3)) {
    table.fail(table.line(key), fmt::format("`{}` takes one number, or a list of up to three", key));
  }
  return axes;
}

void read_size(const TableReader& table, Dispatch& dispatch) {
  const std::string key = table.one_of({"groups", "invocations", "indirect"});
  if (key.empty()) table.fail(table.line(), "this dispatch has no size; add `invocations`, `groups` or `indirect`");
  dispatch.groups = read_axes(table, "groups");
  dispatch.invocations = read_axes(table, "invocations");
  dispatch.local_size = read_axes(table, "local_size");
  if (key != "indirect") return;
  if (data::is_composite(table.required(key))) {
    const TableReader indirect = table.table(key).only(indirect_keys());
    dispatch.indirect = indirect.as_text(indirect.required("buffer"), "buffer");
    dispatch.indirect_offset = indirect.optional("offset").value_or(Value{});
  } else {
    dispatch.indirect = table.text(key);
  }
  if (dispatch.indirect.empty())
    table.fail(table.line(key), "`indirect` must name the buffer that holds the group counts");
}

model::NamedBinding read_binding(const TableReader& bind, std::string resource, const Value& value) {
  if (!std::holds_alternative<Value::Table>(value.data)) {
    std::string buffer = bind.as_text(value, resource);
    return {std::move(resource), std::move(buffer), value.line};
  }
  const TableReader part =
      TableReader(value, fmt::format("the `bind` of `{}`", resource), bind.file()).only(part_keys());
  const std::string kind = part.one_of({"image", "buffer"});
  if (kind.empty() || (kind == "image" ? part.find("offset") != nullptr || part.find("size") != nullptr
                                       : part.find("level") != nullptr))
    part.fail(value.line,
              "write { image = \"...\", level = N }, or { buffer = \"...\", offset = BYTES, size = BYTES }");
  return {std::move(resource),
          part.text(kind),
          value.line,
          {part.optional("level"), part.optional("offset"), part.optional("size")}};
}

/// The keys that dispatches and draws share.
void read_runs(const TableReader& table, Dispatch& dispatch) {
  dispatch.set = table.table("set").fields();
  dispatch.constants = table.table("constants").fields();
  dispatch.repeat = table.optional("repeat");
  dispatch.line = table.line();
  const TableReader bind = table.table("bind");
  for (const auto& [name, value] : bind.fields()) {
    const Value::List buffers = bind.list(name);
    for (std::size_t i = 0; i < buffers.size(); ++i) {
      const bool is_array = std::holds_alternative<Value::List>(value.data);
      dispatch.bind.push_back(read_binding(bind, is_array ? fmt::format("{}[{}]", name, i) : name, buffers[i]));
    }
  }
  for (const TableReader& entry : table.tables("each")) dispatch.each.push_back(entry.fields());
  if (table.find("each") != nullptr && dispatch.each.empty())
    table.fail(table.line("each"), "`each` is empty; add an entry or remove it");
  if (table.find("swap") != nullptr) {
    const std::vector<std::string> names = table.texts("swap");
    if (names.size() != 2) table.fail(table.line("swap"), "`swap` takes the names of two blocks or images");
    dispatch.swap = {names[0], names[1]};
  }
}

Dispatch read_dispatch(const TableReader& table, KernelSource source, const Overrides& overrides) {
  table.only(dispatch_keys());
  std::shared_ptr<const Twin> twin = read_units(table, source);
  source.entry = table.text("entry");
  add_defines(source, table, overrides);
  Dispatch dispatch{.kernel = std::make_shared<KernelSource>(std::move(source)), .twin = std::move(twin)};
  read_size(table, dispatch);
  read_runs(table, dispatch);
  return dispatch;
}

/// Null if the table has none of the keys. The first names files, and the others hold GLSL.
std::shared_ptr<const KernelSource> read_stage(const TableReader& table, KernelSource source, shader::Stage stage,
                                               const std::vector<std::string>& keys) {
  source.stage = stage;
  if (stage == shader::Stage::fragment || table.find("vertices") != nullptr) source.entry = table.text("entry");
  for (const std::string& key : keys) {
    for (const Value& value : table.list(key)) {
      source.units.push_back(key == keys.front()
                                 ? glsl::read_source(table.existing_file(value, key))
                                 : shader::SourceFile{table.file(), table.as_text(value, key), value.line});
    }
  }
  return source.units.empty() ? nullptr : std::make_shared<KernelSource>(std::move(source));
}

Dispatch read_draw(const TableReader& table, KernelSource source, const Overrides& overrides) {
  table.only(draw_keys());
  add_defines(source, table, overrides);
  Dispatch dispatch;
  read_runs(table, dispatch);
  if (table.find("vertices") != nullptr) {
    for (const std::string key : {"fragment", "varying", "size"}) static_cast<void>(table.one_of({"vertices", key}));
    dispatch.kernel = read_stage(table, source, shader::Stage::vertex, {"vertex", "vertex_source", "source"});
    dispatch.invocations = {table.required("vertices")};
  } else {
    for (const std::string key : {"vertex", "vertex_source"}) static_cast<void>(table.one_of({"varying", key}));
    dispatch.kernel = read_stage(table, source, shader::Stage::fragment, {"fragment", "source"});
    dispatch.draw = {.vertex = read_stage(table, source, shader::Stage::vertex, {"vertex", "vertex_source"}),
                     .varyings = table.table("varying").fields(),
                     .size = table.list("size")};
    if (table.find("size") != nullptr && dispatch.draw.size.size() != 2)
      table.fail(table.line("size"), "the `size` of a draw is [width, height]");
  }
  if (!dispatch.kernel)
    table.fail(table.line(), "this draw needs `fragment = \"file.frag\"` or `source`; or `vertex` and `vertices`");
  return dispatch;
}

/// Inside a sequence.
bool is_draw(const TableReader& table) {
  return std::ranges::any_of(table.fields(), [](const model::Field& field) {
    return std::ranges::count(draw_keys().keys, field.name, &Key::name) >
           std::ranges::count(dispatch_keys().keys, field.name, &Key::name);
  });
}

/// One pair of names, or a list of pairs.
std::vector<std::pair<std::string, std::string>> read_swaps(const TableReader& table) {
  Value::List entries = table.list("swap");
  if (!entries.empty() && !data::is_composite(entries.front())) entries = {table.required("swap")};
  std::vector<std::pair<std::string, std::string>> swaps;
  for (const Value& entry : entries) {
    const auto* const names = std::get_if<Value::List>(&entry.data);
    if (names == nullptr || names->size() != 2)
      table.fail(table.line("swap"),
                 "the `swap` of a sequence takes the names of two buffers, or a list of such pairs");
    swaps.emplace_back(table.as_text(names->front(), "swap"), table.as_text(names->back(), "swap"));
  }
  return swaps;
}

void read_sequence(const TableReader& table, const KernelSource& source, const Overrides& overrides,
                   const Value::Table& params, model::Script& script) {
  table.only(sequence_keys());
  model::Sequence sequence{.first = script.steps.size(),
                           .repeat = table.required("repeat"),
                           .counter = table.find("counter") != nullptr ? table.text("counter") : "round",
                           .swaps = read_swaps(table),
                           .line = table.line()};
  if (!data::is_identifier(sequence.counter) || sequence.counter == "pass" ||
      data::find_field(params, sequence.counter) != nullptr) {
    table.fail(table.line("counter"),
               fmt::format("`{}` cannot count the rounds; set `counter` to a name that is neither "
                           "`pass` nor that of a parameter",
                           sequence.counter));
  }
  for (const TableReader& inner : table.tables("sequence")) {
    if (inner.find("sequence") != nullptr)
      inner.fail(inner.line(), "a sequence cannot hold another; a `repeat` inside it may depend on its counter");
    script.steps.emplace_back((is_draw(inner) ? read_draw : read_dispatch)(inner, source, overrides));
  }
  sequence.count = script.steps.size() - sequence.first;
  if (sequence.count == 0) table.fail(table.line("sequence"), "this sequence is empty; add a [[dispatch.sequence]]");
  script.sequences.push_back(std::move(sequence));
}

}  // namespace

void set_define(KernelSource& source, const std::string& name, const std::string& text) {
  std::erase_if(source.defines, [&name](const auto& define) { return define.first == name; });
  source.defines.emplace_back(name, text);
}

void add_defines(KernelSource& source, const TableReader& table, const Overrides& overrides) {
  const TableReader defines = table.table("defines");
  for (const auto& [name, value] : defines.fields()) {
    if (!data::is_identifier(name) || data::is_composite(value)) {
      table.fail(value.line, fmt::format("cannot define `{}` as {}; a define has a GLSL name, and a number or text",
                                         name, data::describe(value)));
    }
    set_define(source, name, data::spell(value));
  }
  for (const auto& [name, text] : overrides.defines) set_define(source, name, text);
}

void read_steps(const TableReader& document, const KernelSource& options, const Overrides& overrides,
                const Value::Table& params, model::Script& script) {
  const std::vector<TableReader> draws = document.tables("draw");
  auto draw = draws.begin();
  const auto add_draws_before = [&](int line) {
    for (; draw != draws.end() && draw->line() < line; ++draw)
      script.steps.emplace_back(read_draw(*draw, options, overrides));
  };
  for (const TableReader& table : document.tables("dispatch")) {
    add_draws_before(table.line());
    if (table.find("sequence") != nullptr) {
      read_sequence(table, options, overrides, params, script);
    } else {
      script.steps.emplace_back(read_dispatch(table, options, overrides));
    }
  }
  add_draws_before(std::numeric_limits<int>::max());
}

}  // namespace glparity::toml
