#include "harness/run/run_suite.hpp"

#include <gmock/gmock.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <map>

#include "harness/base/files.hpp"
#include "harness/base/test_support.hpp"
#include "harness/judge/policy.hpp"
#include "harness/report/json.hpp"
#include "harness/run/selection.hpp"

namespace glparity::run {

using base::ScratchFolder;
using model::Result;
using model::Status;
using read::CaseRef;

namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class IdleBackend final : public runtime::Executor {
 public:
  explicit IdleBackend(const std::string& name) : info_{.name = name, .device = "softgpu", .driver = "1.0"} {}
  [[nodiscard]] const runtime::BackendInfo& info() const override { return info_; }
  void run(const runtime::Job& /*job*/) override {}
  std::optional<std::string> compile_log(const shader::PreparedSource& /*source*/) override { return std::nullopt; }

 private:
  runtime::BackendInfo info_;
};

/// Cases that do what their names say, but only on gl4.4, the second of three backends.
class SuiteTest : public testing::Test {
 protected:
  SuiteTest() {
    options.backends = {"gl4.3", "gl4.4", "gl4.5"};
    options.open = [](const std::string& name) {
      if (name == "gl4.6") throw Unsupported("too new");
      return std::make_unique<IdleBackend>(name);
    };
    options.reports = {.json = folder.path / "results.json", .out = terminal.get()};
  }

  [[nodiscard]] Result act(const std::string& name, const Link& link) const {
    const bool first_time = !std::filesystem::exists(folder.path / name);
    folder.write(name, "");
    if (name.starts_with("found")) link.announce({{.kind = analysis::FindingKind::integer, .message = "by 0"}});
    if (name == "found, then dies") raise(SIGKILL);
    if (name == "dies") std::fputs("last words", stderr);
    if (name == "dies") raise(SIGKILL);
    if (name == "hangs") link.enter("waiting in vain");
    if (name == "hangs") link.set_timeout(0.05);
    if (name == "interrupts") kill(getppid(), SIGINT);
    if (name == "kills") kill(getppid(), SIGKILL);
    if (name == "hangs" || name == "interrupts" || name == "kills") pause();
    if (name == "malformed") throw InputError("malformed.toml", 3, "unbound block");
    if (name == "fails" || (name == "flaky" && first_time))
      return {.status = Status::fail, .cause = model::Cause::driver};
    if (name == "racy" && first_time)
      return {.status = Status::fail, .cause = model::Cause::unknown, .findings = {analysis::Finding{}}};
    return {};
  }

  int run(const std::vector<std::string>& names) {
    Suite suite{.run = [this](const CaseRef& ref, runtime::Executor& backend, const Link& link) {
      return backend.info().name == "gl4.4" ? act(ref.name, link) : Result{};
    }};
    for (const std::string& name : names) suite.cases.push_back({.name = name});
    return run_suite(suite, options);
  }

  [[nodiscard]] report::Report report() const { return report::read_report(options.reports.json); }

  /// Every result but the plain passes.
  [[nodiscard]] std::vector<std::string> remarkable() const {
    std::vector<std::string> lines;
    for (const Result& result : report().results) {
      if (result.status == Status::pass && !result.expectation) continue;
      lines.push_back(result.name() + " " + std::string(name_of(result.status)));
      if (result.expectation) lines.back() += " " + std::string(name_of(*result.expectation));
    }
    return lines;
  }

  void expect_each_once(std::size_t results) const {
    std::map<std::string, int> counts;
    for (const Result& result : report().results) EXPECT_EQ(++counts[result.name()], 1) << result.name();
    EXPECT_EQ(counts.size(), results);
    EXPECT_EQ(waitpid(-1, nullptr, WNOHANG), -1) << "a worker is left";
  }

  ScratchFolder folder;
  report::File terminal{std::tmpfile()};
  RunOptions options;
};

TEST_F(SuiteTest, ADeadOrHungWorkerCostsOneResult) {
  for (const std::size_t workers : {1, 3}) {
    options.workers = workers;
    EXPECT_EQ(run({"a", "dies", "b", "hangs", "c"}), 1);
    EXPECT_THAT(remarkable(), ElementsAre("dies@gl4.4 crash", "hangs@gl4.4 timeout"));
    expect_each_once(15);
    const Result crash = report().results.at(4);
    EXPECT_EQ(crash.log, "last words");
    EXPECT_EQ(crash.device, "softgpu");
    EXPECT_THAT(crash.message, HasSubstr("signal 9"));
    for (const Result& result : report().results)
      EXPECT_EQ(std::ranges::count(result.advice, "it was waiting in vain"), result.status == Status::timeout ? 1 : 0);
  }
}

TEST_F(SuiteTest, ACrashHidesNoFinding) {
  EXPECT_EQ(run({"found, then dies", "dies", "a"}), 1);
  EXPECT_THAT(remarkable(), ElementsAre("found, then dies@gl4.4 fail", "dies@gl4.4 crash"));
  const Result found = report().results.at(1);
  EXPECT_EQ(found.cause, model::Cause::kernel);
  EXPECT_THAT(found.message, HasSubstr("by 0"));
  EXPECT_THAT(found.log, HasSubstr("signal 9"));
  expect_each_once(9);
}

TEST_F(SuiteTest, AnInterruptKeepsWhatIsFinished) {
  options.expectations.write_baseline = folder.path / "new.txt";
  EXPECT_EQ(run({"a", "b", "interrupts", "c"}), 128 + SIGINT);
  expect_each_once(7);
  EXPECT_FALSE(report().run.complete);
  EXPECT_FALSE(std::filesystem::exists(options.expectations.write_baseline));
}

TEST_F(SuiteTest, AKilledRunLeavesItsResultsAndNoWorker) {
  prctl(PR_SET_CHILD_SUBREAPER, 1);  // orphans come to this process, which can then wait for them
  if (fork() == 0) _exit(run({"a", "b", "kills", "c"}));
  int killed = 0;
  for (int status = 0; wait(&status) > 0;) killed += WIFSIGNALED(status) ? 1 : 0;
  EXPECT_EQ(killed, 2);
  expect_each_once(7);
  EXPECT_FALSE(report().run.complete);
}

TEST_F(SuiteTest, ARerunSpotsAFlakeButNotOneWithAFinding) {
  EXPECT_EQ(run({"flaky"}), 0);
  EXPECT_THAT(remarkable(), ElementsAre("flaky@gl4.4 fail flake"));
  options.expectations.flakes = {folder.write("flakes.txt", "# known\n^fails@\nracy\n")};
  EXPECT_EQ(run({"fails", "racy"}), 1);
  EXPECT_THAT(remarkable(), ElementsAre("fails@gl4.4 fail flake", "racy@gl4.4 fail"));
}

TEST_F(SuiteTest, AWrittenBaselineMakesTheSameRunPass) {
  options.expectations.write_baseline = folder.path / "fails.txt";
  EXPECT_EQ(run({"a", "dies", "fails", "hangs"}), 1);
  EXPECT_EQ(base::read_file(folder.path / "fails.txt", 999),
            "dies@gl4.4,Crash\nfails@gl4.4,Fail\nhangs@gl4.4,Timeout\n");
  options.expectations = {.baseline = folder.path / "fails.txt"};
  EXPECT_EQ(run({"a", "dies", "fails", "hangs"}), 0);
}

TEST_F(SuiteTest, ABaselineCoversOnlyWhatItNames) {
  options.expectations.baseline = folder.write("fails.txt", "a@gl4.3,Fail\ndies@gl4.4,Fail\nmalformed@gl4.4,Fail\n");
  EXPECT_EQ(run({"a"}), 1);
  EXPECT_THAT(remarkable(), ElementsAre("a@gl4.3 pass unexpected-pass"));
  EXPECT_EQ(run({"dies"}), 1);
  EXPECT_EQ(run({"malformed", "b"}), 2);
  expect_each_once(6);
}

TEST_F(SuiteTest, AListedBugNeedNotShowInAnotherStage) {
  options.backends = {"gl4.3"};
  options.expectations = {.baseline = folder.write("fails.txt", "a@gl4.3,Fail\n"), .other_stage = true};
  EXPECT_EQ(run({"a"}), 0);
  options.expectations.other_stage = false;
  EXPECT_EQ(run({"a"}), 1);
}

TEST_F(SuiteTest, SkipsAreNotRun) {
  folder.write("lists/more.txt", "dies@gl4\\.\\d\r\n");
  options.expectations.skips = {folder.write("lists/skips.txt", "\xEF\xBB\xBFmore.txt\r\n")};
  EXPECT_EQ(run({"dies"}), 77);
  EXPECT_FALSE(std::filesystem::exists(folder.path / "dies"));
}

TEST_F(SuiteTest, RequiringABackendTurnsItsSkipIntoAFailure) {
  options.backends = {"gl4.6"};
  EXPECT_EQ(run({"a"}), 77);
  options.backends = {"gl4.5", "gl4.6"};
  options.required = {"gl4.5"};
  EXPECT_EQ(run({"a"}), 0);
  for (const auto& [name, why] :
       {std::pair{"gl4.6", "too new"}, {"cpu", "--on"}, {"hardware", "softgpu is a software"}}) {
    options.required = {name};
    EXPECT_EQ(run({"a"}), 1);
    EXPECT_THAT(report().run.problems, ElementsAre(HasSubstr(why)));
  }
}

TEST(Baselines, KeepReasonsAndRefuseBadLines) {
  const std::string text =
      "# driver: Mesa 22\n\n# log is\n# too rough\nlog@gl4.5,Fail,0.25\nlog2@gl4.5,Crash\n\nsin@gl4.5,Timeout\n";
  const Baseline baseline = parse_baseline(parse_baseline(text, "a.txt").text(), "b.txt");
  EXPECT_EQ(baseline.driver, "Mesa 22");
  EXPECT_EQ(baseline.find("log2@gl4.5")->reason, "log is too rough");
  EXPECT_EQ(baseline.find("sin@gl4.5")->reason, "");
  for (const char* bad : {"a,Fail\na,Fail", "\na,Failed", "# b\na"}) {
    EXPECT_THAT(base::input_error_of([&] { parse_baseline(bad, "a.txt"); }), testing::StartsWith("a.txt:2: "));
  }
  EXPECT_GT(base::count_refused_mutations(text, [](const std::string& damaged) { parse_baseline(damaged, "a.txt"); }),
            200);
}

TEST(Baselines, OneOfAFolderIsChosenByTheDriver) {
  const ScratchFolder folder;
  folder.write("a-fails.txt", "# driver: llvmpipe.*Mesa 22\\.\n");
  folder.write("b-fails.txt", "# driver: NVIDIA\n");
  const std::vector<report::BackendRecord> backends{{"cpu", "Xeon"},
                                                    {"gl4.5", "llvmpipe (LLVM 15)", "4.5 Mesa 22.3.6"}};
  EXPECT_THAT(Expectations({.baseline = folder.path}).choose_baselines(backends, {}),
              ElementsAre("baseline for gl4.5: " + (folder.path / "a-fails.txt").string()));
}

TEST(PatternLists, RefuseBadLinesAndCycles) {
  const ScratchFolder folder;
  const auto read = [&](const std::string& text) { Patterns().add_file(folder.write("list.txt", text)); };
  EXPECT_THAT(base::input_error_of([&] { read("fine\na@cpu,Fail"); }), HasSubstr("list.txt:2: "));
  EXPECT_THAT(base::input_error_of([&] { read("(open"); }), HasSubstr("list.txt:1: "));
  EXPECT_THAT(base::input_error_of([&] { read("list.txt"); }), HasSubstr("includes itself"));
  EXPECT_GT(base::count_refused_mutations("# c\n^math/(sin|cos)/.*@gl4\\.[3-6]$\n(a+)+b{2,3}\n", read), 100);
}

TEST(Shards, HoldEveryCaseOnceWhateverElseIsSelected) {
  std::vector<CaseRef> cases(300);
  for (std::size_t i = 0; i < cases.size(); ++i) cases[i].name = "math/" + std::to_string(i);
  std::map<std::string, int> counts;
  for (std::uint32_t index = 1; index <= 3; ++index) {
    const std::vector<CaseRef> shard = select_cases(cases, {.shard = report::Shard{index, 3}});
    EXPECT_NEAR(static_cast<double>(shard.size()), 100, 30);
    for (const CaseRef& ref : shard) EXPECT_EQ(++counts[ref.name], 1);
    EXPECT_EQ(select_cases({shard.back()}, {.shard = report::Shard{index, 3}}).size(), 1);
  }
  EXPECT_EQ(counts.size(), cases.size());
  for (const char* bad : {"0/2", "3/2", "1", "1/", "a/b", "-1/2"}) EXPECT_THROW(parse_shard(bad), InputError) << bad;
}

TEST(Allowances, CoverByKindBuiltinOrPlace) {
  const auto covers = [](const std::string& text) {
    const analysis::Finding finding{
        .kind = analysis::FindingKind::domain, .file = "lib/life.glsl", .line = 47, .builtin = "smoothstep"};
    return judge::FindingPolicy().allow({&text, 1}, "--allow").allows(finding);
  };
  for (const char* text : {"domain", "domain:smoothstep", "domain@life.glsl:47", "domain:smoothstep@lib/life.glsl"}) {
    EXPECT_TRUE(covers(text)) << text;
  }
  for (const char* text : {"race", "domain:pow", "domain@life.glsl:48", "domain@fe.glsl:47"})
    EXPECT_FALSE(covers(text)) << text;
  EXPECT_THAT(base::input_error_of([&] { covers("rase"); }), HasSubstr("`race`"));
  EXPECT_THROW(covers("domain@life.glsl:x"), InputError);
}

}  // namespace
}  // namespace glparity::run
