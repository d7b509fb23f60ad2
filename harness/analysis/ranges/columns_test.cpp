// Ranges do not depend on how they are computed: in vectors or lane by lane, in slices or as a whole.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <array>
#include <bit>
#include <cmath>

#include "harness/analysis/ranges/ranges.hpp"
#include "harness/backends/cpu/test_kernel.hpp"
#include "harness/base/mix.hpp"

namespace glparity::ranges {

using cpu::TestKernel;
using numeric::Scalar;

namespace {

std::string describe(const Allowed& x) {
  // A certain integer has no range, and so no authority, where those of all other lanes are certain too.
  return x.anything || x.low == x.high
             ? x.text()
             : fmt::format("{} by {}{}", x.text(), name_of(x.authority), x.only_rounding ? ", rounding" : "");
}

/// Everyday values, whole ones, any bits at all, and those at which rules change.
std::vector<float> varied_floats(std::size_t count) {
  constexpr std::array special{0.0F,   -0.0F,   1.0F,  -1.0F,    0.5F,     2.0F,      2.5F,
                               1e-40F, -1e-30F, 3e38F, 16384.0F, INFINITY, -INFINITY, NAN};
  std::vector<float> values;
  while (values.size() < count) {
    const std::uint64_t bits = base::mix(values.size() + 1);
    const auto word = static_cast<std::int32_t>(bits >> 32);
    const std::array kinds{special.at((bits >> 8) % special.size()), std::bit_cast<float>(word),
                           static_cast<float>(word % 300), static_cast<float>(word) * 0x1p-28F,
                           std::fabs(static_cast<float>(word)) * 0x1p-31F};
    values.push_back(kinds.at(bits % kinds.size()));
  }
  return values;
}

constexpr std::array expressions{"a + b",
                                 "u - b",
                                 "u * v",
                                 "u * u",
                                 "a / b",
                                 "u / v",
                                 "fma(u, v, a)",
                                 "-u",
                                 "abs(u)",
                                 "min(u, b)",
                                 "max(u, v)",
                                 "min(a, b) * 3.0",
                                 "floor(u)",
                                 "ceil(u)",
                                 "trunc(v)",
                                 "round(u)",
                                 "roundEven(a)",
                                 "fract(u)",
                                 "fract(a)",
                                 "sqrt(u)",
                                 "inversesqrt(a)",
                                 "exp(u)",
                                 "exp2(a)",
                                 "log(u)",
                                 "log2(a)",
                                 "pow(a, b)",
                                 "pow(v, 2.2)",
                                 "sin(u)",
                                 "cos(a)",
                                 "tan(u)",
                                 "sinh(a)",
                                 "cosh(u)",
                                 "tanh(u)",
                                 "asinh(a)",
                                 "acosh(u)",
                                 "atanh(a)",
                                 "mix(a, u, b)",
                                 "mix(u, v, a < b)",
                                 "mix(u, b, u < a)",
                                 "mix(u, v, u <= v)",
                                 "float(u == a)",
                                 "float(v != b)",
                                 "float(u < v && a < u)",
                                 "float(v < b || u <= a) * 0.3",
                                 "(kept[i & 1u] = u, kept[i & 1u] + v)",
                                 "(kept[i & 1u] = v, kept[i & 1u] * u)",
                                 "(kept[i & 1u] = a, kept[i & 1u] + b)",
                                 "(o[n + 1u] = u + v, o[n + 1u] - a)",
                                 "float(int(u))",
                                 "float(uint(v) + 1u)",
                                 "float(floatBitsToInt(a))",
                                 "float(floatBitsToUint(b) >> 9)",
                                 "exp(tan(u) * v) + log(v)"};

/// With `lanes` of 1, one invocation loops over all inputs. Each value is then uniform, and takes the rule for one
/// lane.
TestKernel kernel_of(const std::vector<float>& inputs, std::size_t lanes, const std::string& precision) {
  std::string stores;
  for (const char* const expression : expressions) stores += fmt::format("o[n] = {}; ++n;\n", expression);
  const std::size_t count = inputs.size() / 2;
  TestKernel kernel(fmt::format(R"(layout(local_size_x = {}) in;
      layout(std430, binding = 0) buffer I {{ vec2 x[]; }};
      layout(std430, binding = 1) buffer O {{ float o[]; }};
      void at(uint i) {{
        {} float a = x[i].x, b = x[i].y, u = a + b * 0.3, v = a * b;
        float kept[2];
        uint n = i * {}u;
        {}
      }}
      void main() {{ {} }})",
                                lanes, precision, expressions.size(), stores,
                                lanes == 1 ? fmt::format("for (uint i = 0u; i < {}u; ++i) at(i);", count)
                                           : "at(gl_GlobalInvocationID.x);"),
                    {.language = {true, 320}}, lanes == 1 ? 1 : static_cast<std::uint32_t>(count / lanes));
  kernel.input(inputs).output(count * expressions.size());
  return kernel;
}

bool is_short(float x) { return (std::bit_cast<std::uint32_t>(x) & 0x3fff) == 0; }

TEST(Columns, VectorsGiveWhatSingleLanesDo) {
  const std::vector<float> inputs = varied_floats(std::size_t{2} * 60 * 32);
  for (const char* const precision : {"highp", "mediump", "lowp"}) {
    const AllowedRanges alone(kernel_of(inputs, 1, precision).job);
    const TestKernel kernel = kernel_of(inputs, 60, precision);
    for (const exec::InstructionSet set : exec::available_instruction_sets()) {
      const AllowedRanges together(kernel.job, {.instruction_set = set});
      for (std::size_t i = 0; i < inputs.size() / 2 * expressions.size(); ++i) {
        const std::size_t input = i / expressions.size() * 2;
        const Allowed found = together.at({1, 4 * i});
        const Allowed expected = alone.at({1, 4 * i});
        // By itself, an input that needs no rounding is plain, and later steps no longer know that it needs none.
        const bool may_be_narrower =
            precision != std::string("highp") && (is_short(inputs[input]) || is_short(inputs[input + 1]));
        if (may_be_narrower && !found.anything && expected.admits(found.low) && expected.admits(found.high)) continue;
        ASSERT_EQ(describe(found), describe(expected))
            << precision << " " << expressions.at(i % expressions.size()) << " at " << inputs[input] << ", "
            << inputs[input + 1] << " with " << name_of(set);
      }
    }
  }
}

constexpr std::uint32_t many = 1 << 17;

TestKernel large_kernel(const std::string& body, const std::string& type = "float") {
  TestKernel kernel("layout(local_size_x = 256) in; layout(std430) buffer O { " + type +
                        " o[]; };\nvoid main() { uint i = gl_GlobalInvocationID.x;\n" + body + "}",
                    {}, many / 256);
  kernel.input(std::vector<float>(many));
  return kernel;
}

TEST(CodeQuotients, AreThoseThatTheRulesGive) {
  // Only a division by a constant is remembered. The last codes are too large for the table.
  const auto ranges_for = [](const std::string& divisor, exec::InstructionSet set) {
    return AllowedRanges(large_kernel(fmt::format(R"(uint code = (i * 2654435761u) >> (i < 130000u ? 24 : 23);
        uint unknown = floatBitsToUint(o[i]);
        float x = float(code) / {0}, y = float(int(code >> 1)) / {0};
        if (i % 5u != 0u) x = x * 1e-37 + float(code ^ 255u) / {0};
        o[i] = (x - 0.3 * y) * x;)",
                                                  divisor))
                             .job,
                         {.instruction_set = set});
  };
  for (const exec::InstructionSet set : exec::available_instruction_sets()) {
    const AllowedRanges remembered = ranges_for("255.0", set);
    const AllowedRanges computed = ranges_for("uintBitsToFloat(unknown | 0x437f0000u)", set);
    for (std::uint64_t i = 0; i < many; i += 3)
      ASSERT_EQ(describe(remembered.at({0, 4 * i})), describe(computed.at({0, 4 * i}))) << i;
  }
}

TEST(Slices, TheFirstInvocationIsNamedOnAnyNumberOfThreads) {
  const TestKernel kernel =
      large_kernel("float x = float(i); o[i] = i < 70000u ? x / 3.0 : sqrt(x / 7.0 - x / 7.0 + 1e-9);");
  const AllowedRanges one(kernel.job, {.threads = 1});
  const AllowedRanges all(kernel.job);
  for (std::uint64_t i = 0; i < many; i += 7) ASSERT_EQ(describe(all.at({0, 4 * i})), describe(one.at({0, 4 * i})));
  for (const AllowedRanges* const ranges : {&one, &all}) {
    ASSERT_EQ(ranges->warnings().size(), 1);
    EXPECT_EQ(ranges->warnings().front().invocation, (std::array<std::uint32_t, 3>{70000, 0, 0}));
  }
}

TEST(Slices, GroupsThatMeetInMemoryRunInOrder) {
  const TestKernel kernel = large_kernel("o[i] = i < 4096u ? 1.0 : o[i - 4096u] + 1.0;");
  EXPECT_EQ(AllowedRanges(kernel.job).at({0, std::uint64_t{4} * (many - 1)}).text(), "32");
  // Only a driver that rounds otherwise stores there, and long before the word's own invocation reads it.
  const TestKernel speculative =
      large_kernel("float x = float(i + 3u); if (i == 5u && x / x < 1.0) o[131071] = 9.0; o[i] += 1.0;");
  EXPECT_EQ(AllowedRanges(speculative.job).at({0, std::uint64_t{4} * (many - 1)}).text(), "[1, 10]");
}

TEST(Shadow, IntegersKeepTheirRangesWhateverTheirWidth) {
  // Narrow ones are kept as distances from the plain value, until the palette is full.
  const TestKernel kernel = large_kernel(
      "float x = float(i + 3u); int low = int(i % 7u) - 3; bool below = x / x < 1.0, above = x / x > 1.0;\n"
      "o[i] = below ? low - int(i % 23u) : above ? low + int(i % 19u) : low;",
      "int");
  const AllowedRanges ranges(kernel.job);
  for (int i = 0; i < 23 * 19 * 7; ++i) {
    const Allowed allowed = ranges.at({0, 4 * static_cast<std::uint64_t>(i), Scalar::i32});
    ASSERT_EQ(allowed.low.to_double(), (i % 7) - 3 - (i % 23)) << i;
    ASSERT_EQ(allowed.high.to_double(), (i % 7) - 3 + (i % 19)) << i;
  }
}

}  // namespace
}  // namespace glparity::ranges
