#include <fmt/format.h>

#include <array>
#include <cmath>
#include <map>
#include <random>

#include "tools/tests/program.hpp"

// One question, asked as a kernel, as a function case and as a sweep, gets one answer.

namespace glparity::cli {

namespace {

struct Formula {
  const char* call;
  const char* against;
  double (*real)(double);
};

constexpr auto formulas = std::to_array<Formula>({
    {"x * x + x", "x * (x + 1.0)", [](double x) { return x * (x + 1); }},
    {"1.0 / sqrt(x)", "inversesqrt(x)", [](double x) { return 1 / std::sqrt(x); }},
    {"exp(x)", "exp(x)", [](double x) { return std::exp(x); }},
    {"x + 100.0", "exp(x)", [](double x) { return std::exp(x); }},
    {"x * 1.0009765625", "x", [](double x) { return x; }},
    {"1.0 + x + 0.5 * x * x", "exp(x)", [](double x) { return std::exp(x); }},
    {"sin(x)", "sin(x)", [](double x) { return std::sin(x); }},
    {"pow(x - 4.0, 2.0)", "(x - 4.0) * (x - 4.0)", [](double x) { return (x - 4) * (x - 4); }},
    {"exp(x * 512.0) / exp(x * 512.0)", "1.0", [](double) { return 1.0; }},
    {"unset(x)", "x", [](double x) { return x; }},
    {"count_up(x)", "x + 70000.0", [](double x) { return x + 70000; }},
});

constexpr std::array tolerances{"", "", "abs = 1e-12", "abs = 0.01", "rel = 1e-5"};

constexpr const char* library = R"(
float unset(float x) { float y; if (x < 0.0) y = x; return y; }
float count_up(float x) {
  uint n = 0u;
  for (uint h = floatBitsToUint(x); n < 70000u && h != 1u; ++n) h = (h * 6u) | 2u;
  return float(n) + x;
}
)";

using OneAnswer = ProgramTest;

TEST_F(OneAnswer, EveryFormOfAQuestionGetsTheSameVerdict) {
  folder.write("library.glsl", library);
  std::mt19937 random(15);
  for (std::size_t n = 0; n < 4 * formulas.size(); ++n) {
    const Formula& formula = formulas.at(n % formulas.size());
    const double x = static_cast<double>(16 + (random() % 180)) / 64;
    const char* const tolerance = tolerances.at(random() % tolerances.size());
    const std::string question = fmt::format("call = '{}'\ninclude = 'library.glsl'\nagainst = '{}'\n{}\n",
                                             formula.call, formula.against, tolerance);
    folder.write(fmt::format("q{}-function.toml", n),
                 fmt::format("[function]\n{}inputs.x.values = [{}]\n", question, x));
    folder.write(fmt::format("q{}-sweep.toml", n), fmt::format("[sweep]\n{}range = '{}:{}'\n", question, x, x));
    folder.write(
        fmt::format("q{}-kernel.toml", n),
        fmt::format(
            "[buffer.a]\nvalues = [{}]\n[buffer.o]\ncount = 1\n[[dispatch]]\ngroups = 1\nsource = \'\'\'\n"
            "layout(local_size_x = 1) in;\nlayout(std430, binding = 0) buffer A {{ float a[]; }};\n"
            "layout(std430, binding = 1) buffer O {{ float o[]; }};\n{}"
            "void main() {{ float x = a[0]; o[0] = {}; }}\'\'\'\n[[check]]\nbuffer = 'o'\nequals = [{:.17e}]\n{}\n",
            x, library, formula.call, formula.real(x), tolerance));
  }

  const Run run = judged("run . --on cpu,gl4.5");
  const std::vector<std::string> verdicts = run.verdicts();
  std::map<std::string, std::map<std::string, std::string>> answers;
  for (std::size_t i = 0; const model::Result& result : run.report.results) {
    const std::size_t dash = result.case_name.find('-');
    answers[result.case_name.substr(0, dash) + "@" + result.backend][result.case_name.substr(dash + 1)] = verdicts[i++];
  }
  for (const auto& [question, forms] : answers) {
    EXPECT_EQ(forms.at("sweep"), forms.at("function")) << question;
    // A kernel's `equals` is rounded to a float before a tolerance applies, and `against` is not.
    const bool rounds_it_right = forms.at("kernel") == "pass" && forms.at("function") == "tolerance";
    // An undefined operation is a fault in a kernel, and in the other two an input that says nothing.
    const bool is_undefined = forms.at("kernel") == "kernel" && forms.at("function") == "inconclusive";
    EXPECT_TRUE(rounds_it_right || is_undefined || forms.at("kernel") == forms.at("function"))
        << question << " " << forms.at("kernel");
  }
  EXPECT_THAT(verdicts, testing::IsSupersetOf({"pass", "kernel", "reference", "tolerance", "limit"}));
}

}  // namespace

}  // namespace glparity::cli
