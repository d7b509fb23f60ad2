#include <png.h>

#include <algorithm>
#include <cmath>

#include "harness/base/files.hpp"
#include "harness/data/npy.hpp"
#include "harness/data/random.hpp"
#include "harness/plan/case_fixture.hpp"
#include "harness/plan/save.hpp"

namespace glparity::plan {

using model::Plan;

namespace {

class BufferContents : public CaseFixture {
 protected:
  std::string with_block(const std::string& members, const std::string& keys, const std::string& layout = "std430") {
    return "[buffer.B]\n" + keys +
           dispatch("struct Body { vec3 position; int id; };\nlayout(" + layout + ") buffer B { " + members + " };");
  }
  Doubles values(const std::string& members, const std::string& keys) {
    return buffer(plan(with_block(members, keys)));
  }

  std::string with_image(const std::string& format, const std::string& keys) {
    return "[image.picture]\n" + keys +
           dispatch("layout(" + format + ") readonly uniform image2D picture;", "imageLoad(picture, ivec2(0));");
  }

  static std::string npy(const std::string& dictionary, const std::string& data) {
    return std::string("\x93NUMPY\1\0", 8) + static_cast<char>(dictionary.size()) + '\0' + dictionary + data;
  }

  std::string write_png() {
    const std::array<png_byte, 6> rgb{255, 0, 51, 1, 2, 3};
    png_image image{.version = PNG_IMAGE_VERSION, .width = 1, .height = 2, .format = PNG_FORMAT_RGB};
    png_image_write_to_file(&image, (folder / "in.PNG").c_str(), 0, rgb.data(), 0, nullptr);
    return base::read_file(folder / "in.PNG", 1000);
  }
};

TEST_F(BufferContents, GetThePaddingOfTheirLayout) {
  EXPECT_EQ(words(plan(with_block("vec3 v[];", "values = [1, 2, 3, 4, 5, 6]")), 0), (Doubles{1, 2, 3, 0, 4, 5, 6, 0}));
  EXPECT_EQ(words(plan(with_block("float v[2];", "values = [1, 2]", "std140")), 0), (Doubles{1, 0, 0, 0, 2, 0, 0, 0}));
  EXPECT_EQ(words(plan(with_block("mat2 m;", "values = [[1, 2], [3, 4]]", "std430, row_major")), 0),
            (Doubles{1, 3, 2, 4}));
}

TEST_F(BufferContents, TakeEveryForm) {
  EXPECT_EQ(values("int v[];", "values = [1, -2]\ncount = 5"), (Doubles{1, -2, 1, -2, 1}));
  EXPECT_EQ(values("Body v[];", "values = [{ id = 7, position = [1, 2, 3] }]"), (Doubles{1, 2, 3, 7}));
  EXPECT_EQ(values("uint n; vec2 v[];", "values = { n = 1, v = [[2, 3]] }"), (Doubles{1, 2, 3}));
  EXPECT_EQ(values("float v[];", "bits = [0x3f800000, 0xc0000000]"), (Doubles{1, -2}));
  EXPECT_EQ(values("double v[];", "bits = [0, 0x3ff00000]"), (Doubles{1}));
  EXPECT_EQ(values("vec2 v[];", "fill = [1, 2]\ncount = 2"), (Doubles{1, 2, 1, 2}));
  EXPECT_EQ(values("float v[];", "values = ['0x1p-2', '2 + 3']"), (Doubles{0.25, 5}));
  EXPECT_EQ(values("ivec2 v[];", "range = { start = 5, step = -2, count = 2 }"), (Doubles{5, 3, 1, -1}));
  EXPECT_EQ(values("vec2 v[];", "range = { start = [0, 9], step = [1, 0], count = 2 }"), (Doubles{0, 9, 1, 9}));
  EXPECT_EQ(values("float v[];", "range = { start = -1, last = 1, count = 5 }"), (Doubles{-1, -0.5, 0, 0.5, 1}));
  EXPECT_EQ(values("bool v[2];", "values = [true, false]"), (Doubles{1, 0}));
}

TEST_F(BufferContents, MayNameMembers) {
  EXPECT_EQ(values("Body v[];", "count = 2\nid.range = { start = 1 }\n[buffer.B.position.y]\nfill = 9"),
            (Doubles{0, 9, 0, 1, 0, 9, 0, 2}));
  EXPECT_EQ(values("uint count; float values[];", "count.values = [2]\nvalues.values = [5, 6]"), (Doubles{2, 5, 6}));
  EXPECT_EQ(values("uint n; float data[];", "n.values = [2]\ndata.count = 3"), (Doubles{2, 0, 0, 0}));
}

TEST_F(BufferContents, AreAnOutputWhenThereAreNone) {
  const Plan made = plan(with_block("float v[];", "count = 3"));
  EXPECT_FALSE(made.job.memories[0]->has_contents());
  EXPECT_EQ(made.job.memories[0]->size(), 12);
}

TEST_F(BufferContents, RandomValuesAreFixedByTheirSeed) {
  EXPECT_EQ(data::random_bits(0, 0), 0xe220a8397b1dcdafU);  // the published first output of SplitMix64
  const std::string keys = "random = { count = 2, min = 0, max = 24, seed = 1104 }";
  const Doubles known{0.7737103700637817, 21.584762573242188};
  EXPECT_EQ(values("float v[];", keys), known);
  overrides.seed = 1;
  EXPECT_NE(values("float v[];", keys), known);
}

TEST_F(BufferContents, RandomIntegersIncludeTheirMaximumAndFloatsDoNot) {
  EXPECT_EQ(std::ranges::minmax(values("int v[];", "random = { count = 99, min = -1, max = 1 }")).max, 1);
  EXPECT_EQ(std::ranges::minmax(values("int v[];", "random = { count = 99, min = -1, max = 1 }")).min, -1);
  EXPECT_EQ(values("float v[];", "random = { count = 9, min = 1, max = 1.0000001 }"), Doubles(9, 1));
  EXPECT_EQ(values("float v[];", "random = { count = 9, min = 1.5, max = 3, whole = true }"), Doubles(9, 2));
  EXPECT_EQ(values("ivec2 v[];", "random = { count = 1, min = [3, -8], max = [3, -8] }"), (Doubles{3, -8}));
}

TEST(RandomContents, AreTheSameInBlocksAsOneByOne) {
  using numeric::Number;
  for (const auto& [low, high] : {std::pair(Number::of(0U), Number::of(255U)),
                                  {Number::of(0U), Number::of(UINT32_MAX)},
                                  {Number::of(INT32_MIN), Number::of(INT32_MAX - 1)},
                                  {Number::of(-7), Number::of(1000000006)},
                                  {Number::of(-3e38F), Number::of(3e38F)},
                                  {Number::of(1.0F), Number::of(1.0000002F)}}) {
    const data::Uniform uniform(low, high);
    std::vector<std::uint32_t> words(5003);
    uniform.fill(words, 11, 2, 3);
    for (std::size_t i = 0; i < words.size(); ++i)
      ASSERT_EQ(words[i], uniform(data::random_bits(11, 2 + (3 * i))).bits) << low.decimal() << " at " << i;
  }
}

TEST_F(BufferContents, AreSharedOnlyByPlansThatWouldMakeTheSame) {
  const model::Case test = read::load_case(
      find(write("case.toml",
                 "[buffer.A]\nrandom = { count = 4 }\n[buffer.B]\nfill = 'max_group_invocations'\ncount = 4" +
                     dispatch("#ifdef GL_ES\n#define T int\n#else\n#define T float\n#endif\n"
                              "layout(std430) buffer A { T a[]; }; layout(std430) buffer B { float b[]; };")))
          .at(0));
  KeptMemories kept;
  const auto memories = [&](const shader::Target& each) { return make_plan(test, each, &kept).job.memories; };
  const auto desktop = memories({});
  const auto es = memories({.language = {true, 320}});
  EXPECT_NE(es[0], desktop[0]);
  EXPECT_EQ(es[1], desktop[1]);
  EXPECT_NE(memories({.limits = {.group_invocations = 128}})[1], desktop[1]);
}

TEST_F(BufferContents, OfTheWrongTypeOrShapeAreRefusedAtTheirLine) {
  EXPECT_MENTIONS(error(with_block("int v[];", "values = [1,\n2.5]")), "case.toml:3: `B` needs a value of type int");
  EXPECT_MENTIONS(error(with_block("uint v[];", "values = [-1]")), "outside its range");
  EXPECT_MENTIONS(error(with_block("float v[];", "values = [1e39]")), "too large");
  EXPECT_MENTIONS(error(with_block("vec3 v[];", "values = [1, 2, 3, 0]")), "3 numbers for each vec3");
  EXPECT_MENTIONS(error(with_block("vec3 v[];", "values = [[1, 2]]")), "takes 3 numbers, but has 2");
  EXPECT_MENTIONS(error(with_block("Body v[];", "values = [{ id = 1, postion = [1, 2, 3] }]")),
                  "did you mean `position`?");
  EXPECT_MENTIONS(error(with_block("float v[4];", "values = [1]")), "has 4 elements");
  EXPECT_MENTIONS(error(with_block("float v[];", "values = [1, 2]\ncount = 1")), "never cut");
  EXPECT_MENTIONS(error(with_block("float v[];", "fill = 0")), "add a `count`");
  EXPECT_MENTIONS(error(with_block("float v[];", "fill = 0\nvalues = [1]")), "both `fill` and `values`");
  EXPECT_MENTIONS(error(with_block("float v[];", "randon = { count = 1, max = 2 }")), "did you mean `random`?");
  EXPECT_MENTIONS(error(with_block("float v[];", "random = { count = 1, min = 2, max = 1 }")), "below `max`");
  EXPECT_MENTIONS(error(with_block("vec4 v[];", "fill = 0\ncount = 1_000_000_000")), "the limits are");
}

TEST_F(BufferContents, FromNumpyAreConvertedByValue) {
  const auto read = [this](const std::string& type, const std::string& order, const std::string& shape,
                           const std::string& data) {
    write("in.npy", npy("{'descr': '" + type + "', 'fortran_order': " + order + ", 'shape': " + shape + ", }", data));
    return values("float v[];", "file = 'in.npy'");
  };
  EXPECT_EQ(read("|i1", "False", "(2, 3)", "\1\2\3\4\5\xfa"), (Doubles{1, 2, 3, 4, 5, -6}));
  EXPECT_EQ(read("|u1", "True", "(2, 3)", "\1\2\3\4\5\xfa"), (Doubles{1, 3, 5, 2, 4, 250}));
  EXPECT_EQ(read(">i2", "False", "()", "\xff\xfe"), (Doubles{-2}));
  EXPECT_EQ(read("<f2", "False", "(1,)", std::string("\0\xc0", 2)), (Doubles{-2}));
  EXPECT_EQ(read("<f8", "False", "(1,)", std::string("\0\0\0\0\0\0\xf8\x3f", 8)), (Doubles{1.5}));
  EXPECT_MENTIONS(error(with_block("int v[];", "file = 'in.npy'")), "1.5 is not a whole number");
}

TEST_F(BufferContents, FromRawBytesHoldThePadding) {
  write("in.bin", std::string("\1\0\0\0\2\0\0\0\3\0\0\0", 12));
  EXPECT_EQ(values("int v[];", "file = 'in.bin'"), (Doubles{1, 2, 3}));
  EXPECT_MENTIONS(error(with_block("ivec3 v[];", "file = 'in.bin'")), "has 12 bytes");
  EXPECT_MENTIONS(error(with_block("int v[];", "file = 'out.bin'")), "case.toml:2: there is no file out.bin");
}

TEST_F(BufferContents, AreSavedWithoutPaddingAndReadBack) {
  const Plan made = plan(with_block("Body v[];", "range = { count = 2 }"));
  save_buffers(made, made.job, folder / "saved");
  const std::string bytes = base::read_file(folder / "saved/B.position.npy", 1000);
  EXPECT_EQ(bytes.size(), 128 + 24);
  EXPECT_EQ(data::NpyArray(bytes, "").shape(), (std::vector<std::uint64_t>{2, 3}));
  EXPECT_EQ(values("Body v[];", "position.file = 'saved/B.position.npy'\nid.file = 'saved/B.id.npy'"), buffer(made));
}

TEST_F(BufferContents, OfImagesComeFromPngOrAsCodes) {
  write_png();
  const Plan made =
      plan(with_image("rgba8", "file = 'in.PNG'\nwrap = ['repeat', 'clamp_to_border']\nfilter = 'linear'"));
  EXPECT_EQ(buffer(made), (Doubles{255, 0, 51, 255, 1, 2, 3, 255}));
  const shader::ImageView& view = launch(made).bindings.at(0).image;
  EXPECT_EQ(view.shape.extent, (std::array<std::uint32_t, 3>{1, 2, 1}));
  EXPECT_EQ(view.sampler.wrap[1], shader::SamplerState::Wrap::clamp_to_border);
  EXPECT_EQ(view.sampler.filter, shader::SamplerState::Filter::linear);
  EXPECT_EQ(buffer(plan(with_image("r32f", "file = 'in.PNG'"))), (Doubles{1, 1.0F / 255}));
  EXPECT_EQ(buffer(plan(with_image("r16f", "size = [1, 1]\nfill = 2049"))), (Doubles{2048}));
  EXPECT_MENTIONS(error(with_image("r8", "size = [1, 1]\nfill = 1.0")), "with 255 for 1.0");
  EXPECT_MENTIONS(error(with_image("r8", "size = [1, 1]\nfill = 256")), "codes from 0 to 255");
  EXPECT_MENTIONS(error(with_image("r8", "size = [1, 1]\nformat = 'r32f'")), "takes r8");
  EXPECT_MENTIONS(error(with_image("r8", "fill = 0")), "needs a `size` with 2 numbers");
}

TEST_F(BufferContents, OfAnImageKeepTheShapeOfTheirArray) {
  write("in.npy", npy("{'descr': '|u1', 'fortran_order': False, 'shape': (2, 3)}", "\1\2\3\4\5\6"));
  const Plan made = plan(with_image("r8", "file = 'in.npy'"));
  EXPECT_EQ(made.buffers[0].image->extent, (std::array<std::uint32_t, 3>{3, 2, 1}));
  save_buffers(made, made.job, folder);
  EXPECT_EQ(data::NpyArray(base::read_file(folder / "picture.npy", 1000), "").shape(),
            (std::vector<std::uint64_t>{2, 3}));
  EXPECT_MENTIONS(error(with_image("r8", "file = 'in.npy'\nsize = [2, 3]")), "holds an image of 3 x 2");
}

TEST_F(BufferContents, DamagedFilesGiveAnErrorOrValuesButNeverACrash) {
  const std::string array = npy("{'descr': '<u2', 'fortran_order': True, 'shape': (2, 3), }", "abcdefghijkl");
  for (const auto& [name, whole] : {std::pair{"in.npy", array}, std::pair{"in.PNG", write_png()}}) {
    const std::string toml = with_image("r32f", std::string("file = '") + name + "'");
    int refused = 0;
    for (std::uint64_t round = 0; round < 500; ++round) {
      std::string bytes = whole;
      if (round < whole.size()) {
        bytes.resize(round);
      } else {
        bytes[data::random_bits(1, round) % bytes.size()] = static_cast<char>(data::random_bits(2, round));
      }
      write(name, bytes);
      const std::string message = error(toml);
      refused += message != "no error" ? 1 : 0;
      if (round < whole.size() / 2) {
        EXPECT_MENTIONS(message, name);
      }
    }
    EXPECT_GT(refused, 200);
  }
}

}  // namespace
}  // namespace glparity::plan
