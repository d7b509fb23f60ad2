// What `holds` may say, and whose fault it is when it is false.
#include <gmock/gmock.h>

#include "harness/backends/cpu/cpu_backend.hpp"
#include "harness/base/test_support.hpp"
#include "harness/plan/planner.hpp"
#include "harness/read/load.hpp"
#include "harness/run/trial.hpp"

namespace glparity::run {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

/// `cpu`, which then adds to the bits of the first word of the first buffer.
class NudgingDriver final : public runtime::Executor {
 public:
  [[nodiscard]] const runtime::BackendInfo& info() const override { return about; }
  std::optional<std::string> compile_log(const shader::PreparedSource& /*source*/) override { return ""; }
  void run(const runtime::Job& job) override {
    cpu::make_cpu_backend()->run(job);
    if (nudge == 0) return;
    std::byte* const word = job.memories[0]->write().data();
    numeric::Number::of(numeric::Number::load(numeric::Scalar::u32, word).as<std::uint32_t>() + nudge).store(word);
  }

  runtime::BackendInfo about{.name = "gl4.6", .device = "another GPU"};
  std::uint32_t nudge = 0;
};

class Holds : public testing::Test {
 protected:
  /// "pass", "inconclusive" or the cause, for a group of 4 that runs `body`, and the check `holds`.
  std::string verdict(const std::string& body, const std::string& holds, const std::string& more = "") {
    const std::filesystem::path file =
        folder.write("case" + std::to_string(++cases) + ".toml",
                     buffers + "\n[[dispatch]]\ngroups = 1\nsource = '''#version 450\nlayout(local_size_x = 4) in;\n" +
                         blocks + "\nvoid main() { uint i = gl_GlobalInvocationID.x; " + body +
                         "}'''\n[[check]]\nholds = '" + holds + "'\n" + more);
    const model::Case test = read::load_case(read::find_cases(std::vector{file}).front());
    result = Trial([&test](const shader::Target& target) { return plan::make_plan(test, target); }, trial_options(test))
                 .run(driver)
                 .result;
    return std::string(result.cause ? name_of(*result.cause) : name_of(result.status));
  }

  std::string error(const std::string& holds, const std::string& more = "") {
    return base::input_error_of([&] { verdict("y[i] = x[i];", holds, more); });
  }

  [[nodiscard]] bool is_weak() const {
    return std::ranges::count(result.findings, analysis::FindingKind::weak_check, &analysis::Finding::kind) > 0;
  }

  std::string buffers = "params = { length = 4, limit = 2.5 }\nbuffer.y.count = 4\nbuffer.x.values = [1, 3, 2, 4]";
  std::string blocks = "layout(std430) buffer Y { float y[]; }; layout(std430) buffer X { float x[]; };";
  base::ScratchFolder folder;
  int cases = 0;
  NudgingDriver driver;
  model::Result result;
};

TEST_F(Holds, AFailureNamesTheIndexAndTheValues) {
  EXPECT_EQ(verdict("y[i] = float(i);", "y[i] <= y[i + 1u]", "over = 'length - 1'"), "pass");
  EXPECT_THAT(result.findings, IsEmpty());
  EXPECT_EQ(verdict("y[i] = x[i];", "y[i] <= y[i + 1u]", "over = 'length - 1'"), "kernel");
  EXPECT_EQ(result.message,
            "`y[i] <= y[i + 1u]` is false for 1 of 3 values of i\n  at i = 1: `y[i]` is 3, `y[i + 1u]` is 2");
  EXPECT_EQ(verdict("y[i] = x[i];", "y[i] < limit || (i + 1u < length && y[i + 1u] < limit)"), "kernel");
  EXPECT_THAT(result.message, testing::EndsWith("at i = 3: `y[i]` is 4"));
}

TEST_F(Holds, FiniteAndConserved) {
  EXPECT_EQ(verdict("y[i] = exp(x[i]);", "finite(y[i])"), "pass");
  EXPECT_EQ(verdict("y[i] = exp(x[i] * 25.0);", "finite(y[i])"), "kernel");
  EXPECT_THAT(result.message, HasSubstr("at i = 3: `y[i]` is inf"));
  EXPECT_EQ(verdict("x[i] = 5.0 - x[i]; y[i] = 0.0;", "sum(x) == sum(initial_x)"), "pass");
  EXPECT_EQ(verdict("x[i] = 6.0 - x[i]; y[i] = 0.0;", "sum(x) == sum(initial_x)"), "kernel");
  EXPECT_THAT(result.message, HasSubstr("`sum(x)` is 14, `sum(initial_x)` is 10"));
  EXPECT_EQ(verdict("y[i] = x[3u - i];", "sum(j, length, y[j] == x[i]) == 1u"), "pass");
  EXPECT_EQ(verdict("y[i] = x[i / 2u];", "sum(j, length, y[j] == x[i]) == 1u"), "kernel");
  EXPECT_EQ(verdict("y[i] = float(i);", "sum(j, i - 1u, y[j]) <= 1.0", "over = 4"), "pass")
      << "a negative count gives no term";
  EXPECT_EQ(verdict("y[i] = x[i];", "sum(i, length, sum(k, i + 1u, y[k])) == 21.0"), "pass");
}

TEST_F(Holds, SeesEveryLayoutAndNameAsTheKernelDoes) {
  buffers =
      "[buffer.output]\nturn.values = [[1, 2], [3, 4]]\nn.fill = 0\nitems.values = [[7, [1, 2, 3]], [8, [4, 5, 6]]]\n"
      "[image.result]\nsize = [4, 1]";
  blocks =
      "struct Item { uint key; vec3 at; };\n"
      "layout(std140, row_major) buffer B { mat2 turn; uint n; Item items[]; } b;\n"
      "layout(rgba8) writeonly uniform image2D result;";
  const auto with = [this](const std::string& holds) {
    return verdict("if (i == 0u) b.n = 2u; imageStore(result, ivec2(i, 0), vec4(0, 0, 0, 1));", holds,
                   "[dispatch.bind]\nb = 'output'");
  };
  EXPECT_EQ(with("output.turn[1].x == 3.0 && output.n == 2u && initial_output.n == 0u"), "pass");
  EXPECT_EQ(with("sum(output.items.at) == vec3(5, 7, 9) && output.items[i] == initial_output.items[i]"), "pass");
  EXPECT_EQ(with("result[i] == uvec4(0, 0, 0, 255)"), "pass");
  EXPECT_EQ(with("output.items[i].key == 7u"), "kernel");
  EXPECT_THAT(result.message, HasSubstr("at i = 1: `output.items[i].key` is 8"));
}

TEST_F(Holds, APredicateWithoutAValueNeverPasses) {
  EXPECT_EQ(verdict("y[i] = -x[i];", "y[i] <= y[i + 1u] + 9.0"), "reference");
  EXPECT_THAT(result.message, HasSubstr("i = 3 uses index 4 of `y`"));
  EXPECT_EQ(verdict("if (i != 2u) y[i] = x[i];", "!(y[i] < 0.0)"), "reference");
  EXPECT_THAT(result.message, AllOf(HasSubstr("y[2]"), Not(HasSubstr("glparity"))));
  EXPECT_EQ(verdict("if (i != 2u) y[i] = x[i];", "!(sum(y) < 0.0)"), "reference");
  EXPECT_EQ(verdict("if (i != 2u) y[i] = x[i];", "i == 2u || y[i] > 0.0"), "pass");
  EXPECT_EQ(verdict("y[i] = -x[i];", "!(sqrt(y[i]) > 1.0)"), "reference");
}

TEST_F(Holds, ThatCouldNotFailIsSaid) {
  EXPECT_EQ(verdict("y[i] = x[i];", "y[i] < 0.0", "over = 0"), "inconclusive");
  EXPECT_EQ(verdict("y[i] = x[i];", "y[i] < 0.0", "over = 0\n[[check]]\nholds = 'y[i] > 0.0'"), "pass");
  EXPECT_TRUE(is_weak());
  EXPECT_EQ(verdict("y[i] = x[i];", "x[i] > 0.0"), "pass");
  EXPECT_TRUE(is_weak());
  EXPECT_EQ(verdict("y[i] = x[i];", "y[i] > 0.0", "[[check]]\nbuffer = 'x'\nequals = [1, 3, 2, 4]"), "pass");
  EXPECT_FALSE(is_weak());
  EXPECT_EQ(verdict("if (i > 9u) x[i] = y[i];", "sum(x) == sum(initial_x)"), "inconclusive");
}

TEST_F(Holds, ADriverIsBlamedOnlyForAnIllegalValue) {
  const std::string body = "y[i] = sin(x[i] * 1.5707964);";
  ASSERT_EQ(verdict(body, "y[i] <= 1.0"), "pass");
  driver.nudge = 1;
  EXPECT_EQ(verdict("y[i] = x[i] / x[0];", "y[0] <= 1.0"), "tolerance") << result.message;
  driver.nudge = 1 << 20;
  EXPECT_EQ(verdict(body, "y[i] <= 1.0"), "driver");
  EXPECT_EQ(verdict(body, "y[i] <= 1.0", "[[check]]\nbuffer = 'y'\nabs = 0.5"), "driver");
  EXPECT_EQ(verdict(body, "y[i] <= 0.5"), "kernel");
}

TEST_F(Holds, InEveryOrderOfTheInvocations) {
  buffers = "buffer.n.fill = 0\nbuffer.y.count = 4";
  blocks = "layout(std430) buffer N { uint n; }; layout(std430) buffer Y { uint y[]; };";
  EXPECT_EQ(verdict("y[atomicAdd(n, 1u)] = i;", "sum(y) == 6u && n == 4u"), "pass");
  EXPECT_THAT(result.findings, IsEmpty());
  EXPECT_EQ(verdict("y[atomicAdd(n, 1u)] = i;", "y[i] == i"), "kernel");
  EXPECT_THAT(result.message, HasSubstr("under schedule"));
}

TEST_F(Holds, BadInputIsNamed) {
  EXPECT_THAT(error("z[i] > 0.0"), AllOf(HasSubstr("'z' : undeclared"), HasSubstr("float[4] y")));
  EXPECT_THAT(error("y[i]"), HasSubstr("true or false, but it is a float"));
  EXPECT_THAT(error("y[i] < 0.0, true"), HasSubstr("join conditions with &&"));
  EXPECT_THAT(error("y[i] < 0.0) || (true"), HasSubstr("closes nothing"));
  EXPECT_THAT(error("(y[i] = 1.0) > 0.0"), HasSubstr("does not compile"));
  EXPECT_THAT(error("x == initial_x"), HasSubstr("name a part, as in x[i]"));
  EXPECT_THAT(error("initial_y[i] > 0.0"), HasSubstr("starts empty"));
  EXPECT_THAT(error("y[2u * i] > 0.0"), HasSubstr("add `over`"));
  EXPECT_THAT(error("sum(y[i]) > 0.0"), HasSubstr("write a sum as"));
  EXPECT_THAT(error("y[i] > 0.0", "ulp = 1"), HasSubstr("`ulp` means nothing beside `holds`"));
  EXPECT_THAT(error(" "), HasSubstr("is empty"));
}

}  // namespace
}  // namespace glparity::run
