#include "harness/random/inquiry.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <set>
#include <utility>

#include "harness/backends/cpu/cpu_backend.hpp"
#include "harness/base/files.hpp"
#include "harness/front/glsl/compile.hpp"
#include "harness/random/campaign.hpp"
#include "harness/random/generator.hpp"
#include "harness/random/kernel_case.hpp"
#include "harness/random/worker_driver.hpp"
#include "harness/run/bundled.hpp"

namespace glparity::random {
namespace {

using numeric::Number;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

/// The backend `cpu` with a planted fault, which gets the text of each kernel first.
class Faulty final : public runtime::Executor {
 public:
  using Fault = std::function<void(std::string& text)>;

  explicit Faulty(Fault fault) : fault_(std::move(fault)) { info_.name = "faulty"; }

  [[nodiscard]] const runtime::BackendInfo& info() const override { return info_; }
  std::optional<std::string> compile_log(const shader::PreparedSource&) override { return std::nullopt; }

  void run(const runtime::Job& job) override {
    runtime::Job changed = job;
    auto& module = std::get<runtime::Launch>(changed.steps.front()).module;
    std::string text = module->source.files.front().text;
    fault_(text);
    module = glsl::compile({.units = {{"faulty.comp", text}}}, info_.target);
    cpu::make_cpu_backend({.threads = 1})->run(changed);
  }

 private:
  Fault fault_;
  runtime::BackendInfo info_;
};

std::unique_ptr<Driver> driver_with(const Faulty::Fault& fault, double timeout = 60) {
  return std::make_unique<WorkerDriver>([fault] { return std::make_unique<Faulty>(fault); }, timeout);
}

Faulty::Fault macro(const std::string& definition) {
  return [definition](std::string& text) { text.insert(text.find("void main"), "#define " + definition + "\n"); };
}

Faulty::Fault signal_on(const std::string& word, int signal) {
  return [=](const std::string& text) {
    if (text.find(word) != std::string::npos) raise(signal);
  };
}

template <class T>
Tree input(T value) {
  return {.shape = {numeric::scalar_of<T>},
          .input = std::make_shared<Input>(Input{.values = std::vector(lanes, Number::of(value))})};
}

Tree call(std::string_view name, const Tree& argument) {
  return {argument.shape, std::string(name) + "($0)", {argument}, name};
}

std::optional<Incident> inquire_into(std::vector<Tree> results, Driver& driver) {
  Specimen specimen({.results = std::move(results)}, {});
  return inquire(specimen, driver, {}, known_bugs(), 60);
}

const std::vector<Tree>& with_a_floor() {
  static const Tree x = input(1.25F);
  static const Tree wrong = call("floor", {.text = "($0 * $1)", .operands = {x, x}});
  static const std::vector<Tree> results{call("sqrt", x),
                                         {.text = "float $t = $0;\n$t += $1;\n$t", .operands = {x, wrong}}};
  return results;
}

TEST(Inquiry, LeavesOnlyTheWrongOperation) {
  EXPECT_FALSE(inquire_into(with_a_floor(), *driver_with([](std::string&) {})));
  const Incident incident = inquire_into(with_a_floor(), *driver_with(macro("floor ceil"))).value();
  EXPECT_THAT(incident.causes, IsEmpty());
  EXPECT_EQ(listing(incident.kernel, 0), "highp float a0 = /* from a buffer */ 1.5625;\nresults[i].r0 = floor(a0);\n");
  EXPECT_EQ(incident.failure.text, "results[0].r0 is 2 (0x40000000), allowed 1");
}

TEST(Inquiry, ShrinksACrashAndAHang) {
  for (const auto& [signal, kind] : {std::pair(SIGKILL, Failure::Kind::crash), {SIGSTOP, Failure::Kind::hang}}) {
    const Incident incident = inquire_into(with_a_floor(), *driver_with(signal_on("floor", signal), 1)).value();
    EXPECT_EQ(incident.failure.kind, kind);
    EXPECT_THAT(listing(incident.kernel, 0), AllOf(HasSubstr("r0 = floor(a0);"), Not(HasSubstr("sqrt"))));
  }
}

constexpr double large = 18984214.97;

TEST(Inquiry, KnowsABugByItsCause) {
  const auto driver = driver_with(macro("trunc(x) (abs(x) > 16777216.0 ? x : trunc(x))"));
  const Incident incident = inquire_into({call("trunc", input(large))}, *driver).value();
  EXPECT_THAT(incident.causes, ElementsAre("trunc-large"));
}

TEST(Inquiry, TakesNoOtherWrongValueForThatBug) {
  const auto driver = driver_with(macro("trunc(x) (x == 1.5 ? 7.0 : abs(x) > 16777216.0 ? x : trunc(x))"));
  ASSERT_TRUE(driver->has_bug("trunc-large"));
  // Not even where the known bug is in the same kernel, and is the first to be seen.
  const Incident incident = inquire_into({call("trunc", input(large)), call("trunc", input(1.5))}, *driver).value();
  EXPECT_THAT(incident.causes, IsEmpty());
  EXPECT_THAT(incident.failure.text, AllOf(HasSubstr(" is 7 "), HasSubstr("allowed 1")));
}

TEST(Inquiry, KnowsNoBugOnADriverThatPassesItsCase) {
  const auto driver = driver_with(macro("trunc(x) (x > 1e9 ? x : trunc(x))"));
  ASSERT_FALSE(driver->has_bug("trunc-large"));
  EXPECT_THAT(inquire_into({call("trunc", input(2e9 + 0.5))}, *driver).value().causes, IsEmpty());
}

TEST(Inquiry, CutsAProgramToTheWrongStatement) {
  const auto driver = driver_with(macro("atomicMax atomicMin"));
  std::optional<Incident> incident;
  for (std::uint64_t seed = 0; seed < 1000 && !incident; ++seed) {
    const TreeKernel kernel = random_kernel(seed, {});
    if (case_text(kernel).find("atomicMax") == std::string::npos) continue;
    Specimen specimen(kernel, {});
    incident = inquire(specimen, *driver, {}, {}, 60);
  }
  const std::string text = listing(incident.value().kernel, 0);
  EXPECT_THAT(text, HasSubstr("atomicMax"));
  EXPECT_LE(std::ranges::count(text, '\n'), 4) << text;
}

TEST(KnownBugs, EachHasACase) {
  for (const KnownBug& bug : known_bugs())
    EXPECT_TRUE(exists(run::bundled_suites() / "driver-bugs" / (std::string(bug.name) + ".toml"))) << bug.name;
}

/// It takes the language of each kernel, which a backend in a worker does not.
class Cpu final : public Driver {
 public:
  explicit Cpu(const shader::Target& target) : info_{.target = target} {}

  [[nodiscard]] const runtime::BackendInfo& info() const override { return info_; }
  bool has_bug(std::string_view /*name*/) override { return false; }

  std::optional<Failure> run(const std::string& text, const runtime::Job& job) override {
    runtime::Job other = plan_of(text, info_.target).job;
    other.memories = job.memories;
    cpu::make_cpu_backend({.threads = 1})->run(other);
    return std::nullopt;
  }

 private:
  runtime::BackendInfo info_;
};

TEST(KnownBugs, EachRewriteIsEquivalent) {
  std::set<std::string_view> tried;
  for (std::uint64_t seed = 0; seed < 1000; ++seed) {
    const shader::Target target{.language = seed % 2 == 0 ? shader::Language{true, 320} : shader::Language{}};
    const TreeKernel kernel = random_kernel(seed, dialect_of(target));
    for (const KnownBug& bug : known_bugs()) {
      if (tried.contains(bug.name)) continue;
      const TreeKernel other = avoiding(bug, kernel, target);
      if (listing(other, 0) == listing(kernel, 0)) continue;
      tried.insert(bug.name);
      Cpu driver(target);
      const std::optional<Failure> failure = Specimen(kernel, target).try_on(driver, other);
      EXPECT_FALSE(failure) << bug.name << ", seed " << seed << ": " << failure->text;
    }
  }
  EXPECT_GE(tried.size(), 20U);
}

class Campaigns : public testing::Test {
 protected:
  ~Campaigns() override { std::filesystem::remove_all(folder); }

  const std::filesystem::path folder = testing::TempDir() + "random-" + std::to_string(getpid());
  Drivers drivers;
};

TEST_F(Campaigns, GoOnAfterACrashAndLeaveItsCase) {
  drivers.push_back(driver_with(signal_on("switch", SIGKILL)));
  std::uint64_t first = 0;
  const auto switches = [](std::uint64_t seed) {
    return case_text(random_kernel(seed, {})).find("switch") != std::string::npos;
  };
  while (!switches(first) || switches(first + 1) || random_kernel(first, {}).is_program()) ++first;
  std::string said;
  const Tally tally = run_campaign(
      drivers,
      {.first = first, .count = 2, .bugs = {}, .out = folder, .say = [&](const std::string& lines) { said += lines; }});
  EXPECT_EQ(tally.kernels, 2U);
  EXPECT_EQ(tally.unexplained, 1U);
  EXPECT_THAT(said, AllOf(HasSubstr("UNEXPLAINED crash"), HasSubstr("signal 9")));
  EXPECT_THAT(base::read_text(folder / (std::to_string(first) + "-faulty.toml"), 1 << 20), HasSubstr("switch"));
}

}  // namespace
}  // namespace glparity::random
