#include "harness/read/piglit/piglit.hpp"

#include <gmock/gmock.h>

#include <random>

#include "harness/base/errors.hpp"
#include "harness/data/types.hpp"
#include "harness/plan/planner.hpp"

namespace glparity::piglit {

using model::Case;
using model::Plan;
using runtime::Launch;

namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

const std::string start = R"(A test.
[require]
GLSL >= 4.30
[compute shader]
layout(local_size_x = 1) in;
layout(std430, binding = 1) buffer B { int v[]; };
uniform mat2x3 m; uniform bvec2 flags; layout(location = 4) uniform uint u[2];
void main() { v[0] = int(m[1].x) + int(flags.x) + int(u[1]); }
[test]
)";

Case piglit_case(const std::string& text) { return read_piglit(text, "t.shader_test"); }

std::vector<double> doubles(const std::vector<numeric::Number>& numbers) {
  std::vector<double> values(numbers.size());
  std::ranges::transform(numbers, values.begin(), &numeric::Number::to_double);
  return values;
}

std::vector<double> contents(const Plan& plan, const model::View& view) {
  return doubles(data::read_scalars(view, plan.job.memories[view.memory]->read()));
}

std::vector<double> expected(const Plan& plan, std::size_t check) {
  std::vector<double> values;
  for (const model::KnownValue& value : std::get<model::Reference>(plan.checks.at(check).expected).values(plan.job)) {
    values.push_back(value.number.to_double());
  }
  return values;
}

TEST(Piglit, KeepsUniformsAndBuffersFromDispatchToDispatch) {
  const Plan plan = plan::make_plan(piglit_case(start + R"(
    ssbo 1 12 # three words
    ssbo 1 subdata int 4 -0x10
    ssbo 1 subdata int 8 010
    uniform mat2x3 m 1 2 3 +4.5 0x40a00000 inf
    uniform ivec2 flags 0 7
    compute 2 3 4
    probe ssbo uint 1 0 == 010
    uniform uint 5 4294967297
    ssbo 1 subdata int 0 1
    compute 1 1 1)"),
                                    {});
  EXPECT_THAT(contents(plan, plan.buffers.at(0)), ElementsAre(0, -16, 8));
  ASSERT_EQ(plan.job.steps.size(), 4);
  EXPECT_THAT(std::get<Launch>(plan.job.steps[0]).groups, ElementsAre(2, 3, 4));
  const auto& last = std::get<Launch>(plan.job.steps[3]);
  EXPECT_THAT(contents(plan, {"", *last.bindings[1].memory, 0, last.module->resources[1].type}),
              ElementsAre(1, 2, 3, 4.5, 5, INFINITY, 0, 1, 0, 1));
  EXPECT_THAT(expected(plan, 0), ElementsAre(10));
}

TEST(Piglit, ExpectsTheObservedValueOnlyIfItsRelationHolds) {
  const Plan plan = plan::make_plan(piglit_case(start + R"(
    ssbo 1 4
    ssbo 1 subdata int 0 -3
    probe ssbo int 1 0 < 0
    probe ssbo int 1 0 >= 5
    probe ssbo int 1 0 != -3
    probe ssbo uint 1 0 > 0)"),
                                    {});
  EXPECT_THAT(expected(plan, 0), ElementsAre(-3));
  EXPECT_THAT(expected(plan, 1), ElementsAre(5));
  EXPECT_THAT(expected(plan, 2), ElementsAre(-2));
  EXPECT_THAT(expected(plan, 3), ElementsAre(4294967293));
}

TEST(Piglit, MakesTexturesAndProbesTheirColours) {
  const Plan plan = plan::make_plan(piglit_case(start + R"(
    clear color 0 0 1 0
    clear
    probe rgb 249 0 0 0 1
    texture rgbw 0 (2,2)
    texture integer 1 ( 2 , 1 ) (10, 20) GL_RG32I
    fb tex 2d 0
    probe rgb 1 0 0.5 1 0 0
    probe all rgba 0.5 0 0 1
    tolerance 0 0 0 0.2
    probe rgba 0 1 0 0 1 1)"),
                                    {});
  EXPECT_THAT(contents(plan, plan.checks.at(0).view), ElementsAre(0, 0, 255));
  EXPECT_THAT(contents(plan, plan.buffers.at(2)), ElementsAre(10, 20, 11, 20));
  EXPECT_THAT(contents(plan, plan.checks.at(1).view), ElementsAre(0, 255, 0));
  EXPECT_THAT(expected(plan, 1), ElementsAre(127.5, 255, 0));
  EXPECT_DOUBLE_EQ(plan.checks[1].tolerance.abs.value(), 2.55);
  EXPECT_EQ(expected(plan, 2).size(), 16);
  EXPECT_EQ(expected(plan, 2)[12], 127);
  EXPECT_EQ(plan.checks[2].tolerance.abs, 3);
  EXPECT_THAT(contents(plan, plan.checks.at(3).view), ElementsAre(0, 0, 255));
  EXPECT_NEAR(plan.checks.at(4).tolerance.abs.value(), 51, 1e-5);
}

TEST(Piglit, LinksWithoutRunning) {
  const Case test = piglit_case(start + "link success");
  EXPECT_EQ(std::get<model::PiglitTest>(test.body).expect, model::Expect::compiles);
  EXPECT_EQ(std::get<Launch>(plan::make_plan(test, {}).job.steps.at(0)).groups[0], 0);
  EXPECT_EQ(std::get<model::PiglitTest>(piglit_case(start + "link error").body).expect, model::Expect::link_error);
}

TEST(Piglit, SkipsWithTheNameOfWhatIsMissing) {
  const shader::Target gl43{{false, 430}, {{"GL_A"}}, {.shared_bytes = 100}};
  const auto skips = [&](const std::string& text, const char* reason) {
    EXPECT_THAT([&] { plan::make_plan(piglit_case(text), gl43); }, ThrowsMessage<Unsupported>(HasSubstr(reason)));
  };
  skips("[require]\nGL >= 4.5\n" + start, "GLSL 450");
  skips("[require]\nGL_A\nGL_B\n" + start, "needs GL_B");
  skips("[require]\n!GL_A\n" + start, "without GL_A");
  skips("[require]\nINT GL_MAX_COMPUTE_SHARED_MEMORY_SIZE > 100\n" + start, "SHARED_MEMORY_SIZE > 100");
  skips("[require]\nSPIRV ONLY\n" + start, "SPIR-V");
  skips("[geometry shader]\n" + start, "general rasteriser");
  skips("[fragment shader]\n" + start, "another stage");
  skips(start + "uniform handle h 0", "bindless");
  skips(start + "draw rect -1 -1 2 2", "fixed functions");
  skips(start + "draw arrays GL_POINTS 0 1", "general rasteriser");
}

TEST(Piglit, NamesTheLineOfAMistake) {
  const auto refuses = [](const std::string& text, const char* message) {
    EXPECT_THAT([&] { plan::make_plan(piglit_case(text), {}); }, ThrowsMessage<InputError>(HasSubstr(message)));
  };
  refuses(start + "\ncompue 1 1 1", "t.shader_test:11: `compue`");
  refuses(start + "compute 1 1 # 1", ":10: the line ends too early");
  refuses(start + "ssbo 1 4\nprobe ssbo int 1 4 == 0", ":11: the int at byte 4 lies outside");
  refuses(start + "ssbo 1 4\nuniform int nothing 1\ncompute 1 1 1", ":11: the kernel has no uniform `nothing`");
  refuses(start + "ssbo 1 2000000000", ":10: the test takes more than the limit");
  refuses("[tset]\n" + start, ":1: `[tset]`");
  EXPECT_THAT(
      [] {
        plan::make_plan(piglit_case("\xEF\xBB\xBF[require]\r\nGLSL >= 4.30\r\n[compute shader]\r\n\r\n?\r\n"), {});
      },
      ThrowsMessage<shader::CompileError>(HasSubstr("t.shader_test:5:")));
}

TEST(Piglit, AnswersDamagedFilesWithAnErrorOrAPlan) {
  const std::string whole = "[require]\nGL >= 3.3\nSIZE 4 4\nGL_A\n" + start + R"(
    ssbo 1 16
    ssbo 1 subdata double 8 1.5
    atomic counter buffer 2 2
    atomic counter 2 1 9
    texture miptree 1
    texture rgbw 0 (3, 2) GL_RGBA32F
    texparameter 2D wrap_s repeat
    image texture 0 GL_RGBA32F
    clear color 0 1 0 1
    fb tex 2d 0
    uniform uint u[1] 3
    compute 1 1 1
    clear
    probe all rgba 0 1 0 1
    probe rgb 2 1 0 1 0
    probe atomic counter buffer 2 4 <= 9)";
  constexpr std::string_view alphabet = "0123456789 \n\n-.x[](#\xff";
  std::mt19937 random(2024);  // NOLINT(bugprone-random-generator-seed): the test must repeat
  int planned = 0;
  int refused = 0;
  for (int round = 0; round < 1500; ++round) {
    std::string text = whole;
    if (round % 4 == 0) text.resize(1 + (random() % text.size()));
    // Mostly the commands: a damaged kernel is the compiler's business, and slow.
    const std::size_t from = round % 50 == 0 || round % 4 == 0 ? 0 : whole.find("[test]");
    for (int edit = round % 3; edit > 0 && text.size() > from; --edit) {
      const std::size_t at = from + (random() % (text.size() - from));
      text.replace(at, random() % 3, random() % 2, alphabet[random() % alphabet.size()]);
    }
    try {
      const Plan plan = plan::make_plan(piglit_case(text), {});
      for (std::size_t i = 0; i < plan.checks.size(); ++i) {
        ASSERT_EQ(expected(plan, i).size(), contents(plan, plan.checks[i].view).size()) << text;
      }
      ++planned;
    } catch (const InputError& error) {
      ASSERT_THAT(error.what(), testing::StartsWith("t.shader_test")) << text;
      ++refused;
    } catch (const Unsupported&) {
      ++refused;
    } catch (const shader::CompileError&) {
      ++refused;
    }
  }
  EXPECT_GT(planned, 300);
  EXPECT_GT(refused, 300);
}

}  // namespace
}  // namespace glparity::piglit
