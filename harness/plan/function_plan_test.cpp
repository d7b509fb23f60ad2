#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <set>

#include "harness/numeric/float_format.hpp"
#include "harness/plan/case_fixture.hpp"
#include "harness/read/expression_case.hpp"

namespace glparity::plan {

using model::Plan;

namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

class Function : public CaseFixture {
 protected:
  Doubles samples(const std::string& input) { return buffer(plan("[function]\ncall = 'x'\ninputs.x = " + input)); }
  Plan eval(const std::string& argument) {
    return make_plan(read::expression_case("x", std::vector{argument}), target);
  }
};

TEST_F(Function, SamplesStayInTheirBoundsAndReachThem) {
  const Doubles values = samples("{ type = 'float', min = -10, max = 3 }");
  EXPECT_EQ(values.size(), 65536);
  EXPECT_EQ(std::ranges::min(values), -10);
  EXPECT_EQ(std::ranges::max(values), 3);
  EXPECT_GT(std::ranges::count_if(values, [](double x) { return x > -10 && x < -9; }), 1000);
  EXPECT_GT(std::ranges::count_if(values, [](double x) { return x > 0 && x < 1e-20; }), 1000);
}

TEST_F(Function, SamplesFromEverywhereHaveEveryExponentAndTheSpecialValues) {
  const Doubles values = samples("{ min = 0, max = 1, everywhere = true }");
  std::set<int> exponents;
  for (const double x : values) {
    if (std::isnormal(x)) exponents.insert(std::ilogb(x));
  }
  EXPECT_EQ(exponents.size(), 149 + 128);
  for (const double special : {infinity, -infinity, 0x1p-149, 0x1p-126, 1 + 0x1p-23, 2.5, -numeric::binary32.max()}) {
    EXPECT_GT(std::ranges::count(values, special), 0) << special;
  }
  EXPECT_TRUE(std::ranges::any_of(values, [](double x) { return std::isnan(x); }));
}

TEST_F(Function, SamplesFitTheirPrecision) {
  for (const double x : samples("{ type = 'mediump float' }")) {
    if (!std::isfinite(x)) continue;
    ASSERT_EQ(numeric::from_half(numeric::to_half(static_cast<float>(x))), x);
    ASSERT_LT(std::fabs(x), 0x1p14);
  }
  const Doubles integers = samples("{ type = 'lowp int' }");
  EXPECT_EQ(std::set(integers.begin(), integers.end()).size(), 512);
  EXPECT_EQ(std::ranges::min(integers), -256);
}

TEST_F(Function, SpecialValuesAreCrossed) {
  const Plan made = plan("[function]\ncall = 'x + y'\ninputs = { x = {}, y = {} }");
  const Doubles x = numbers(made, made.buffers.at(0));
  const Doubles y = numbers(made, made.buffers.at(1));
  std::set<std::pair<double, double>> pairs;
  for (std::size_t i = 0; i < x.size(); ++i) {
    if (!std::isnan(x[i] + 1) && !std::isnan(y[i] + 1)) pairs.emplace(x[i], y[i]);
  }
  for (const double a : {0.0, -1.0, infinity, 0x1p-149, 2.5}) {
    for (const double b : {0.0, 1.0, -infinity, numeric::binary32.max()})
      EXPECT_TRUE(pairs.contains({a, b})) << a << ' ' << b;
  }
}

TEST_F(Function, ListedInputsAreRowsWithKnownResults) {
  write("library.frag", "float slope(float x) { return dFdx(x); }\nvec2 scale(vec2 v, float s) { return v * s; }");
  const std::string start =
      "matrix.N = [2]\n[function]\ninclude = 'library.frag'\ncall = 'scale(v, s)'\n"
      "inputs.v = { type = 'vec{N}', values = [[1, 2], [3, 4]] }\n";
  const Plan made = plan(start + "inputs.s.values = [2]\nequals = [[2, 4], [6, 8]]");
  EXPECT_EQ(buffer(made, 1), (Doubles{2, 2}));
  EXPECT_EQ(made.checks.at(0).view.type.name, "vec2[2]");
  EXPECT_EQ(expected(made, made.job), (Doubles{2, 4, 6, 8}));
  EXPECT_MENTIONS(error(start + "inputs.s.values = [1, 2, 3]"), "give each as many");
  EXPECT_MENTIONS(error(start + "inputs.s.type = 'flaot'"),
                  "case.toml:6: `flaot` is not a scalar, vector or matrix type of GLSL; did you mean `float`?");
}

TEST_F(Function, AgainstIsEvaluatedInRealNumbers) {
  const std::string start = "[function]\ncall = 'x'\nulp = 1\ninputs.x.values = [2, -1]\n";
  const Plan made = plan(start + "against = 'sqrt(x)'");
  const std::vector<model::KnownValue> known = std::get<model::Reference>(made.checks.at(0).expected).values(made.job);
  EXPECT_EQ(known.at(0).number, numeric::Number::of(std::sqrt(2.0)));
  EXPECT_FALSE(known.at(1).defined);
  EXPECT_MENTIONS(error(start + "against = 'vec2(x)'"), "make their shapes agree");
  EXPECT_MENTIONS(error(start + "against = 'sqroot(x)'"), "`against` does not compile");
  EXPECT_MENTIONS(error(start + "against = 'log(-x * x)'"), "no real value for any input");
}

TEST_F(Function, UnitVectorsHaveLengthOneAndEveryDirectionInTheirBounds) {
  const Doubles values = samples("{ type = 'vec3', unit = true, min = [-1, -1, 0], max = 1 }");
  std::set<std::array<double, 3>> seen;
  double height = 0;
  for (std::size_t i = 0; i < values.size(); i += 3) {
    ASSERT_NEAR(std::hypot(values[i], values[i + 1], values[i + 2]), 1, 1e-7);
    ASSERT_GE(values[i + 2], 0);
    seen.insert({values[i], values[i + 1], values[i + 2]});
    if (i / 3 % 4 != 3) height += values[i + 2] / (65536 * 0.75);
  }
  EXPECT_NEAR(height, 0.5, 0.01) << "the mean over a hemisphere";
  EXPECT_GT(seen.size(), 65000);
  EXPECT_TRUE(seen.contains({0, 0, 1}) && seen.contains({-1, 0, 0}));
  EXPECT_EQ(buffer(eval("x=unit:vec2(0,-5)")), (Doubles{0, -1}));
  const std::string start = "[function]\ncall = 'x'\ninputs.x.unit = true\n";
  EXPECT_MENTIONS(error(start), "`unit` is for a vector of floats");
  EXPECT_MENTIONS(error(start + "inputs.x.type = 'vec2'\ninputs.x.values = [0, 0]"), "has no direction");
  EXPECT_MENTIONS(error(start + "inputs.x.type = 'vec2'\ninputs.x.min = 0\ninputs.x.max = 0.5"), "too few unit");
}

TEST_F(Function, EachMemberOfAStructureHasItsOwnValues) {
  write("box.glsl", "struct Box { vec2 min; bool on; uint id; float max; };");
  const std::string start = "[function]\ninclude = 'box.glsl'\ncall = 'x'\ncount = 500\ninputs.x = { type = 'Box', ";
  const Doubles values =
      buffer(plan(start + "min = -2, max = -1, members = { id.values = [7], max = { min = 3, max = 4 } } }"));
  ASSERT_EQ(values.size(), 2500);
  std::set<double> flags;
  for (std::size_t i = 0; i < values.size(); i += 5) {
    ASSERT_TRUE(values[i] >= -2 && values[i + 1] <= -1 && values[i + 3] == 7 && values[i + 4] >= 3) << i;
    flags.insert(values[i + 2]);
  }
  EXPECT_EQ(flags, (std::set<double>{0, 1}));
  EXPECT_EQ(buffer(plan(start + "values = [{ min = [1, 2], on = true, id = 3, max = 4 }] }")),
            (Doubles{1, 2, 1, 3, 4}));
  EXPECT_MENTIONS(error(start + "members.idd.values = [1] }"), "Box has no member `idd`; did you mean `id`?");
  EXPECT_MENTIONS(error(start + "members.max.members.a = {} }"), "`members` is for a structure");
}

TEST_F(Function, EvalTakesAFloatUnlessAValueSaysOtherwise) {
  const std::vector<std::tuple<std::string, std::string, Doubles>> rows{{"x=41", "float[1]", {41}},
                                                                        {"x=32u", "uint[1]", {32}},
                                                                        {"x=-7i", "int[1]", {-7}},
                                                                        {"x=0x1p-30", "float[1]", {0x1p-30}},
                                                                        {"x=0xffu", "uint[1]", {255}},
                                                                        {"x=0.1lf", "double[1]", {0.1}},
                                                                        {"x=-inf", "float[1]", {-infinity}},
                                                                        {"x=vec2(300, 400)", "vec2[1]", {300, 400}},
                                                                        {"x=mediump:300", "float[1]", {300}},
                                                                        {"x=mat2(3)", "mat2[1]", {3, 0, 0, 3}},
                                                                        {"x=true", "bool[1]", {1}},
                                                                        {"x=1.5f", "float[1]", {1.5}}};
  for (const auto& [argument, type, values] : rows) {
    const Plan made = eval(argument);
    EXPECT_EQ(made.checks.at(0).view.type.name, type) << argument;
    EXPECT_EQ(buffer(made), values) << argument;
  }
  EXPECT_TRUE(std::signbit(buffer(eval("x=-0")).at(0)));
  for (const char* bad :
       {"x", "x=", "1=1", "x=abc", "x=-1u", "x=1.5i", "x=vec3(1,2)", "x=vec9(1)", "x=half:1", "x=1e99"}) {
    EXPECT_THROW(eval(bad), InputError) << bad;
  }
}

}  // namespace
}  // namespace glparity::plan
