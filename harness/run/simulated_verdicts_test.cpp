// The verdicts that rest on simulated drivers, from a case file to its result.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <cmath>
#include <numbers>
#include <regex>

#include "harness/backends/cpu/cpu_backend.hpp"
#include "harness/plan/case_fixture.hpp"
#include "harness/run/trial.hpp"

namespace glparity::run {

using analysis::Finding;
using analysis::FindingKind;
using model::Result;
using testing::HasSubstr;
using testing::Not;

namespace {

using Tamper = std::function<void(std::span<float>)>;

/// `cpu` for some language, after which the last memory is changed.
class Tampering final : public runtime::Executor {
 public:
  Tampering(shader::Language language, Tamper tamper) : tamper_(std::move(tamper)) {
    info_ = {.name = "cpu", .device = "a faulty device", .target = {.language = language}};
  }
  [[nodiscard]] const runtime::BackendInfo& info() const override { return info_; }
  std::optional<std::string> compile_log(const shader::PreparedSource& /*source*/) override { return ""; }
  void run(const runtime::Job& job) override {
    cpu::make_cpu_backend()->run(job);
    if (!tamper_) return;
    const std::span<std::byte> bytes = job.memories.back()->write();
    tamper_({reinterpret_cast<float*>(bytes.data()), bytes.size() / sizeof(float)});
  }

 private:
  Tamper tamper_;
  runtime::BackendInfo info_;
};

constexpr int count = 64;
double input_at(int i) { return 1 + (i / 64.0); }

class SimulatedVerdicts : public plan::CaseFixture {
 protected:
  Result result_of(const std::string& toml, const Tamper& tamper = {}) {
    const model::Case test = read::load_case(find(write("case.toml", toml)).at(0));
    Trial trial([&](const shader::Target& each) { return plan::make_plan(test, each); }, trial_options(test));
    Tampering backend(language, tamper);
    outcome = trial.run(backend);
    return outcome.result;
  }

  /// "pass", "inconclusive", or the cause of a failure.
  std::string verdict(const std::string& toml, const Tamper& tamper = {}) {
    const Result result = result_of(toml, tamper);
    return std::string(result.cause ? name_of(*result.cause) : name_of(result.status));
  }

  /// A case in which `body`, from line 2 on, makes `y[i]` of `a`.
  std::string kernel(const std::string& body, const std::string& type = "float") {
    write("k.comp",
          "layout(local_size_x = 64) in; layout(std430, binding = 0) buffer X { float x[]; }; layout(std430, binding = "
          "1) buffer Y { " +
              type + " y[]; }; void main() { uint i = gl_GlobalInvocationID.x; float a = x[i];\n" + body + "\n}\n");
    return "[buffer.x]\nrange = { start = 1, step = 0.015625, count = 64 }\n[buffer.y]\ncount = "
           "64\n[[dispatch]]\nkernel = 'k.comp'\ngroups = 1\n";
  }

  static std::string check(const std::string& keys) { return "[[check]]\nbuffer = 'y'\n" + keys + "\n"; }

  static std::string equals(const std::function<double(double)>& function) {
    std::vector<std::string> values;
    values.reserve(count);
    for (int i = 0; i < count; ++i) values.push_back(fmt::format("{:.12e}", function(input_at(i))));
    return fmt::format("equals = [{}]\n", fmt::join(values, ", "));
  }

  /// Of the last result; empty if it has none of that kind.
  [[nodiscard]] Finding finding(FindingKind kind) const {
    const auto found = std::ranges::find(outcome.result.findings, kind, &Finding::kind);
    return found == outcome.result.findings.end() ? Finding{} : *found;
  }

  shader::Language language;
  Outcome outcome;
};

/// A resonator, whose ranges grow without bound.
constexpr auto ringing =
    "float p = a, q = 0.0; for (int k = 0; k < 300; ++k) { float n = 1.9 * p - 0.99 * q + 0.01; q = p; p = n; }\n";

double rung(double a, int turns = 300) {
  double q = 0;
  for (int k = 0; k < turns; ++k) q = std::exchange(a, (1.9 * a) - (0.99 * q) + 0.01);
  return a;
}

TEST_F(SimulatedVerdicts, AWideRangeIsJudgedByTheSpreadWhichNeverBlamesADriver) {
  const std::string deep = kernel(std::string(ringing) + "y[i] = p;");
  EXPECT_EQ(verdict(deep), "pass");
  EXPECT_EQ(outcome.result.sampled, count);
  EXPECT_EQ(outcome.result.judged, count);
  EXPECT_THAT(outcome.result.findings, testing::IsEmpty());

  EXPECT_EQ(verdict(deep, [](auto y) { y[5] = std::nextafter(y[5], 9.0F); }), "pass");
  for (const float wrong : {1.01F, -1.0F, 0.0F, NAN, INFINITY}) {
    EXPECT_EQ(verdict(deep, [=](auto y) { y[5] *= wrong; }), "unknown") << wrong;
    EXPECT_EQ(outcome.result.mismatches.at(0).path, "y[5]");
    EXPECT_THAT(outcome.result.mismatches.at(0).spread, testing::StartsWith("["));
  }
  EXPECT_EQ(verdict(deep + check("abs = 1e-4"), [](auto y) { y[5] += 0.1F; }), "unknown");
}

TEST_F(SimulatedVerdicts, IntegersAreSampledToo) {
  const std::string deep = kernel(std::string(ringing) + "y[i] = int(p * 200.0);", "int");
  EXPECT_EQ(verdict(deep), "pass");
  EXPECT_EQ(outcome.result.sampled, count);
  EXPECT_EQ(verdict(deep, [](auto y) { y[9] = std::bit_cast<float>(std::bit_cast<int>(y[9]) + 7); }), "unknown");
}

TEST_F(SimulatedVerdicts, AValueThatItsRangeJudgesIsNotSampled) {
  // Nearly the whole bound of `sin`, and further than any simulated driver goes in every value.
  EXPECT_EQ(verdict(kernel("y[i] = sin(a) * 0.5;"),
                    [](auto y) { std::ranges::for_each(y, [](float& v) { v -= 0x1.fp-13F; }); }),
            "pass");
  EXPECT_EQ(outcome.result.sampled, 0);
  EXPECT_EQ(outcome.analysis->simulation()->run_count(), 0);
  EXPECT_EQ(verdict(kernel("y[i] = a * 3.0;") + check(equals([](double a) { return 3 * a; }) + "ideal = true")),
            "pass");
  EXPECT_EQ(outcome.analysis->simulation()->run_count(), 0);
}

TEST_F(SimulatedVerdicts, WhatGlslLeavesOpenIsNotSampled) {
  for (const char* body : {"y[i] = max(a * uintBitsToFloat(0x7fc00000u), 1.0);", "y[i] = tanh(a * 100.0);",
                           "y[i] = min(a / (a * 1e38), 1.0);"}) {
    EXPECT_EQ(verdict(kernel(body)), "inconclusive") << body;
  }
  EXPECT_EQ(verdict("allow = 'domain'\n" + kernel("y[i] = pow(-a, 2.0);")), "inconclusive");
}

TEST_F(SimulatedVerdicts, AReferenceIsHeldToTheSpreadWhereTheRangeIsWide) {
  const std::string deep = kernel(std::string(ringing) + "y[i] = p;");
  EXPECT_EQ(verdict(deep + check(equals([](double a) { return rung(a); }))), "pass");
  EXPECT_THAT(outcome.result.findings, testing::IsEmpty());
  EXPECT_EQ(verdict(deep + check(equals([](double a) { return rung(a); }) + "ideal = true")), "pass");
  EXPECT_EQ(verdict(deep + check(equals([](double a) { return rung(a, 299); }))), "reference");
  EXPECT_THAT(outcome.result.advice, Not(testing::Contains(HasSubstr("abs ="))));
  EXPECT_EQ(verdict(deep + check(equals([](double a) { return rung(a) + (a == input_at(40) ? 0.01 : 0); }))),
            "reference");
}

TEST_F(SimulatedVerdicts, AnIdealReferenceDoesNotInheritTheFreedomOfADriver) {
  const std::string truth = equals([](double a) { return std::sin(std::numbers::pi * a / 8); });
  EXPECT_EQ(verdict(kernel("y[i] = sin(3.14159265 * a / 8.0);") + check(truth + "ideal = true")), "pass");
  const std::string rough = kernel("y[i] = sin(3.141 * a / 8.0);");
  EXPECT_EQ(verdict(rough + check(truth + "ideal = true")), "reference");
  EXPECT_EQ(verdict(rough + check(truth + "abs = 1e-5")), "reference");
  EXPECT_EQ(verdict(rough + check(truth)), "pass");
  EXPECT_THAT(finding(FindingKind::suspect_reference).message, HasSubstr("64 of 64 values"));
  EXPECT_EQ(verdict("deny = 'suspect-reference'\n" + rough + check(truth)), "reference");

  const auto function = [](const std::string& call, const std::string& against, const std::string& input) {
    return fmt::format("[function]\ncall = '{}'\nagainst = '{}'\ninputs.x = {{ {} }}\ncount = 4096\n", call, against,
                       input);
  };
  EXPECT_EQ(verdict(function("sin(3.141 * x)", "sin(3.14159265 * x)", "min = 0.05, max = 0.25")), "reference");
  // What `cpu` loses here is all rounding.
  for (const auto& [call, against] : {std::pair{"(x + 1.0) - 1.0", "x"},
                                      {"ceil(1.0 + x)", "ceil(1.0 + x)"},
                                      {"1.0 - cos(x)", "1.0 - cos(x)"},
                                      {"floor(x * 3.0)", "floor(x * 3.0)"},
                                      {"length(vec2(x))", "x * sqrt(2.0)"},
                                      {"x * 0.1", "x / 10.0"},
                                      {"(1.0 + x) - (1.0 + x * 0.7)", "x * 0.3"},
                                      {"log(1.0 + x) * 1e6", "log(1.0 + x) * 1e6"}}) {
    EXPECT_THAT(verdict(function(call, against, "min = 0, max = 4")), testing::AnyOf("pass", "inconclusive"))
        << call << "\n"
        << outcome.result.message;
  }
  language = {true, 320};
  EXPECT_EQ(verdict(function("x * 3.141", "x * 3.14159265", "type = 'mediump float', min = 1, max = 2")), "pass");
}

TEST_F(SimulatedVerdicts, AHostAlgorithmIsIdeal) {
  const auto sum = [&](int terms) {
    write("sum.comp",
          fmt::format("layout(local_size_x = 1) in; layout(std430, binding = 0) buffer X {{ float x[]; }}; "
                      "layout(std430, binding = 1) buffer Y "
                      "{{ float y; }}; void main() {{ float s = 0.0; for (int k = 0; k < {}; ++k) s += x[k]; y = s; }}",
                      terms));
    return verdict(
        "[buffer.x]\nrandom = { count = 8000, min = 1, max = 2, seed = 3 }\n[buffer.y]\n[[dispatch]]\nkernel = "
        "'sum.comp'\ngroups = 1\n" +
        check("equals = { reference = 'sum', of = ['x'] }"));
  };
  EXPECT_EQ(sum(8000), "pass");
  EXPECT_EQ(sum(7999), "reference");
}

TEST_F(SimulatedVerdicts, IdealNeedsKnownValues) {
  EXPECT_THAT(error(kernel("y[i] = a;") + check("ideal = true")), HasSubstr("there is no `equals`"));
  EXPECT_THAT(error(kernel("y[i] = a;") + check("equals = { buffer = 'x' }\nideal = true\nunordered = true")),
              HasSubstr("keep one"));
  EXPECT_THAT(error(kernel("y[i] = a;") + check("equals = { reference = 'sort', of = ['x'] }\nideal = false")),
              HasSubstr("always ideal"));
}

TEST_F(SimulatedVerdicts, WhatNoSpreadJudgesNamesTheLineThatAmplifies) {
  EXPECT_EQ(verdict(kernel(
                "float u = a * 0.4;\nfor (int k = 0; k < 200; ++k) {\nu = 3.9 * u * (1.0 - u);\n}\ny[i] = u + 0.1;")),
            "inconclusive");
  EXPECT_EQ(finding(FindingKind::unstable).line, 4);
  EXPECT_THAT(outcome.result.advice, Not(testing::Contains(HasSubstr("abs ="))));
}

TEST_F(SimulatedVerdicts, AFragileCheckNamesFreedomLineAndACureThatWorks) {
  const auto crossed = [&](const std::string& qualifier) {
    return kernel("float big = a * 1000.1, same = x[min(i, 99u)] * 1000.1;\n" + qualifier +
                  "float d = big * 0.3 - 0.3 * same;\ny[i] = d + a;") +
           check("equals = { buffer = 'x' }\nulp = 8");
  };
  EXPECT_EQ(verdict(crossed("")), "pass");
  EXPECT_EQ(finding(FindingKind::fragile).line, 3);
  EXPECT_THAT(finding(FindingKind::fragile).message,
              testing::EndsWith("fails if a * b + c at line 3 is fused; make it `precise`"));
  EXPECT_EQ(verdict("deny = 'fragile'\n" + crossed("")), "tolerance");
  EXPECT_EQ(verdict("deny = 'fragile'\n" + crossed("precise ")), "pass");

  // The backend is a desktop one, which ignores mediump.
  const auto scaled = [&](const std::string& precision) {
    return kernel(precision + " float m = a;\ny[i] = m * 1.1;") + check("abs = 1e-5");
  };
  EXPECT_EQ(verdict(scaled("mediump")), "pass");
  EXPECT_THAT(finding(FindingKind::fragile).message, HasSubstr("has 16 bits, as on most phones; make it highp"));
  EXPECT_EQ(verdict("deny = 'fragile'\n" + scaled("highp")), "pass");
}

TEST_F(SimulatedVerdicts, ASuggestedToleranceWorksAndHidesNoFault) {
  const auto suggested = [](const std::string& text) {
    std::smatch match;
    EXPECT_TRUE(std::regex_search(text, match, std::regex("every simulated driver meets.*(abs = [-0-9.e]+)"))) << text;
    return match.str(1);
  };
  const std::string sine = kernel("y[i] = sin(a);");
  EXPECT_EQ(verdict(sine + check("abs = 1e-6")), "pass");
  EXPECT_EQ(verdict("deny = 'fragile'\n" + sine + check(suggested(finding(FindingKind::fragile).message))), "pass");

  const std::string deep = kernel(std::string(ringing) + "y[i] = p;");
  EXPECT_EQ(verdict(deep + check(equals([](double a) { return rung(a); }) + "abs = 1e-9")), "tolerance");
  const std::string tolerance = suggested(outcome.result.advice.at(0));
  EXPECT_EQ(verdict("deny = 'fragile'\n" + deep + check(equals([](double a) { return rung(a); }) + tolerance)), "pass");
  EXPECT_EQ(verdict(deep + check(equals([](double a) { return rung(a) * 1.01; }) + tolerance)), "reference");
}

}  // namespace
}  // namespace glparity::run
