#include <array>

#include "harness/api/tests/support.hpp"
#include "harness/base/test_support.hpp"

namespace glparity {
namespace {

Pipeline mapping(const std::string& expression, const Buffer<float>& in, const Buffer<float>& out) {
  KernelBuilder builder;
  builder.argument("x", in).argument("y", out) << "y[i] = " + expression + ";";
  return builder.over(in.size());
}

GLPARITY_TEST(Snapshots, AreWrittenOnlyOnRequest) {
  const base::ScratchFolder folder;
  const Buffer<float> in{1, 2, 5, 7};
  const Buffer<float> out(4);
  const auto verify = [&](Backend& on, const std::string& expression) {
    return on.verify(mapping(expression, in, out), Checks().matches_snapshot(out, folder.path / "thirds"));
  };
  EXPECT_EQ(verify(backend, "x[i] / 3.0").cause, RunResult::Cause::reference);
  EXPECT_TRUE(std::filesystem::is_empty(folder.path));

  std::array<std::string, 2> words{"test", "--update-snapshots"};
  std::array arguments{words[0].data(), words[1].data()};
  int count = 2;
  Backend updating = BackendChoice(count, arguments.data()).open("cpu");
  EXPECT_EQ(count, 1);
  EXPECT_THAT(verify(updating, "x[i] / 3.0"), Passes());
  EXPECT_THAT(verify(backend, "x[i] * 0.33333334"), Passes());
  EXPECT_EQ(verify(backend, "x[i] * 0.3333").cause, RunResult::Cause::reference);
}

GLPARITY_TEST(Diff, ComparesTwoPipelinesOnTheInputsOfTheFirst) {
  const Buffer<float> in{1, 2, 5, 7};
  const Buffer<float> out(4);
  const auto diff = [&](const std::string& expression) {
    return backend.diff(mapping("x[i] / 3.0", in, out), mapping(expression, {0, 0, 0, 0}, Buffer<float>(4)));
  };
  EXPECT_EQ(diff("x[i] / 3.0").difference, RunResult::Difference::identical);
  EXPECT_EQ(diff("x[i] * 0.33333334").difference, RunResult::Difference::rounding);
  EXPECT_THAT(diff("x[i] * 0.33333334"), Passes());
  EXPECT_EQ(diff("x[i] * 0.3333").difference, RunResult::Difference::different);
  EXPECT_FALSE(diff("x[i] * 0.3333").passed());
}

}  // namespace
}  // namespace glparity
