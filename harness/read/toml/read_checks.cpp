#include "harness/read/toml/read_checks.hpp"

#include <fmt/format.h>

#include "harness/read/toml/read_buffers.hpp"

namespace glparity::toml {

using model::CheckSpec;
using model::Value;

namespace {

model::Algorithm read_algorithm(const TableReader& table) {
  const std::vector<std::string> names{"sum", "min", "max", "scan", "sort", "histogram"};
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
    algorithm.operation = names[table.choice(*operation, "operation", {"sum", "min", "max"})];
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

model::Contents read_known_values(const TableReader& table) {
  const Value& equals = table.required("equals");
  if (!std::holds_alternative<Value::Table>(equals.data))
    return {.form = model::Contents::Values{equals}, .line = equals.line};
  return read_contents(table.table("equals").only(contents_keys()));
}

CheckSpec read_check(const TableReader& table) {
  table.only({"buffer", "image", "equals", "exact", "ulp", "abs", "rel", "unordered"});
  const std::string_view subject = table.one_of({"buffer", "image"}) == "image" ? "image" : "buffer";
  CheckSpec check{.buffer = table.as_text(table.required(subject), subject),
                  .tolerance = read_tolerance(table),
                  .unordered = table.flag("unordered"),
                  .line = table.line(subject)};
  const Value* const equals = table.find("equals");
  if (equals == nullptr) return check;
  if (std::holds_alternative<Value::Table>(equals->data)) {
    std::vector<std::string> keys = contents_keys();
    keys.insert(keys.end(), {"buffer", "reference", "of", "initial", "exclusive", "operation"});
    const TableReader source = table.table("equals").only(keys);
    check.initial = source.flag("initial");
    if (source.find("reference") != nullptr || source.find("of") != nullptr) {
      check.equals = read_algorithm(source);
      return check;
    }
    if (source.find("buffer") != nullptr) {
      check.equals = CheckSpec::OtherBuffer{source.only({"buffer", "initial"}).text("buffer")};
      return check;
    }
  }
  check.equals = read_known_values(table);
  return check;
}

}  // namespace glparity::toml
