#include "harness/report/json.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>

#include "harness/base/errors.hpp"
#include "harness/base/files.hpp"
#include "harness/model/picture.hpp"

namespace glparity::report {

using model::Result;
using numeric::Number;
using numeric::Scalar;

namespace {

using Json = nlohmann::json;

constexpr std::size_t max_report_bytes = std::size_t{1} << 30;

// Each structure lists its fields once, in `fields`; a Writer or a Reader then visits them.

enum class Need : std::uint8_t { if_set, always, required };

void fields(auto& visit, analysis::Finding& finding) {
  visit("kind", finding.kind, Need::required);
  visit("warning", finding.warning, Need::always);
  visit("file", finding.file, Need::always);
  visit("line", finding.line, Need::always);
  visit("message", finding.message, Need::always);
  visit("source", finding.line_text);
  visit("builtin", finding.builtin);
  visit("invocation", finding.invocation, Need::always);
  visit("count", finding.count, Need::always);
}

void fields(auto& visit, analysis::SourceText& source) {
  visit("file", source.file, Need::required);
  visit("first_line", source.first_line, Need::required);
  visit("text", source.text, Need::required);
}

void fields(auto& visit, analysis::BranchCounts& branch) {
  visit("line", branch.line, Need::required);
  visit("taken", branch.taken, Need::required);
}

void fields(auto& visit, analysis::FileCoverage& file) {
  visit("file", file.file, Need::required);
  visit("lines", file.lines, Need::required);
  visit("in_part", file.in_part);
  visit("branches", file.branches);
  visit("sources", file.sources);
}

void fields(auto& visit, model::Find& find) {
  visit("kind", find.kind);
  visit("file", find.file, Need::required);
  visit("line", find.line, Need::required);
  visit("inputs", find.inputs, Need::always);
  visit("saved", find.saved);
}

void fields(auto& visit, model::Picture::Pane& pane) {
  visit("title", pane.title);
  visit("words", pane.words);
}

void fields(auto& visit, model::Picture& picture) {
  visit("name", picture.name, Need::required);
  visit("format", picture.format, Need::required);
  visit("scalar", picture.scalar, Need::required);
  visit("ones", picture.ones, Need::required);
  visit("level", picture.level, Need::required);
  visit("width", picture.width, Need::required);
  visit("height", picture.height, Need::required);
  visit("cell", picture.cell, Need::required);
  visit("pixels", picture.pixels, Need::required);
  visit("marks", picture.marks, Need::required);
  visit("backend", picture.backend, Need::required);
  visit("cpu", picture.cpu, Need::required);
  visit("simulated", picture.simulated, Need::required);
}

void fields(auto& visit, model::Mismatch& mismatch) {
  visit("path", mismatch.path, Need::required);
  visit("actual", mismatch.actual);
  visit("expected", mismatch.expected);
  visit("allowed", mismatch.allowed);
  visit("spread", mismatch.spread);
  visit("error", mismatch.error);
  visit("arguments", mismatch.arguments);
}

void fields(auto& visit, model::Component& component) {
  visit("path", component.path);
  visit("value", component.value, Need::required);
  visit("low", component.low, Need::required);
  visit("high", component.high, Need::required);
  visit("allowed", component.allowed);
  visit("spread", component.spread);
}

void fields(auto& visit, model::BinadeError& binade) {
  visit("from", binade.from, Need::required);
  visit("max_ulp", binade.max_ulp, Need::required);
  visit("bound_ulp", binade.bound_ulp, Need::required);
  visit("at", binade.at);
}

void fields(auto& visit, model::SweepCase& found) {
  visit("at", found.at, Need::required);
  visit("arguments", found.arguments);
  visit("component", found.component);
  visit("actual", found.actual, Need::required);
  visit("exact", found.exact, Need::always);
  visit("ulp", found.ulp, Need::always);
  visit("abs", found.abs, Need::always);
  visit("allowed", found.allowed);
  visit("legal", found.legal);
}

void fields(auto& visit, model::SweepCensus& census) {
  visit("kind", census.kind, Need::required);
  visit("zero", census.zero);
  visit("subnormal", census.subnormal);
  visit("normal", census.normal);
  visit("infinite", census.infinite);
  visit("nan", census.nan);
}

void fields(auto& visit, model::Circumstance& circumstance) {
  visit("kind", circumstance.kind, Need::required);
  visit("text", circumstance.text);
}

void fields(auto& visit, model::SweepFigures& sweep) {
  visit("inputs", sweep.inputs, Need::required);
  visit("max_ulp", sweep.max_ulp, Need::always);
  visit("max_ulp_at", sweep.max_ulp_at, Need::always);
  visit("max_abs", sweep.max_abs, Need::always);
  visit("max_abs_at", sweep.max_abs_at);
  visit("correctly_rounded", sweep.correctly_rounded);
  visit("binades", sweep.binades);
  visit("scope", sweep.scope);
  visit("tolerance", sweep.tolerance);
  visit("sampled", sweep.sampled, Need::always);
  visit("referenced", sweep.referenced, Need::always);
  visit("parts", sweep.parts);
  visit("results_per_input", sweep.components, Need::always);
  visit("failed", sweep.failed);
  visit("failed_at_least", sweep.failed_at_least);
  visit("unreachable", sweep.unreachable);
  visit("not_finite", sweep.not_finite);
  visit("bounded", sweep.bounded);
  visit("undefined_probes", sweep.undefined_probes);
  visit("circumstances", sweep.circumstances);
  visit("undefined", sweep.undefined);
  visit("too_wide", sweep.too_wide);
  visit("beyond_bound", sweep.beyond_bound);
  visit("histogram", sweep.histogram);
  visit("specials", sweep.specials);
  visit("worst", sweep.worst);
  visit("worst_abs", sweep.worst_abs);
  visit("worst_beyond_bound", sweep.worst_beyond_bound);
  visit("failures", sweep.failures);
}

void fields(auto& visit, model::BenchFigures& bench) {
  visit("dispatch_seconds", bench.dispatch_seconds, Need::required);
  visit("spread", bench.spread, Need::always);
  visit("runs", bench.runs, Need::always);
  visit("invocations", bench.invocations, Need::always);
  visit("bytes", bench.bytes, Need::always);
  visit("upload_seconds", bench.upload_seconds, Need::always);
  visit("download_seconds", bench.download_seconds, Need::always);
  visit("compile_seconds", bench.compile_seconds, Need::always);
}

void fields(auto& visit, Result& result) {
  visit("case", result.case_name, Need::required);
  visit("backend", result.backend, Need::required);
  visit("device", result.device, Need::always);
  visit("status", result.status, Need::required);
  visit("cause", result.cause);
  visit("expectation", result.expectation);
  visit("reason", result.reason);
  visit("message", result.message, Need::always);
  visit("judged", result.judged, Need::always);

  visit("unjudged", result.unjudged, Need::always);
  visit("unwritten", result.unwritten);
  visit("mismatched", result.mismatched);
  visit("error_ulp", result.error_ulp);
  visit("seconds", result.seconds, Need::always);
  visit("findings", result.findings, Need::always);
  visit("mismatches", result.mismatches);
  visit("advice", result.advice);
  visit("log", result.log);
  visit("explanation", result.explanation);
  visit("repeat", result.repeat);
  visit("file", result.file);
  visit("driver", result.driver);
  visit("hardware", result.hardware);
  visit("bad_input", result.bad_input);
  visit("components", result.components);
  visit("coverage", result.coverage);
  visit("finds", result.finds);
  visit("pictures", result.pictures);
  visit("inputs_tried", result.inputs_tried);
  visit.flattened("inputs", result.sweep);
  if (!result.sweep) visit("sampled", result.sampled);  // a sweep has had a flag of that name
  visit.flattened("dispatch_seconds", result.bench);
  visit("difference", result.difference);
  visit("old", result.old_bench);
}

void fields(auto& visit, Shard& shard) {
  visit("index", shard.index, Need::required);
  visit("count", shard.count, Need::required);
}

void fields(auto& visit, BackendRecord& backend) {
  visit("name", backend.name, Need::required);
  visit("device", backend.device);
  visit("driver", backend.driver);
  visit("hardware", backend.hardware, Need::always);
  visit("unavailable", backend.unavailable);
}

void fields(auto& visit, RunRecord& run) {
  visit("glparity", run.version, Need::always);
  visit("cpu", run.cpu, Need::always);
  visit("seed", run.seed, Need::always);
  visit("shard", run.shard);
  visit("backends", run.backends, Need::always);
  visit("problems", run.problems);
  visit("sources", run.sources);
  visit("complete", run.complete, Need::always);
}

template <class T>
concept Optional = requires(T value) { value.has_value(); };
template <class T>
concept List = !std::is_same_v<T, std::string> && requires(T value) { value.begin(); };

Json real(double value) {
  if (std::isfinite(value)) return value;
  return std::isnan(value) ? "nan" : value > 0 ? "inf" : "-inf";
}

Json plain_value(Number number) {
  if (numeric::is_float(number.type)) return real(number.to_double());
  if (number.type == Scalar::boolean) return number.bits != 0;
  if (held_as(number.type) == Scalar::i32) return number.held().as<std::int32_t>();
  return number.type == Scalar::i64 ? Json(number.as<std::int64_t>()) : Json(number.bits);
}

struct Writer {
  Json object = Json::object();

  template <class T>
  static Json encode(const T& value) {
    if constexpr (std::is_same_v<T, double>) {
      return real(value);
    } else if constexpr (std::is_arithmetic_v<T> || std::is_same_v<T, std::string>) {
      return value;
    } else if constexpr (std::is_enum_v<T>) {
      return name_of(value);
    } else if constexpr (std::is_same_v<T, Number>) {
      return {{"value", plain_value(value)}, {"bits", value.hex()}, {"type", numeric::glsl_name(value.type)}};
    } else if constexpr (std::is_same_v<T, analysis::LineCount>) {
      return Json::array({value.line, value.runs});  // there are many
    } else if constexpr (Optional<T>) {
      return value ? encode(*value) : Json();
    } else if constexpr (List<T>) {
      Json list = Json::array();
      for (const auto& item : value) list.push_back(encode(item));
      return list;
    } else {
      Writer writer;
      fields(writer, const_cast<T&>(value));  // a Writer only reads
      return std::move(writer.object);
    }
  }

  template <class T>
  void operator()(const char* key, const T& value, Need need = Need::if_set) {
    bool is_set = true;
    if constexpr (requires { value.empty(); }) {
      is_set = !value.empty();
    } else if constexpr (std::is_integral_v<T> || Optional<T>) {
      is_set = static_cast<bool>(value);
    }
    if (is_set || need != Need::if_set) object[key] = encode(value);
  }

  void flattened(const char* /*marker*/, auto& group) {
    if (group) fields(*this, *group);
  }
};

void expect(bool condition, std::string_view what) {
  if (!condition) throw InputError(fmt::format(" must be {}", what));
}

void decode_name(const std::string& name, auto& value, auto find) {
  const auto found = find(name);
  expect(found.has_value(), "one of the names that glparity writes");
  value = *found;
}

void decode_enum(const std::string& name, model::Status& value) { decode_name(name, value, model::find_status); }
void decode_enum(const std::string& name, model::Cause& value) { decode_name(name, value, model::find_cause); }
void decode_enum(const std::string& name, model::Expectation& value) {
  decode_name(name, value, model::find_expectation);
}
void decode_enum(const std::string& name, model::Difference& value) {
  decode_name(name, value, model::find_difference);
}
void decode_enum(const std::string& name, analysis::FindingKind& value) {
  decode_name(name, value, analysis::find_finding_kind);
}

void decode_enum(const std::string& name, model::Circumstance::Kind& value) {
  decode_name(name, value, model::find_circumstance);
}

double decode_real(const Json& json) {
  if (json.is_number()) return json.get<double>();
  expect(json == "inf" || json == "-inf" || json == "nan", "a number");
  return json == "nan" ? NAN : json == "inf" ? INFINITY : -INFINITY;
}

Number decode_number(const std::string& type, const std::string& bits) {
  const auto* const named = std::ranges::find(numeric::all_scalars, type, numeric::glsl_name);
  expect(named != numeric::all_scalars.end(), "of a scalar type of GLSL");
  Number number{*named, 0};
  const char* const end = bits.data() + bits.size();
  expect(bits.starts_with("0x") && std::from_chars(bits.data() + 2, end, number.bits, 16).ptr == end,
         "a value with its bits in hex");
  return number;
}

struct Reader {
  const Json& object;

  template <class T>
  static void decode(const Json& json, T& value) {
    if constexpr (std::is_same_v<T, double>) {
      value = decode_real(json);
    } else if constexpr (std::is_same_v<T, bool>) {
      expect(json.is_boolean(), "true or false");
      value = json.get<bool>();
    } else if constexpr (std::is_integral_v<T>) {
      expect(json.is_number_unsigned() && std::in_range<T>(json.get<std::uint64_t>()), "a count");
      value = json.get<T>();
    } else if constexpr (std::is_same_v<T, std::string>) {
      expect(json.is_string(), "a string");
      value = json.get<std::string>();
    } else if constexpr (std::is_enum_v<T>) {
      std::string name;
      decode(json, name);
      decode_enum(name, value);
    } else if constexpr (std::is_same_v<T, analysis::LineCount>) {
      expect(json.is_array() && json.size() == 2, "pairs of a line and a count");
      decode(json[0], value.line);
      decode(json[1], value.runs);
    } else if constexpr (Optional<T>) {
      decode(json, value.emplace());
    } else if constexpr (List<T>) {
      expect(json.is_array(), "a list");
      if constexpr (requires { value.clear(); }) value.resize(json.size());
      expect(json.size() == value.size(), "a list of three");
      for (std::size_t i = 0; i < value.size(); ++i) decode(json[i], value[i]);
    } else {
      expect(json.is_object(), "an object");
      Reader reader{json};
      reader.read(value);
    }
  }

  void read(auto& value) { fields(*this, value); }
  void read(Number& number) {
    std::string type;
    std::string bits;
    (*this)("type", type, Need::required);
    (*this)("bits", bits, Need::required);
    number = decode_number(type, bits);
  }

  void operator()(const char* key, auto& value, Need need = Need::if_set) {
    try {
      const auto found = object.find(key);
      const bool present = found != object.end() && !found->is_null();
      expect(present || need != Need::required, "present");
      if (present) decode(*found, value);
    } catch (const InputError& error) {
      throw InputError(fmt::format(".{}{}", key, error.what()));
    }
  }

  void flattened(const char* marker, auto& group) {
    if (object.contains(marker)) fields(*this, group.emplace());
  }
};

std::string dump(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

Json parse(std::string_view text, const std::string& file) {
  try {
    return Json::parse(text);
  } catch (const Json::exception& error) {
    const std::string_view what = error.what();
    throw InputError(file, 0, fmt::format("this is not a whole JSON file:{}", what.substr(what.find(']') + 1, 200)));
  }
}

}  // namespace

std::string_view glparity_version() { return GLPARITY_VERSION; }

std::string to_json(const Result& result) {
  Json json = Writer::encode(result);
  for (const model::Component& component : result.components) {
    json["values"].push_back(plain_value(component.value));
    json["allowed"].push_back(Json::array({plain_value(component.low), plain_value(component.high)}));
  }
  if (!result.coverage.empty()) json["unreached"] = Json::array();
  for (const analysis::FileCoverage& file : result.coverage) {
    for (const int line : file.unreached()) json["unreached"].push_back({{"file", file.file}, {"line", line}});
  }
  return dump(json);
}

Result parse_result(std::string_view json) {
  Result result;
  Reader::decode(parse(json, "a worker's reply"), result);
  return result;
}

std::string json_closing(const RunRecord& run) { return "\n]," + dump(Writer::encode(run)).substr(1) + "\n"; }

std::string to_json(const Report& report) {
  std::string text(json_opening);
  for (const Result& result : report.results) {
    if (&result != report.results.data()) text += json_separator;
    text += to_json(result);
  }
  return text + json_closing(report.run);
}

Report parse_report(std::string_view json, const std::string& file) {
  const Json document = parse(json, file);
  Report report;
  try {
    expect(document.is_object(), "an object");
    Reader reader{document};
    std::uint64_t format = 0;
    reader("format", format, Need::required);
    expect(format == 1, "in format 1, which this version of glparity reads");
    reader("results", report.results, Need::required);
    reader.read(report.run);
    const Shard shard = report.run.shard.value_or(Shard{});
    expect(shard.index >= 1 && shard.index <= shard.count, "one of its run's shards, counted from 1");
  } catch (const InputError& error) {
    throw InputError(file, 0, fmt::format("report{}; give a file that `--json` wrote", error.what()));
  }
  return report;
}

Report read_report(const std::filesystem::path& file) {
  return parse_report(base::read_file(file, max_report_bytes), file.string());
}

}  // namespace glparity::report
