#include "harness/shrink/shrink.hpp"

#include <gmock/gmock.h>

#include <csignal>

#include "harness/base/files.hpp"
#include "harness/plan/case_fixture.hpp"

namespace glparity::shrink {
namespace {

/// Its compiler dies of one word, before it looks at anything else.
class Fragile final : public runtime::Executor {
 public:
  [[nodiscard]] const runtime::BackendInfo& info() const override { return info_; }

  std::optional<std::string> compile_log(const shader::PreparedSource& source) override {
    if (source.files.front().text.find("atomicXor") != std::string::npos) raise(SIGKILL);
    return "no";
  }
  void run(const runtime::Job& job) override {
    for (const runtime::Step& step : job.steps) compile_log(std::get<runtime::Launch>(step).module->source);
  }

 private:
  runtime::BackendInfo info_{.name = "gl4.5"};
};

using Shrinking = plan::CaseFixture;

TEST_F(Shrinking, ACrashKeepsAValidKernel) {
  const std::filesystem::path file = write(
      "case.toml", "[buffer.B]\nvalues = [1, 2]" + dispatch("layout(std430) buffer B { int b[]; };",
                                                            "int k = 2;\natomicXor(b[0], k);\natomicAdd(b[1], 1);"));
  const Shrunk shrunk =
      shrink(find(file).at(0), {.out = folder, .run = {.backends = {"gl4.5"}, .open = [](const std::string&) {
                                                         return std::make_unique<Fragile>();
                                                       }}});
  ASSERT_EQ(shrunk.result.status, model::Status::crash);
  EXPECT_THAT(base::read_text(shrunk.file, 1 << 20),
              testing::AllOf(testing::HasSubstr("atomicXor"), testing::Not(testing::HasSubstr("atomicAdd"))));
  EXPECT_NO_THROW(plan_file(shrunk.file));
}

}  // namespace
}  // namespace glparity::shrink
