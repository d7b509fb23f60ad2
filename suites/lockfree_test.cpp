// The lock-free suite has teeth: each faulty twin is caught, and so is each barrier that is taken out.
#include <gmock/gmock.h>

#include <filesystem>
#include <set>

#include "harness/backends/cpu/cpu_backend.hpp"
#include "harness/base/files.hpp"
#include "harness/base/test_support.hpp"
#include "harness/plan/planner.hpp"
#include "harness/read/load.hpp"
#include "harness/run/trial.hpp"

namespace glparity::suites {
namespace {

namespace fs = std::filesystem;

const fs::path source_root = GLPARITY_SOURCE_DIR;

std::string text_of(const fs::path& file) { return base::read_file(file, 1 << 20); }

/// "kernel: ", the message and the findings of a case's last variant on `cpu`, as GLSL ES 3.10. Empty for a clean pass.
std::string complaints_about(const fs::path& file, const model::Overrides& overrides = {}) {
  const model::Case test = read::load_case(read::find_cases(std::vector{file}, overrides).back(), overrides);
  run::Trial trial([&test](const shader::Target& /*cpu*/) { return plan::make_plan(test, {.language = {true, 310}}); },
                   run::trial_options(test));
  const model::Result result = trial.run(*cpu::make_cpu_backend()).result;
  std::string text;
  if (result.status != model::Status::pass) text = std::string(name_of(result.cause.value())) + ": " + result.message;
  for (const analysis::Finding& finding : result.findings) text += "\n" + analysis::headline(finding);
  return text;
}

struct Twin {
  const char* test;
  const char* fault;
  const char* complaint;  ///< a regular expression
};

const std::vector<Twin> twins{
    {"hash-table", "FAULT_PLAIN_CLAIM", "^kernel: .*race on `table"},
    {"hash-table", "FAULT_CLAIM_IN_TWO_STEPS", "^kernel: under schedule .*`counts`"},
    {"last-block", "FAULT_CLEARED_AT_THE_START", "^kernel: .*race on `finished`"},
    {"last-block", "FAULT_FENCE_FOR_THE_GROUP", "^kernel: .*race on `partials"},
    {"last-block", "FAULT_FENCE_BY_ONE", "^kernel: .*race on `partials"},
    {"linked-list", "FAULT_LINKED_TOO_LATE", "^kernel: .*race on `links"},
    {"linked-list", "FAULT_WALK_FROM_THE_HEAD", "^kernel: .*race on `heads"},
    {"look-back-scan", "FAULT_NOT_COHERENT", "^kernel: .*must also be `coherent`"},
    {"look-back-scan", "FAULT_TILE_BY_GROUP_ID", "^\n.*warning: forward-progress"},
    {"radix-sort", "FAULT_RANK_BY_TICKET", "^kernel: under schedule 1"},
    {"tree-refit", "FAULT_FENCE_AFTER_THE_ATOMIC", "^kernel: .*race on `nodes"},
    {"tree-refit", "FAULT_FIRST_GOES_ON", "^kernel: .*race on `nodes"},
    {"union-find", "FAULT_PLAIN_LINK", "^kernel: .*race on `parents"},
    {"union-find", "FAULT_LABELLED_TOO_EARLY", "^kernel: .*race on `parents"},
    {"work-queue", "FAULT_REFUSAL_IGNORED", "^kernel: under schedule .*`total`"},
    {"work-queue", "FAULT_STATE_IGNORED", "^kernel: .*race on `slots"},
};

TEST(LockFreeSuite, PassesWithoutAWarning) {
  for (const fs::path& file : fs::directory_iterator(source_root / "suites/lockfree")) {
    EXPECT_EQ(complaints_about(file), "") << file;
  }
}

TEST(LockFreeSuite, CatchesEveryFaultyTwin) {
  std::set<std::string> faults;
  for (const Twin& twin : twins) {
    const fs::path file = source_root / "suites/lockfree" / (std::string(twin.test) + ".toml");
    EXPECT_THAT(complaints_about(file, {.defines = {{twin.fault, "1"}}}), testing::ContainsRegex(twin.complaint))
        << twin.fault;
    faults.insert(twin.fault);
  }
  for (const fs::path& kernel : fs::directory_iterator(source_root / "kernels/lockfree")) {
    const std::string text = text_of(kernel);
    for (std::size_t at = 0; (at = text.find("FAULT_", at)) != std::string::npos; ++at) {
      EXPECT_THAT(faults, testing::Contains(text.substr(at, text.find_first_of(")\n", at) - at)));
    }
  }
}

/// The cases that run a kernel, or one that includes it.
std::vector<fs::path> cases_with(const fs::path& root, const std::string& kernel) {
  std::set<std::string> names{kernel};
  for (const fs::path& other : fs::directory_iterator(root / "kernels/lockfree")) {
    if (text_of(other).find('"' + kernel + '"') != std::string::npos) names.insert(other.filename());
  }
  std::vector<fs::path> files;
  for (const fs::path& file : fs::directory_iterator(root / "suites/lockfree")) {
    const std::string text = text_of(file);
    if (std::ranges::any_of(names, [&text](const std::string& name) { return text.find(name) != std::string::npos; }))
      files.push_back(file);
  }
  return files;
}

TEST(LockFreeSuite, MissesNoBarrierThatIsTakenOut) {
  const base::ScratchFolder scratch;
  for (const char* const folder : {"kernels/lockfree", "suites/lockfree"}) {
    fs::create_directories(scratch.path / folder);
    fs::copy(source_root / folder, scratch.path / folder);
  }
  int removed = 0;
  for (const fs::path& kernel : fs::directory_iterator(source_root / "kernels/lockfree")) {
    const std::string name = kernel.filename();
    const std::string text = text_of(kernel);
    // Those of the faulty twins share their line with other code, or are of another kind.
    for (const std::string call : {"  barrier();\n", "  memoryBarrierBuffer();\n", "  memoryBarrierShared();\n"}) {
      for (std::size_t at = 0; (at = text.find(call, at)) != std::string::npos; ++at, ++removed) {
        scratch.write("kernels/lockfree/" + name, std::string(text).replace(at, call.size(), "\n"));
        // Only the text of ES 3.10 needs a memory barrier for shared memory.
        const char* const expected =
            call.find("Shared") != std::string::npos ? "warning: portability" : "^kernel: .*race";
        for (const fs::path& file : cases_with(scratch.path, name)) {
          EXPECT_THAT(complaints_about(file), testing::ContainsRegex(expected))
              << name << ", at byte " << at << ":" << call;
        }
      }
    }
    scratch.write("kernels/lockfree/" + name, text);
  }
  EXPECT_EQ(removed, 24);
}

}  // namespace
}  // namespace glparity::suites
