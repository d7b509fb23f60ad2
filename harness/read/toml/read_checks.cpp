#include "harness/read/toml/read_checks.hpp"

#include <fmt/format.h>

#include "harness/read/toml/read_buffers.hpp"

namespace glparity::toml {

using model::CheckSpec;
using model::Value;

namespace {

model::Algorithm read_algorithm(const TableReader& table) {
  const std::vector<std::string>& names = equals_keys().choices("reference");
  model::Algorithm algorithm{.name = names[table.choice(table.required("reference"), "reference", names)]};
  std::vector<std::string> keys{"reference", "of", "initial"};
  if (algorithm.name == "scan") keys.insert(keys.end(), {"exclusive", "operation"});
  table.only(keys);

  const int line = table.required("of").line;
  algorithm.of = table.texts("of");
  const bool is_histogram = algorithm.name == "histogram";
  if (algorithm.of.empty() || algorithm.of.size() > (is_histogram ? 2 : 1)) {
    table.fail(line, fmt::format("`{}` takes {} in `of`", algorithm.name,
                                 is_histogram ? "the buffer of values and then the buffer of edges" : "one buffer"));
  }
  algorithm.exclusive = table.flag("exclusive");
  if (const Value* const operation = table.find("operation")) {
    algorithm.operation = equals_keys().choices("operation")[table.choice(*operation, "operation", equals_keys())];
  }
  return algorithm;
}

}  // namespace

model::Tolerance read_tolerance(const TableReader& table) {
  const model::Tolerance tolerance{table.flag("exact"), table.non_negative("ulp"), table.non_negative("abs"),
                                   table.non_negative("rel")};
  if (tolerance.exact && (tolerance.ulp || tolerance.abs || tolerance.rel)) {
    table.fail(table.line("exact"),
               "`exact` compares bits, so `ulp`, `abs` and `rel` would mean nothing; keep one kind");
  }
  return tolerance;
}

bool read_ideal(const TableReader& table) {
  const bool ideal = table.flag("ideal");
  if (ideal && table.find("equals") == nullptr && table.find("against") == nullptr) {
    table.fail(table.line("ideal"), "`ideal` says that `equals` is the true result, but there is no `equals`");
  }
  if (ideal && table.find("unordered") != nullptr && table.flag("unordered")) {
    table.fail(
        table.line("ideal"),
        "`ideal` holds each value to the rounding spread of its own place, which `unordered` takes away; keep one");
  }
  const Value* const equals = table.find("equals");
  const bool is_computed =
      table.find("against") != nullptr || (equals != nullptr && std::holds_alternative<Value::Table>(equals->data) &&
                                           table.table("equals").find("reference") != nullptr);
  if (!ideal && table.find("ideal") != nullptr && is_computed) {
    table.fail(table.line("ideal"),
               "`against` and host algorithms are always ideal; give a tolerance if the kernel only approximates them");
  }
  return ideal;
}

model::Contents read_known_values(const TableReader& table) {
  const Value& equals = table.required("equals");
  if (!std::holds_alternative<Value::Table>(equals.data))
    return {.form = model::Contents::Values{equals}, .line = equals.line};
  return read_contents(table.table("equals").only(contents_keys()));
}

model::PropertySpec read_property(const TableReader& table, glsl::KernelSource options) {
  table.only(check_keys());
  const Value& holds = table.required("holds");
  for (const auto& [name, value] : table.fields()) {
    if (name == "holds" || name == "over") continue;
    table.fail(value.line, fmt::format("`{}` means nothing beside `holds`, which names its own buffers and compares "
                                       "them itself; remove it, or move it to another [[check]]",
                                       name));
  }
  return {table.as_text(holds, "holds"), table.optional("over"), std::move(options), holds.line};
}

CheckSpec read_check(const TableReader& table) {
  table.only(check_keys());
  const std::string_view subject = table.one_of({"buffer", "image"}) == "image" ? "image" : "buffer";
  CheckSpec check{.buffer = table.as_text(table.required(subject), subject),
                  .tolerance = read_tolerance(table),
                  .unordered = table.flag("unordered"),
                  .ideal = read_ideal(table),
                  .line = table.line(subject)};
  const Value* const equals = table.find("equals");
  if (equals == nullptr) return check;
  if (std::holds_alternative<Value::Table>(equals->data)) {
    const TableReader source = table.table("equals").only(equals_keys());
    check.initial = source.flag("initial");
    if (source.find("reference") != nullptr || source.find("of") != nullptr) {
      check.equals = read_algorithm(source);
      return check;
    }
    if (source.find("buffer") != nullptr) {
      check.equals = CheckSpec::OtherBuffer{source.only(std::vector<std::string>{"buffer", "initial"}).text("buffer")};
      return check;
    }
  }
  check.equals = read_known_values(table);
  return check;
}

}  // namespace glparity::toml
