#include <sys/wait.h>

#include <cmath>
#include <cstdlib>

#include "harness/api/tests/support.hpp"

namespace glparity {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST(Matchers, CanFail) {
  const std::vector<float> values{1, std::nextafter(2.0F, 3.0F), -0.0F};
  EXPECT_THAT(values, WithinUlp({1.0F, 2.0F, 0.0F}, 1));
  EXPECT_THAT(values, Not(WithinUlp({1.0F, 2.0F, 0.0F}, 0)));
  EXPECT_THAT(values, Not(WithinUlp({1.0F, 2.0F}, 1)));
  EXPECT_THAT(values, Not(BitExact({1.0F, values[1], 0.0F})));
  EXPECT_THAT(values, WithinAbs({1.25, 2.0, 0.0}, 0.25));
  EXPECT_THAT(values, Not(WithinAbs({1.3, 2.0, 0.0}, 0.25)));
  EXPECT_THAT(100.0F, WithinRel(101.0F, 0.01));
  EXPECT_THAT(100.0F, Not(WithinRel(102.0F, 0.01)));
  EXPECT_THAT(NAN, Not(WithinAbs(0.0F, 1e30)));
  EXPECT_THAT(NAN, WithinUlp(NAN, 0));
  EXPECT_THAT(find_mismatch(Buffer<float>(1), {NAN}, {}).value_or(""), HasSubstr("not written"));
  EXPECT_THAT(find_mismatch(std::vector<Body>{{{}, 1}}, std::vector<Body>{{{}, 2}}, {}).value_or(""),
              HasSubstr("[0].mass: 1 (0x3f800000), expected 2 (0x40000000)"));
}

GLPARITY_CASES(Cases, GLPARITY_SOURCE_DIR "/examples/affine/cases");

// The tests below run these in a process of their own.
GLPARITY_TEST(DISABLED_Sample, Passes) { SUCCEED(); }
GLPARITY_TEST(DISABLED_Sample, Skips) { throw Unsupported("needs more"); }
GLPARITY_TEST(DISABLED_Sample, FailsAndThenSkips) {
  ADD_FAILURE() << "[  SKIPPED ]";
  throw Unsupported("needs more");
}
GLPARITY_CASES(DISABLED_Missing, "no such folder");

/// The exit code of this program for those tests, with no EGL driver.
int run_samples(const std::string& filter, const std::string& options = "") {
  const std::string command = "__EGL_VENDOR_LIBRARY_FILENAMES=/nonexistent /proc/" + std::to_string(getpid()) +
                              "/exe --gtest_also_run_disabled_tests '--gtest_filter=DISABLED_" + filter + "' " +
                              options + " >/dev/null 2>&1";
  return WEXITSTATUS(std::system(command.c_str()));  // NOLINT(bugprone-command-processor): the text is all ours
}

TEST(GoogleTest, NeverLetsASkipHideAFailure) {
  EXPECT_EQ(run_samples("Sample.Passes/*", "--skip-exits-77"), 0);
  EXPECT_EQ(run_samples("Sample.Passes/gl4_5"), 0);
  EXPECT_EQ(run_samples("Sample.Passes/gl4_5", "--skip-exits-77"), 77);
  EXPECT_EQ(run_samples("Sample.Passes/cpu", "--skip-exits-77 --on gl4.5"), 77);
  EXPECT_EQ(run_samples("Sample.Passes/gl4_5", "--skip-exits-77 --require gl4.5"), 1);
  EXPECT_EQ(run_samples("Sample.Passes/cpu", "--require=hardware"), 1);
  EXPECT_EQ(run_samples("Sample.Passes/gl4_5", "--device nothing"), 1);
  EXPECT_EQ(run_samples("Sample.Skips/cpu", "--skip-exits-77"), 77);
  EXPECT_EQ(run_samples("Sample.Skips/cpu", "--require cpu"), 1);
  EXPECT_EQ(run_samples("Sample.FailsAndThenSkips/cpu", "--skip-exits-77"), 1);
  EXPECT_EQ(run_samples("Sample.Absent", "--skip-exits-77"), 2);
  EXPECT_EQ(run_samples("Missing.*"), 1);
}

int plain_main(std::vector<std::string> words, const std::function<bool(Backend&)>& test) {
  words.insert(words.begin(), "program");
  std::vector<char*> argv(words.size() + 1);
  std::ranges::transform(words, argv.begin(), [](std::string& word) { return word.data(); });
  return run_main(static_cast<int>(words.size()), argv.data(), test);
}

TEST(PlainMain, ReturnsTheCodesOfTheCommandLine) {
  const auto skip = [](Backend&) -> bool { throw Unsupported("needs more"); };
  EXPECT_EQ(plain_main({"--on", "cpu"}, [](Backend& backend) { return backend.name() == "cpu"; }), 0);
  EXPECT_EQ(plain_main({"--on=cpu"}, [](Backend&) { return false; }), 1);
  EXPECT_EQ(plain_main({"--on=cpu"}, [](Backend&) -> bool { throw std::logic_error("wrong"); }), 1);
  EXPECT_EQ(plain_main({"--on=cpu"}, skip), 77);
  EXPECT_EQ(plain_main({"--on=cpu", "--require=cpu"}, skip), 1);
  EXPECT_EQ(plain_main({"--on=gpu"}, skip), 2);
  EXPECT_EQ(plain_main({"--on"}, skip), 2);
}

}  // namespace
}  // namespace glparity
