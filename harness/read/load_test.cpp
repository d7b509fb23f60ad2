#include "harness/data/random.hpp"
#include "harness/front/glsl/kernel_source.hpp"
#include "harness/plan/case_fixture.hpp"
#include "harness/plan/new_case.hpp"

namespace glparity::read {

using model::Plan;

namespace {

using Names = std::vector<std::string>;

class Load : public plan::CaseFixture {
 protected:
  Names names(const std::vector<std::filesystem::path>& paths, const std::filesystem::path& bundled = {}) {
    Names found;
    for (const CaseRef& ref : find_cases(paths, overrides, bundled)) found.push_back(ref.name);
    return found;
  }

  const std::string empty_dispatch =
      "\n[[dispatch]]\ngroups = 1\nsource = 'layout(local_size_x = 1) in; void main() {}'\n";
};

TEST_F(Load, NamesCasesByTheirPathBelowTheFolder) {
  for (const char* name : {"b/same.toml", "a/same.toml", "a/x,y.toml", "a/.hidden.toml", "a/kernel.comp"})
    write(name, empty_dispatch);
  EXPECT_EQ(names({folder, folder / "a/same.toml"}), (Names{"a/same", "a/x_y", "b/same"}));
  EXPECT_EQ(names({folder / "a/same.toml", folder / "a/kernel.comp"}), (Names{"same", "kernel"}));
  EXPECT_EQ(names({folder / "a/same.toml"}, folder), (Names{"a/same"}));
  EXPECT_EQ(names({folder / "a/same.toml", folder / "b"}), (Names{folder / "a/same", folder / "b/same"}));
  EXPECT_THROW(names({folder / "c"}), InputError);
}

TEST_F(Load, ExpandsAMatrixInTheOrderOfItsAxes) {
  const auto file =
      write("m.toml",
            "labels = ['all']\non = ['cpu', 'gl4.5']\n[matrix]\nSIZE = [8, 2]\n"
            "KIND = ['plain', { name = 'wide', T = 'dvec2', on = ['gl4.5', 'gl4.6'], labels = ['fp64'] }]\n"
            "exclude = { SIZE = 2, KIND = 'plain' }\nlabel.small = [{ SIZE = [2] }]" +
                empty_dispatch);
  EXPECT_EQ(names({file}), (Names{"m/8/plain", "m/8/wide", "m/2/wide"}));
  const model::Case last = load_case(find(file).back());
  EXPECT_EQ(last.labels, (Names{"all", "fp64", "small"}));
  EXPECT_EQ(last.on, (Names{"gl4.5"}));
  EXPECT_EQ(std::get<model::Dispatch>(std::get<model::Script>(last.body).steps[0]).kernel->defines,
            (decltype(glsl::KernelSource::defines){{"SIZE", "2"}, {"T", "dvec2"}}));
  overrides.set = {{"SIZE", "5"}};
  EXPECT_EQ(names({file}), (Names{"m/5/plain", "m/5/wide"}));
}

TEST_F(Load, TheCommandLineWinsOverDefinesAndParameters) {
  const std::string toml =
      "params = { n = 2 }\ndefines = { X = 'n', Y = 3 }\n[[dispatch]]\ngroups = 1\n"
      "source = 'layout(local_size_x = X, local_size_y = Y) in; void main() {}'";
  EXPECT_EQ(launch(plan(toml)).module->local_size, (std::array<std::uint32_t, 3>{2, 3, 1}));
  overrides = {.set = {{"n", "4"}}, .defines = {{"Y", "5"}}};
  EXPECT_EQ(launch(plan(toml)).module->local_size, (std::array<std::uint32_t, 3>{4, 5, 1}));
  overrides = {.set = {{"m", "4"}}};
  EXPECT_MENTIONS(error(toml), "--set m: no case has such a parameter");
  overrides = {.invocations = 5};
  EXPECT_MENTIONS(error(toml), "--invocations is for");
}

TEST_F(Load, RefusesMalformedCasesAtTheirLine) {
  EXPECT_EQ(error("\ndescripton = ''"),
            "case.toml:2: unknown key `descripton` in the case; did you mean `description`?");
  EXPECT_MENTIONS(error("\n\na = = 1"), "case.toml:3: this is not valid TOML");
  EXPECT_MENTIONS(error(""), "the case runs nothing");
  EXPECT_MENTIONS(error("[[dispatch]]\nkernel = 'lost.comp'"), "case.toml:2: there is no file lost.comp");
  EXPECT_MENTIONS(error("[[dispatch]]\nsource = ''"), "case.toml:1: this dispatch has no size");
  EXPECT_MENTIONS(error("on = ['gles31']" + empty_dispatch), "did you mean `gles3.1`?");
  EXPECT_MENTIONS(error("allow = ['domian:pow']" + empty_dispatch), "did you mean `domain`?");
  EXPECT_MENTIONS(error("matrix.A = []" + empty_dispatch), "has no values");
  EXPECT_MENTIONS(error("matrix = { A = [1], exclude = { A = 2 } }" + empty_dispatch), "`A` cannot be \"2\"");
}

TEST_F(Load, RefusesInputPastItsLimits) {
  std::string key = "a";
  std::string axes = "[matrix]\n";
  for (int i = 0; i < 100000; ++i) key += ".a";
  for (int i = 0; i < 70; ++i) axes += "A" + std::to_string(i) + " = [0, 1]\n";
  EXPECT_MENTIONS(error(key + " = 1"), "too many parts");
  EXPECT_MENTIONS(error("a = " + std::string(100000, '[')), "not valid TOML");
  EXPECT_MENTIONS(error(axes + empty_dispatch), "more combinations than the limit");
}

TEST_F(Load, ReadsFilesAsWindowsSavesThem) {
  dispatch("buffer B { int v[]; };");
  const Plan made = plan(
      "\xEF\xBB\xBF# größe\r\n[buffer.v]\r\nvalues = [1,\r\n2]\r\n[[dispatch]]\r\nkernel = 'kernel.comp'\r\ngroups = "
      "1");
  EXPECT_EQ(buffer(made), (Doubles{1, 2}));
}

const std::string rich_kernel = R"(layout(local_size_x = 8, local_size_y = 8) in;
struct Light { vec3 color; float power; };
layout(std430, binding = 0) readonly buffer In { uint count; vec3 points[]; };
layout(std430, binding = 1) writeonly buffer Out { float results[]; };
layout(std430, binding = 2) buffer Bins { uint bins[4]; };
layout(std140, binding = 0) uniform Scene { Light light; mat2 turn; } scene;
layout(rgba8, binding = 0) writeonly uniform highp image2D picture;
uniform highp sampler2D tex;
uniform int width;
void main() {
  results[0] = points[count - 1u].x * scene.light.power * scene.turn[0][0] * float(width);
  imageStore(picture, ivec2(0), texelFetch(tex, ivec2(0), 0));
  atomicAdd(bins[0], 1u);
})";

TEST_F(Load, ANewCaseRunsAsItIs) {
  const auto kernel = write("shaders/it's \"new\".comp", rich_kernel);
  const Plan made = plan_file(write("tests/new.toml", plan::new_case(kernel, folder / "tests").text));
  EXPECT_EQ(launch(made).groups, (std::array<std::uint32_t, 3>{4, 4, 1}));
  EXPECT_EQ(made.checks.size(), 3);
  EXPECT_EQ(buffer(made, 0).size(), 1 + (3 * 1024));
  EXPECT_EQ(buffer(made, 0).front(), 1024);
}

TEST_F(Load, ABareKernelGetsBuffersToMatch) {
  const auto kernel = write("bare.comp", rich_kernel);
  overrides.invocations = 64;
  overrides.set = {{"light", "{ color = [1, 1, 1], power = 2 }"}, {"turn", "[1, 0, 0, 1]"}, {"count", "64"}};
  try {
    plan_file(kernel);
    FAIL();
  } catch (const InputError& refusal) {
    EXPECT_MENTIONS(refusal.what(), "add --set width=...");
  }
  overrides.set.emplace_back("width", "8");
  const Plan made = plan_file(kernel);
  EXPECT_EQ(buffer(made, 0).size(), 1 + (3 * 64));
  EXPECT_EQ(buffer(made, 0).front(), 64);
  EXPECT_FALSE(made.job.memories[1]->has_contents());
  EXPECT_EQ(buffer(made, 2), Doubles(4, 0));
  EXPECT_EQ(buffer(plan_file(kernel), 0), buffer(made, 0));
  overrides.seed = 2;
  EXPECT_NE(buffer(plan_file(kernel), 0), buffer(made, 0));
}

TEST_F(Load, TruncatedAndMutatedCasesGiveAnErrorOrAPlanButNeverACrash) {
  write("k.comp", rich_kernel);
  const std::string whole = R"(description = "é"
params = { n = 4, m = "ceil_div(n, 2) << 1" }
allow = ["race"]
[matrix]
A = [1, { name = "b", params.n = 2 }]
label.x = { A = 1 }
[buffer.In]
count.values = [1]
points.random = { count = "n", min = [0, 0, -1.25e0], max = 1, seed = 3 }
[buffer.results]
range = { start = 0.500000, last = 2, count = "m" }
[buffer.bins]
bits = [0, 1, 2, 0xff]
[image.picture]
size = [2, "n"]
[image.tex]
size = [2, 2]
levels = 2
wrap = ["repeat"]
border = [0, 0, 0, 1]
fill = [1, 2, 3, 4]
[[dispatch]]
kernel = 'k.comp'
invocations = ["n", 1]
set = { width = "pass", scene.light = { color = [1, 2, 3], power = 1 }, turn = [[1, 0], [0, 1]] }
each = [{ "turn[1].x" = 2 }]
repeat = 2
[[check]]
buffer = "bins[1]"
equals = { reference = "sum", of = ["In.points.x"] }
ulp = 2
)";
  ASSERT_EQ(error(whole), "no error");
  const std::vector<std::string> pieces{"[",        "]",   "{",    "}",           "\"",
                                        "'''",      ".",   ",",    "=",           "\n",
                                        "#",        "-",   "0",    "99999999999", "\xff",
                                        "\xc3\xa9", "nan", "true", "[]",          "{}",
                                        "\"\"",     "1.5", "\\",   "2020-01-01",  std::string(1, '\0'),
                                        ""};
  int refused = 0;
  for (std::uint64_t round = 0; round < 5000; ++round) {
    std::string text = whole.substr(0, round);
    if (round >= whole.size())
      text.replace(data::random_bits(1, round) % text.size(), data::random_bits(2, round) % 4,
                   pieces[data::random_bits(3, round) % pieces.size()]);
    SCOPED_TRACE(text);
    const std::string message = error(text);
    if (message == "no error") continue;
    ++refused;
    ASSERT_TRUE(message.starts_with("case.toml:")) << message;
  }
  EXPECT_GT(refused, 4000);
}

}  // namespace
}  // namespace glparity::read
