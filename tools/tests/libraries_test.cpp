// Function cases, `eval` and sweeps on a library with uniforms, buffers, samplers and structures.
#include "tools/tests/program.hpp"

namespace glparity::cli {
namespace {

using testing::AllOf;
using testing::Each;
using testing::HasSubstr;
using testing::SizeIs;

class Libraries : public ProgramTest {
 protected:
  Libraries() {
    folder.write("lib.glsl", R"(
      uniform float gain;
      layout(std140) uniform Scene { vec2 shift; };
      layout(std430, binding = 0) readonly buffer Table { float table[]; };
      struct Light { vec3 to; float power; };
      struct Hit { float amount; bool lit; int side; };
      float scaled(float x) { return x * gain; }
      float shifted(float x) { return x + shift.y; }
      float looked_up(uint n) { return table[n & 3u]; }
      float red(highp sampler2D s, float x) { return textureLod(s, vec2(x, 0.5), 0.0).r; }
      Hit shade(Light l) { return Hit(l.power * l.to.z, l.to.z > 0.0, l.to.x < 0.0 ? -1 : 1); })");
  }

  [[nodiscard]] std::string on_three() const { return " --on cpu," + es_or_desktop() + ",gl4.5"; }

  [[nodiscard]] Run function(const std::string& keys, const std::string& options = "") const {
    folder.write("f.toml", "[function]\ninclude = 'lib.glsl'\ncount = 512\n" + keys);
    return judged("run f.toml " + options + on_three());
  }

  static void expect_all(const Run& run, const std::string& verdict) {
    EXPECT_THAT(run.verdicts(), AllOf(SizeIs(3), Each(verdict))) << run.out;
  }

  void expect_value(const std::string& arguments, double value) const {
    const Run run = judged("eval --include lib.glsl " + arguments + on_three());
    expect_all(run, "pass");
    for (const model::Result& result : run.report.results) EXPECT_EQ(result.components.at(0).value.to_double(), value);
  }

  [[nodiscard]] Run sweep(const std::string& arguments) const {
    return judged("sweep --include lib.glsl --stride 1048573 " + arguments + on_three());
  }
};

TEST_F(Libraries, UniformsReachTheCallAndItsReference) {
  const std::string start =
      "call = 'shifted(scaled(x))'\ninputs.x = { min = 1, max = 2 }\nset = { gain = '1.0 / 4', shift = [0, 3] }\n";
  expect_all(function(start + "against = 'x / 4.0 + 3.0'"), "pass");
  expect_all(function(start + "against = 'x * gain + shift.y'", "--set gain=7"), "pass");
  expect_all(function(start + "against = 'x / 4.0 + 3.0'", "--set gain=0.26"), "reference");
}

TEST_F(Libraries, ABlockNeverTakesTheBufferOfAnInput) {
  const std::string start = "call = 'looked_up(n)'\ninputs.n.type = 'uint'\nagainst = 'float(n & 3u)'\n";
  expect_all(function(start + "[buffer.table]\nvalues = [0, 1, 2, 3]"), "pass");
  expect_all(function(start + "[buffer.table]\nvalues = [0, 1, 2, 4]"), "reference");
  expect_all(function(start + "[buffer.table]\nvalues = [0, 1, 2]"), "kernel");
  const Run unbound = shell("glparity eval 'looked_up(n)' n=0u --include lib.glsl --on cpu");
  EXPECT_EQ(unbound.exit_code, 2);
  EXPECT_THAT(unbound.out + unbound.errors, HasSubstr("--set buffer.table.values="));
}

TEST_F(Libraries, AnImageThatTheLibraryLacksIsASampler) {
  const std::string start =
      "call = 'red(ramp, x)'\ninputs.x = { min = 0.25, max = 0.75 }\nagainst = '2.0 * x - 0.5'\nabs = 0.01\n"
      "[image.ramp]\nsize = [2, 1]\nformat = 'r8'\nvalues = [0, 255]\n";
  expect_all(function(start + "filter = 'linear'"), "pass");
  expect_all(function(start + "filter = 'nearest'"), "reference");
}

TEST_F(Libraries, StructuresGoInAndComeOut) {
  const std::string start =
      "call = 'shade(l)'\ninputs.l = { type = 'Light', min = 1, max = 9, members.to.unit = true }\n";
  expect_all(function(start + "against = 'Hit(l.to.z * l.power, l.to.z > 0.0, l.to.x >= 0.0 ? 1 : -1)'"), "pass");
  const Run wrong = function(start + "against = 'Hit(l.to.z * l.power, l.to.z >= 0.0, l.to.x >= 0.0 ? 1 : -1)'");
  expect_all(wrong, "reference");
  EXPECT_THAT(wrong.out, AllOf(HasSubstr("].lit: false"), HasSubstr("l = {to = (1, 0, 0), power = ")));
}

TEST_F(Libraries, Eval) {
  expect_value("'scaled(x)' x=3 --set gain=1.0/4", 0.75);
  expect_value("'looked_up(n)' n=5u --set 'buffer.table.values=[5, 6, 7, 8]'", 6);
  expect_value("'red(t, x)' x=0.9 --set 'image.t={size=[2, 1], format=\"r32f\", values=[2, 3]}'", 3);
  expect_value("'shade(l)' 'l=Light(vec3(0.5), 8)'", 4);
}

TEST_F(Libraries, Sweeps) {
  const std::string uniform = "'scaled(x)' --range 1:64 --against 'x * 3.0' --set gain=";
  expect_all(sweep(uniform + "3"), "pass");
  expect_all(sweep(uniform + "3.001"), "reference");
  const std::string block = "'shifted(x)' --range 1:64 --against 'x + 2.0' --set shift=";
  expect_all(sweep(block + "[1,2]"), "pass");
  expect_all(sweep(block + "[2,1]"), "reference");
  const std::string buffer = "'looked_up(n)' --against 'float(n & 3u)' --set buffer.table.values=";
  expect_all(sweep(buffer + "[0,1,2,3]"), "pass");
  expect_all(sweep(buffer + "[0,1,2,2]"), "reference");
  const std::string image =
      "'red(t, x)' --range 0.25:0.75 --against '2.0 * x - 0.5' --abs 0.01 "
      "--set 'image.t={size=[2, 1], format=\"r8\", values=[0, 255]}' --set image.t.filter=";
  expect_all(sweep(image + "linear"), "pass");
  expect_all(sweep(image + "nearest"), "reference");
  EXPECT_THAT(shell("glparity sweep 'scaled(x)' --include lib.glsl --on cpu 2>&1").out, HasSubstr("--set gain="));
}

}  // namespace
}  // namespace glparity::cli
