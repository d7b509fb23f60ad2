#include "harness/read/toml/case_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/analysis/finding.hpp"
#include "harness/backends/registry.hpp"
#include "harness/data/values.hpp"
#include "harness/front/glsl/kernel_source.hpp"
#include "harness/read/toml/read_buffers.hpp"
#include "harness/read/toml/read_checks.hpp"
#include "harness/read/toml/read_function.hpp"
#include "harness/read/toml/read_sweep.hpp"
#include "harness/read/toml/toml_document.hpp"
#include "harness/runtime/registry.hpp"

namespace glparity::toml {

using glsl::KernelSource;
using model::Case;
using model::Dispatch;
using model::Overrides;
using model::Value;
using runtime::Twin;

namespace {

void set_define(KernelSource& source, const std::string& name, const std::string& text) {
  std::erase_if(source.defines, [&name](const auto& define) { return define.first == name; });
  source.defines.emplace_back(name, text);
}

/// Adds a table's `defines`. Those of the command line come last, and so win.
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
    const TableReader indirect = table.table(key).only({"buffer", "offset"});
    dispatch.indirect = indirect.as_text(indirect.required("buffer"), "buffer");
    dispatch.indirect_offset = indirect.optional("offset").value_or(Value{});
  } else {
    dispatch.indirect = table.text(key);
  }
  if (dispatch.indirect.empty())
    table.fail(table.line(key), "`indirect` must name the buffer that holds the group counts");
}

Dispatch read_dispatch(const TableReader& table, KernelSource source, const Overrides& overrides) {
  table.only({"kernel", "source", "defines", "invocations", "groups", "indirect", "local_size", "bind", "set", "repeat",
              "each", "swap"});
  std::shared_ptr<const Twin> twin = read_units(table, source);
  add_defines(source, table, overrides);
  Dispatch dispatch{.kernel = std::make_shared<KernelSource>(std::move(source)),
                    .twin = std::move(twin),
                    .set = table.table("set").fields(),
                    .repeat = table.optional("repeat"),
                    .line = table.line()};
  read_size(table, dispatch);

  const TableReader bind = table.table("bind");
  for (const auto& [name, value] : bind.fields()) {
    const std::vector<std::string> buffers = bind.texts(name);
    for (std::size_t i = 0; i < buffers.size(); ++i) {
      dispatch.bind.push_back(
          {data::is_composite(value) ? fmt::format("{}[{}]", name, i) : name, buffers[i], value.line});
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
  return dispatch;
}

Value::Table read_params(const TableReader& document, const Overrides& overrides) {
  Value::Table params = document.table("params").fields();
  for (const auto& [name, value] : params) {
    if (!data::is_identifier(name))
      document.fail(value.line, fmt::format("`{}` cannot name a parameter; use letters, digits and `_`", name));
  }
  const auto replace = [&params](const std::string& name, const std::string& text) {
    if (data::find_field(params, name) != nullptr) data::set_field(params, name, parse_argument(text));
  };
  if (overrides.invocations) replace("invocations", std::to_string(*overrides.invocations));
  if (overrides.seed) replace("seed", std::to_string(*overrides.seed));
  for (const auto& [name, text] : overrides.set) replace(name, text);
  return params;
}

void read_selection(const TableReader& document, Case& test) {
  test.description = document.text("description");
  test.labels = document.texts("labels");
  const std::vector<std::string> names = backends::default_names();
  for (const Value& name : document.list("on")) test.on.push_back(names[document.choice(name, "on", names)]);

  std::vector<std::string> kinds;
  for (int kind = 0; kind <= static_cast<int>(analysis::FindingKind::portability); ++kind) {
    kinds.emplace_back(analysis::name_of(static_cast<analysis::FindingKind>(kind)));
  }
  for (const Value& entry : document.list("allow")) {
    const std::string& text = test.allow.emplace_back(document.as_text(entry, "allow"));
    static_cast<void>(document.choice({text.substr(0, text.find_first_of(":@")), entry.line}, "allow", kinds));
  }
  test.timeout = document.non_negative("timeout");
  test.requirements.extensions = document.texts("extensions");
}

}  // namespace

const std::vector<std::string>& case_keys() {
  static const std::vector<std::string> keys{"description", "params",   "buffer", "image",   "dispatch", "check",
                                             "function",    "sweep",    "matrix", "defines", "on",       "labels",
                                             "extensions",  "retarget", "allow",  "timeout"};
  return keys;
}

Case read_case(const Value& document, const std::filesystem::path& file, const Overrides& overrides) {
  const TableReader top = TableReader(document, "the case", file).only(case_keys());
  if (top.find("matrix") != nullptr)
    top.fail(top.line("matrix"), "a matrix entry cannot hold a `matrix`; add an axis instead");
  Case test{.file = file, .params = read_params(top, overrides)};
  if (data::find_field(test.params, "seed") == nullptr) test.seed = overrides.seed;
  read_selection(top, test);

  KernelSource options{.include_directories = overrides.include_directories,
                       .retarget = top.flag("retarget") || overrides.retarget};
  add_defines(options, top, overrides);
  for (const auto& [name, text] : overrides.set) {
    // A matrix entry makes each of its values both a parameter and a define.
    if (data::find_field(test.params, name) != nullptr && top.table("defines").find(name) != nullptr)
      set_define(options, name, text);
  }

  if (top.find("sweep") != nullptr) {
    for (const std::string key : {"buffer", "image", "dispatch", "check", "function"})
      static_cast<void>(top.one_of({"sweep", key}));
    model::Sweep sweep = read_sweep(top.table("sweep"), std::move(options), test.params);
    sweep.seed = overrides.seed.value_or(0);
    test.body = std::move(sweep);
    return test;
  }
  if (top.find("function") != nullptr) {
    for (const std::string key : {"buffer", "image", "dispatch", "check"})
      static_cast<void>(top.one_of({"function", key}));
    model::FunctionCall function = read_function(top.table("function"), std::move(options), test.params);
    if (overrides.invocations) function.count = Value{numeric::Number::of(*overrides.invocations)};
    test.body = std::move(function);
    return test;
  }
  model::Script script{.buffers = read_buffers(top)};
  for (const TableReader& table : top.tables("dispatch"))
    script.steps.emplace_back(read_dispatch(table, options, overrides));
  if (script.steps.empty()) top.fail(0, "the case runs nothing; add a [[dispatch]] or a [function]");
  for (const TableReader& table : top.tables("check")) script.checks.push_back(read_check(table));
  test.body = std::move(script);
  return test;
}

}  // namespace glparity::toml
