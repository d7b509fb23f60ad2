// Twenty faults behind branches that the first inputs do not take, in the kernels of the textbook suite.
#include <gmock/gmock.h>

#include "harness/backends/registry.hpp"
#include "harness/base/files.hpp"
#include "harness/base/test_support.hpp"
#include "harness/explore/explore.hpp"
#include "harness/plan/planner.hpp"
#include "harness/run/trial.hpp"

namespace glparity::explore {
namespace {

using Kind = analysis::FindingKind;

struct Fault {
  std::string name;
  std::string kernel;
  std::string before;  ///< the fault goes on a line of its own before this text
  std::string line;
  Kind kind = Kind::out_of_bounds;
  bool is_bare = false;  ///< otherwise the search stays inside the bounds of the suite's case
  std::string declaration;
};

const std::vector<Fault> faults{
    {"ARareValue", "blur", "sum += weight", "if (pixel.r > 0.99999) pixel = pixels[p.y * size + p.x + 1024];"},
    {"ABlackPixel", "blur", "sum += weight",
     "if (all(lessThan(pixel.rgb, vec3(0.01)))) weight = weights[abs(dx) + 4];"},
    {"BodiesInOnePlace", "bodies", "acceleration += offset",
     "if (j != i && offset == vec3(0.0)) inverse_distance = inversesqrt(dot(offset, offset));", Kind::domain},
    {"EqualKeys", "bitonic_sort", "bool ascending", "if (first == second) work[low + 256u] = first;"},
    {"AllAreKept", "compaction", "if (t == 0u) total", "if (t == 0u && done == count) kept[done] = 0.0;"},
    {"TwoMagicNumbers", "fft", "work[bitfieldReverse",
     "if (value.x == 12345.0 && value.y == -321.0) work[i + 256u] = value;"},
    {"AColdCellAmongHotOnes", "heat", "after[cell.y",
     "if (across + along - 4.0 * here > 510.0) here = before[size * size + cell.x];"},
    {"AConstantRow", "layer_norm", "float scale =", "if (squares == 0.0) mean = log(squares);", Kind::domain},
    {"ALargeSum", "matmul", "c[cell.y * size", "if (sum > 60.0) sum = a[size * size + cell.x];"},
    {"AtTheMoneyAndLate", "options",
     "float d2 =", "if (abs(contract.x - contract.y) < 0.001 && contract.z > 4.9) d1 = sqrt(-spread);", Kind::domain},
    {"ANestedBranch", "particles", "position.y = -position.y",
     "if (velocity.x > 0.2975) { if (velocity.z < -0.2975) positions[i + 256u] = position; }"},
    {"EightSmallValues", "scan", "totals[t] = total;", "if (total < 0.5) total = totals[t + 128u];"},
    {"TwoFlatPlaces", "sobel", "edges[gl_Global",
     "if (strength == 0.0) edges[0] = float(gl_GlobalInvocationID.x + 1u);", Kind::race},
    {"ABarrierForOne", "softmax", "partial[t] = logit;", "if (logit < -4.9999) barrier();", Kind::barrier_divergence},
    {"OneValueLeavesItUnset", "srgb", "return encoded;", "float gain; if (c != 0.3125) gain = 1.0; encoded *= gain;",
     Kind::uninitialized},
    {"ANegativeUniform", "tone_map", "float luminance", "if (stops < -20.0) exposed = radiance[i + 100000u];",
     Kind::out_of_bounds, true},
    {"AGuardThatIsOffByOne", "particles", "vec3 velocity =",
     "if (i > count) return; if (i == count) positions[i].x = 0.0;", Kind::out_of_bounds, true, "uniform uint count;"},
    {"ANegativeColour", "srgb", "if (c <= 0.0031308)", "if (c < 0.0) return -pow(c, 1.0 / 2.4);", Kind::domain, true},
    {"AMagicMode", "options", "float d2 =", "if (mode * 3 + 1 == 1234567) d1 += float(7u / (i / 100000u));",
     Kind::integer, true, "uniform int mode;"},
    {"AHugeValue", "transpose", "tile[local.y * 9u", "if (value > 1.0e20) value = tile[72u + local.x];",
     Kind::out_of_bounds, true},
};

std::string textbook(const std::string& path) {
  return base::read_text(std::filesystem::path(GLPARITY_SOURCE_DIR) / path, 1 << 20);
}

class PlantedFaults : public testing::TestWithParam<Fault> {
 protected:
  void SetUp() override {
    const Fault& fault = GetParam();
    const std::string kernel = "kernels/textbook/" + fault.kernel + ".comp";
    std::string text = textbook(kernel);
    text.insert(text.find("layout("), fault.declaration);
    const std::size_t at = text.find(fault.before);
    ASSERT_NE(at, std::string::npos);
    line = 1 + static_cast<int>(std::ranges::count(text.substr(0, at), '\n'));
    subject = folder.write(kernel, text.insert(at, fault.line + "\n"));
    std::string name = "suites/textbook/" + fault.kernel + ".toml";
    std::ranges::replace(name, '_', '-');
    if (!fault.is_bare) subject = folder.write(name, textbook(name));
  }

  [[nodiscard]] model::Result run(const std::filesystem::path& file) const {
    const model::Case test = read::load_case({.file = file}, {.guess = true});
    const auto make_plan = [&](const shader::Target& target) { return plan::make_plan(test, target); };
    return run::Trial(make_plan, run::trial_options(test)).run(*cpu).result;
  }

  base::ScratchFolder folder;
  std::unique_ptr<runtime::Executor> cpu = backends::open("cpu");
  std::filesystem::path subject;
  int line = 0;
};

TEST_P(PlantedFaults, IsMissedByARunAndFoundByTheSearch) {
  const model::Result first = run(subject);
  ASSERT_NE(first.status, model::Status::fail) << first.message;

  const model::Result result =
      explore({"planted", subject}, {}, {.seconds = 1e9, .runs = 600, .out = folder.path / "found"}, *cpu);
  EXPECT_EQ(result.cause, model::Cause::kernel);
  // A race has a line for each side.
  const auto is_planted = [this](const model::Find& find) {
    return find.kind == GetParam().kind && (find.line == line || find.kind == Kind::race);
  };
  const auto find = std::ranges::find_if(result.finds, is_planted);
  ASSERT_NE(find, result.finds.end()) << result.message;
  EXPECT_THAT(run(find->saved).findings,
              testing::Contains(testing::AllOf(testing::Field(&analysis::Finding::kind, GetParam().kind),
                                               testing::Field(&analysis::Finding::warning, false))));
}

INSTANTIATE_TEST_SUITE_P(Textbook, PlantedFaults, testing::ValuesIn(faults),
                         [](const auto& test) { return test.param.name; });

}  // namespace
}  // namespace glparity::explore
