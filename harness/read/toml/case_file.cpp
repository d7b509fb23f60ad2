#include "harness/read/toml/case_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/analysis/finding.hpp"
#include "harness/data/values.hpp"
#include "harness/front/glsl/kernel_source.hpp"
#include "harness/read/toml/read_buffers.hpp"
#include "harness/read/toml/read_checks.hpp"
#include "harness/read/toml/read_function.hpp"
#include "harness/read/toml/read_globals.hpp"
#include "harness/read/toml/read_steps.hpp"
#include "harness/read/toml/read_sweep.hpp"
#include "harness/read/toml/toml_document.hpp"
#include "harness/runtime/registry.hpp"

namespace glparity::toml {

using glsl::KernelSource;
using model::Case;

using model::Overrides;
using model::Value;

namespace {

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
  const std::vector<std::string>& names = case_keys().choices("on");
  for (const Value& name : document.list("on")) test.on.push_back(names[document.choice(name, "on", names)]);

  for (const auto& [key, texts] : {std::pair{"allow", &test.allow}, {"deny", &test.deny}}) {
    for (const Value& entry : document.list(key)) {
      const std::string& text = texts->emplace_back(document.as_text(entry, key));
      static_cast<void>(
          document.choice({text.substr(0, text.find_first_of(":@")), entry.line}, key, analysis::finding_kind_names()));
    }
  }
  test.timeout = document.non_negative("timeout");
  test.requirements.extensions = document.texts("extensions");
}

}  // namespace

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
    for (const std::string key : {"dispatch", "draw", "check", "function"})
      static_cast<void>(top.one_of({"sweep", key}));
    model::Sweep sweep = read_sweep(top.table("sweep"), std::move(options), test.params);
    sweep.seed = overrides.seed.value_or(0);
    sweep.globals = read_globals(top, "sweep", overrides);
    sweep.params = test.params;
    test.body = std::move(sweep);
    return test;
  }
  if (top.find("function") != nullptr) {
    for (const std::string key : {"dispatch", "draw", "check"}) static_cast<void>(top.one_of({"function", key}));
    model::FunctionCall function = read_function(top.table("function"), std::move(options), test.params);
    if (overrides.stage) function.library.stage = *overrides.stage;
    if (overrides.invocations) function.count = Value{numeric::Number::of(*overrides.invocations)};
    function.globals = read_globals(top, "function", overrides);
    test.body = std::move(function);
    return test;
  }
  model::Script script{.buffers = read_buffers(top)};
  read_steps(top, options, overrides, test.params, script);
  if (script.steps.empty()) top.fail(0, "the case runs nothing; add a [[dispatch]], a [[draw]] or a [function]");
  for (const TableReader& table : top.tables("check")) {
    if (table.find("holds") != nullptr || table.find("over") != nullptr) {
      script.properties.push_back(read_property(table, options));
    } else {
      script.checks.push_back(read_check(table));
    }
  }
  test.body = std::move(script);
  return test;
}

}  // namespace glparity::toml
