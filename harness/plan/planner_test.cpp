#include <algorithm>
#include <cstring>

#include "harness/plan/case_fixture.hpp"

namespace glparity::plan {

using model::Plan;
using shader::Resource;

namespace {

using Planner = CaseFixture;
using Groups = std::array<std::uint32_t, 3>;

const std::string two_blocks =
    "layout(std430, binding = 0) buffer In { int data[]; } source;\n"
    "layout(std430, binding = 1) buffer Out { int data[]; } target;\n";
const std::string copy = "target.data[0] = source.data[0];";
const std::string two_buffers = "[buffer.a]\nvalues = [3, -1, 2]\n[buffer.b]\ncount = 3\n";
const std::string bound = "bind = { In = 'a', target = 'b' }\n";

TEST_F(Planner, BindsByBlockInstanceOrMemberName) {
  const Plan made = plan(two_buffers + dispatch(two_blocks, copy) + "bind = { Out = 'a', source = 'b' }");
  EXPECT_EQ(launch(made).bindings.at(0).memory, 1);
  EXPECT_EQ(launch(made).bindings.at(1).memory, 0);
  EXPECT_EQ(launch(plan("[buffer.only]\ncount = 1" + dispatch("buffer B { int only[]; };"))).bindings.at(0).memory, 0);
  const Plan array = plan(two_buffers + dispatch("buffer B { int v[]; } all[2];") + "bind = { all = ['b', 'a'] }");
  EXPECT_EQ(launch(array).bindings.at(0).memory, 1);
  EXPECT_EQ(launch(array).bindings.at(1).memory, 0);
}

TEST_F(Planner, RepeatsASequenceWithItsCounterAndSwaps) {
  static_cast<void>(dispatch(two_blocks, copy));
  const std::string step = "[[dispatch.sequence]]\nkernel = 'kernel.comp'\n" + bound;
  const std::string steps = step + "groups = 'stage + 1'\n" + step + "repeat = 'stage'\ngroups = '10 * stage + pass'\n";
  const std::string start = two_buffers + "[[dispatch]]\nrepeat = 3\n";
  const Plan made = plan(start + "counter = 'stage'\nswap = ['a', 'b']\n" + steps + dispatch(two_blocks, copy) + bound);
  std::string runs;
  for (std::size_t i = 0; i < made.job.steps.size(); ++i) {
    runs += std::to_string(launch(made, i).groups[0]) + (launch(made, i).bindings.at(0).memory == 0 ? "a " : "b ");
  }
  EXPECT_EQ(runs, "1a 2b 10b 3a 20a 21a 1a ");

  EXPECT_MENTIONS(error(start + steps), "`stage` is not a parameter");
  EXPECT_MENTIONS(error(start + "counter = 'pass'\n" + steps), "`pass` cannot count the rounds");
  EXPECT_MENTIONS(error(start + "swap = ['a']\n" + steps), "the names of two buffers");
  EXPECT_MENTIONS(error(start + "swap = [['a', 'c']]\n" + steps), "the case has no buffer `c`");
  EXPECT_MENTIONS(error(start + "swap = ['a', 'a']\n" + steps), "names `a` twice");
  EXPECT_MENTIONS(error(start + "sequence = []"), "this sequence is empty");
  EXPECT_MENTIONS(error(start + step + "sequence = []"), "a sequence cannot hold another");
  EXPECT_MENTIONS(error(two_buffers + "[[dispatch]]\nrepeat = 60000\n" + step + "groups = 1\nrepeat = 2"),
                  "more runs than the limit");
}

TEST_F(Planner, RefusesWrongBindings) {
  const std::string start = two_buffers + dispatch(two_blocks, copy);
  EXPECT_MENTIONS(error(start + "bind = { data = 'a' }"), "case.toml:9: `data` could mean the storage block `In` or");
  EXPECT_MENTIONS(error(start + "bind = { In = 'a' }"),
                  "case.toml:6: the kernel uses the storage block `Out`, but nothing");
  EXPECT_MENTIONS(error(start + "bind = { suorce = 'a' }"), "did you mean `source`?");
  EXPECT_MENTIONS(error(start + "bind = { In = 'input' }"), "the case has no buffer `input`");
  EXPECT_MENTIONS(error(start + "bind = { In = 'a', Out = 'a' }"), "case.toml:3: no dispatch binds the buffer `b`");
  EXPECT_MENTIONS(error("[buffer.B]\ntype = 'int'\ncount = 1" + dispatch("buffer B { ivec2 v; };")), "takes 8 bytes");
}

TEST_F(Planner, SetsLooseUniformsAndBlockMembers) {
  const std::string start = dispatch(
      "uniform vec2 v; uniform float kept = 7.0; uniform float idle;\n"
      "struct S { float f; }; layout(std140) uniform P { S s; float w[2]; } p;",
      "float x = v.x + kept + p.s.f + p.w[1];");
  const Plan made = plan(start + "set = { v = [1, 2], idle = 3, s.f = 4, 'P.w[1]' = 5 }");
  std::vector<Doubles> memories{words(made, 0), words(made, 1)};
  std::ranges::sort(memories);
  EXPECT_EQ(memories[0], (Doubles{1, 2, 7, 3}));
  EXPECT_EQ(memories[1], (Doubles{4, 0, 0, 0, 0, 0, 0, 0, 5, 0, 0, 0}));
  EXPECT_MENTIONS(error(start + "set = { p = { s = { f = 1 }, w = [1, 2] } }"), "uniform `vec2 v`, which nothing sets");
  EXPECT_MENTIONS(error(start + "set = { v = 1 }"), "case.toml:5: `v` needs a vec2");
  EXPECT_MENTIONS(error(start + "set = { kep = 1 }"), "did you mean `kept`?");
  EXPECT_MENTIONS(error(start + "set = { 'w[2]' = 1 }"), "has no element [2]");
}

TEST_F(Planner, ComputesSizesFromParametersAndLimits) {
  target.limits.shared_bytes = 1000;
  const auto groups = [this](const std::string& size) {
    dispatch("");
    return launch(plan("params = { n = 9, twice = '2 * n' }\n[[dispatch]]\nkernel = 'kernel.comp'\n" + size)).groups;
  };
  EXPECT_EQ(groups("invocations = ['n', 'twice', 0]"), (Groups{3, 18, 0}));
  EXPECT_EQ(groups("groups = ['1 + 2 * 3 - (8 >> 1)', 'max_shared_bytes / 7 % 100', 'n > 9 ? 1 / 0 : -(-5)']"),
            (Groups{3, 42, 5}));
  EXPECT_EQ(groups("groups = ['ceil_div(n, 2)', 'ceil_log(n, 2)', 'min(pow(2, n), 0x1000)']"), (Groups{5, 4, 512}));
  overrides.set = {{"n", "3*4"}};
  EXPECT_EQ(groups("groups = 'twice'"), (Groups{24, 1, 1}));
}

TEST_F(Planner, RefusesBadArithmetic) {
  const auto with = [this](const std::string& text) {
    return error("params = { length = 1, loop = 'loop + 1', half = 0.5 }" + dispatch("") + "repeat = '" + text + "'");
  };
  EXPECT_MENTIONS(with("lenght + 1"), "case.toml:5: `lenght` is not a parameter or a limit; did you mean `length`?");
  EXPECT_MENTIONS(with("1 / (length - 1)"), "divides by zero");
  EXPECT_MENTIONS(with("pow(2, 63) * 4"), "does not fit in 64 bits");
  EXPECT_MENTIONS(with("loop"), "depends on itself");
  EXPECT_MENTIONS(with("half * 3"), "must be a whole number, 0 or more, but is 1.5");
  EXPECT_MENTIONS(with("half << 1"), "`<<` takes integers");
  EXPECT_MENTIONS(with("1.0 / (length - 1)"), "divides by zero");
  EXPECT_MENTIONS(with("min(1, sqrt(-half))"), "`sqrt` gives no finite number");
  EXPECT_MENTIONS(with("1.5f * 2"), "expected an operator at `f * 2`");
  EXPECT_MENTIONS(with("1 2"), "expected an operator at `2`");
  EXPECT_MENTIONS(with("-1"), "0 or more");
  EXPECT_MENTIONS(with(std::string(100000, '(')), "nests deeper");
  EXPECT_MENTIONS(with("1000000"), "the limit is 100000");
}

TEST_F(Planner, ArithmeticIsInFloatsOnlyWhereItHasOne) {
  const std::vector<std::pair<std::string, double>> rows{{"1.0 / width", 0.125},
                                                         {"1 / width", 0},
                                                         {"half * 3", 1.5},
                                                         {"1 / two", 0},
                                                         {"1.0 * 1 / two", 0.5},
                                                         {"half + 1 / two", 1},
                                                         {"half + 1 / width", 0.5},
                                                         {"-.5e1 + 0x1p-1", -4.5},
                                                         {"0x1e+2", 32},
                                                         {"sqrt(width * 2)", 4},
                                                         {"pow(4, -half)", 0.5},
                                                         {"ceil(width / 3.0) << 1", 6},
                                                         {"floor(-half)", -1},
                                                         {"half < 1 ? min(half, 2) : 1 / 0.0", 0.5}};
  for (const auto& [text, value] : rows) {
    const model::Plan made =
        plan("params = { width = 8, half = 0.5, two = 2.0 }\nbuffer.b = { type = 'float', values = ['" + text + "'] }" +
             dispatch(""));
    EXPECT_EQ(buffer(made), Doubles{value}) << text;
  }
}

TEST_F(Planner, RepeatsSwapsAndVariesUniforms) {
  const Plan made = plan(two_buffers + dispatch(two_blocks + "uniform int a; uniform int b;", copy) + bound +
                         "set = { a = 'pass', b = 0 }\nrepeat = 2\neach = [{ b = 5 }, {}]\nswap = ['In', 'Out']");
  ASSERT_EQ(made.job.steps.size(), 4);
  for (std::size_t run = 0; run < 4; ++run) {
    const runtime::Launch& step = launch(made, run);
    const auto memory = [&step](Resource::Kind kind) {
      const auto& resources = step.module->resources;
      return *step.bindings.at(std::ranges::find(resources, kind, &Resource::kind) - resources.begin()).memory;
    };
    EXPECT_EQ(memory(Resource::Kind::storage_block), run % 2);
    EXPECT_EQ(words(made, memory(Resource::Kind::loose_uniforms), numeric::Scalar::i32),
              (Doubles{1.0 * static_cast<double>(run), run % 2 == 0 ? 5.0 : 0.0}));
  }
}

TEST_F(Planner, ReferencesReadWhatTheBackendLeftButNeverTheResultItself) {
  const std::string start = two_buffers + dispatch(two_blocks, copy + "source.data[1] = 0;") + bound + "[[check]]\n";
  const auto reference = [&](const std::string& check) {
    const Plan made = plan(start + check);
    const runtime::Job finished = made.job.clone();
    const std::array<int, 3> changed{7, 8, 1};
    std::memcpy(finished.memories[0]->write().data(), changed.data(), sizeof changed);
    return expected(made, finished);
  };
  EXPECT_EQ(reference("buffer = 'b'\nequals = { buffer = 'a' }"), (Doubles{7, 8, 1}));
  EXPECT_EQ(reference("buffer = 'b'\nequals = { buffer = 'a', initial = true }"), (Doubles{3, -1, 2}));
  EXPECT_EQ(reference("buffer = 'a'\nequals = { reference = 'sort', of = ['a'] }"), (Doubles{-1, 2, 3}));
  EXPECT_EQ(reference("buffer = 'a[0]'\nequals = { reference = 'sum', of = ['a'] }"), (Doubles{4}));
  EXPECT_EQ(reference("buffer = 'b[2]'\nequals = { reference = 'min', of = ['a'] }"), (Doubles{1}));
  EXPECT_EQ(reference("buffer = 'b'\nequals = { reference = 'scan', of = ['a'], exclusive = true }"),
            (Doubles{0, 7, 15}));
  EXPECT_EQ(reference("buffer = 'b'\nequals = { reference = 'histogram', of = ['a'] }"), (Doubles{0, 1, 0}));
  EXPECT_EQ(reference("buffer = 'b.data'\nequals = { fill = 6 }"), (Doubles{6, 6, 6}));
  EXPECT_MENTIONS(error(start + "buffer = 'b'\nequals = [1, 2]"),
                  "has 3 elements of type int, but these contents have 2");
  EXPECT_MENTIONS(error(start + "buffer = 'b'\nequals = { buffer = 'b' }"), "starts empty");
  EXPECT_MENTIONS(error(start + "buffer = 'b'\nequals = { reference = 'sum', of = ['a'] }"), "check one element");
  EXPECT_MENTIONS(error(start + "buffer = 'b'\nequals = { reference = 'summ', of = ['a'] }"), "did you mean `sum`?");
  EXPECT_MENTIONS(error(start + "buffer = 'b'\nexact = true\nulp = 1"), "keep one kind");
}

TEST_F(Planner, ADecimalOfSixDigitsStandsForItsRoundings) {
  const Plan made =
      plan("[buffer.B]" + dispatch("buffer B { double v[5]; };") +
           "[[check]]\nbuffer = 'B'\nequals = [ # é\n0.12345, 0.00123450, 1_234.56e2, -9.99999, 1234567]");
  const auto known = std::get<model::Reference>(made.checks[0].expected).values(made.job);
  const Doubles slack{0, 0.5e-8, 0.5, 0.5e-5, 0};
  for (std::size_t i = 0; i < slack.size(); ++i) EXPECT_DOUBLE_EQ(known.at(i).slack, slack[i]);
}

TEST_F(Planner, TakesSeveralSourcesAndIndirectSizes) {
  write("part.glsl", "int seven() { return 7; }");
  dispatch("int seven();", "seven();");
  const std::string start =
      "[buffer.sizes]\nvalues = [0, 1, 1, 1]\n[[dispatch]]\nkernel = ['kernel.comp', 'part.glsl']\n";
  const Plan made = plan(start + "indirect = { buffer = 'sizes', offset = 4 }");
  EXPECT_EQ(launch(made).module->source.units.size(), 2);
  EXPECT_EQ(launch(made).indirect->offset, 4);
  EXPECT_MENTIONS(error(start + "indirect = { buffer = 'sizes', offset = 8 }"), "does not hold three group counts");
}

TEST_F(Planner, PlacesACompileErrorAtItsLineInTheCaseFile) {
  try {
    plan("[[dispatch]]\ngroups = 1\nsource = '''\nlayout(local_size_x = 1) in;\nvoid main() { oops; }'''");
    FAIL();
  } catch (const shader::CompileError& refusal) {
    EXPECT_MENTIONS(refusal.what(), "case.toml:5");
  }
}

TEST_F(Planner, SkipsAProfileThatLacksAnExtension) {
  const std::string toml = "extensions = ['GL_EXT_needed']" + dispatch("");
  EXPECT_EQ(error(toml), "no error");
  target.extensions.emplace();
  EXPECT_THROW(plan(toml), Unsupported);
}

}  // namespace
}  // namespace glparity::plan
