#include <fmt/format.h>

#include "harness/base/errors.hpp"
#include "harness/plan/planner.hpp"
#include "harness/read/other_kernels.hpp"
#include "harness/run/diff.hpp"
#include "harness/timing/timing.hpp"
#include "tools/commands.hpp"
#include "tools/git_revision.hpp"
#include "tools/shared_options.hpp"

namespace glparity::cli {
namespace {

class DiffCommand final : public Command {
 public:
  void define(OptionTable& options) override {
    options.group("Versions");
    shared_.define_repeated(options, "--kernel", "[OLD=]NEW",
                            "compare the case with itself, with this file for its kernel",
                            [this](const std::string& text) { replacements_.push_back(replacement_of(text)); });
    shared_.define_repeated(options, "--rev", "REVISION", "take the old kernels and includes from this commit of git",
                            [this](const std::string& text) { revision_ = text; });
    options.value("--seconds", "S", "how long to time each kernel on each backend; default: 0.2",
                  [this](const std::string& text) { seconds_ = parse_positive("--seconds", text); });
    shared_.define_backends(options);
    shared_.define_source(options);
    shared_.define_inputs(options);
    shared_.define_findings(options);
    shared_.define_selection(options);
    shared_.define_reports(options);
    shared_.run.workers = 1;  // others would disturb the times
  }

  int run(const std::vector<std::string>& paths) override {
    const bool has_other = revision_ || !replacements_.empty();
    if (has_other ? paths.empty() : paths.size() != 2)
      throw InputError("write `diff OLD NEW`, `diff CASE --kernel NEW` or `diff CASE --rev REVISION`");
    std::vector<read::CaseRef> cases = shared_.find(has_other ? paths : std::vector{paths.front()});
    if (!has_other) take_second(cases, paths);
    is_one_file_ = std::ranges::all_of(cases, [&](const read::CaseRef& ref) { return ref.file == cases.front().file; });
    const auto compare = [this](const read::CaseRef& ref, runtime::Executor& backend, const run::Link& link) {
      if (!current_ || current_->name != ref.name) load(ref);
      if (current_->old.timeout) link.set_timeout(*current_->old.timeout);
      return current_->diff.value().run(backend, link);
    };
    return shared_.run_files({std::move(cases), compare, {}}, "diff", has_other ? "" : paths.back());
  }

 private:
  struct Pair {
    std::string name;
    model::Case old;
    model::Case next;
    std::optional<run::Diff> diff;
  };

  static read::Replacement replacement_of(const std::string& text) {
    const std::size_t equals = text.find('=');
    if (equals == std::string::npos || std::filesystem::exists(text)) return {{}, text};
    return {text.substr(0, equals), text.substr(equals + 1)};
  }

  /// NEW is a kernel for OLD, or a case of its own.
  void take_second(const std::vector<read::CaseRef>& cases, const std::vector<std::string>& paths) {
    for (const std::string& path : paths) {
      if (std::filesystem::is_directory(path)) throw InputError(path, 0, "`diff OLD NEW` takes two files");
    }
    const std::vector<std::filesystem::path> second{paths.back()};
    new_cases_ = read::find_cases(second, shared_.overrides);
    const auto is_bare = [](const std::vector<read::CaseRef>& refs) { return refs.empty() || !refs.front().text; };
    if (is_bare(new_cases_) && !is_bare(cases)) {
      new_cases_.clear();
      replacements_.push_back({{}, paths.back()});
    }
  }

  [[nodiscard]] read::CaseRef second_of(const read::CaseRef& ref) const {
    if (new_cases_.empty()) return ref;
    const auto found = std::ranges::find(new_cases_, ref.variant, &read::CaseRef::variant);
    if (found == new_cases_.end())
      throw InputError(new_cases_.front().file.string(), 0, fmt::format("it has no case to match `{}`", ref.name));
    return *found;
  }

  void load(const read::CaseRef& ref) {
    current_.reset();
    auto pair = std::make_unique<Pair>(
        Pair{ref.name, read::load_case(ref, shared_.overrides), read::load_case(second_of(ref), shared_.overrides)});
    if (revision_)
      read::restore_kernels(pair->old, ref, shared_.overrides, git_revision(ref.file, *revision_), *revision_);
    for (const read::Replacement& replacement : replacements_) {
      if (read::replace_kernel(pair->next, replacement)) continue;
      const std::string why = fmt::format("the case has no kernel {}",
                                          replacement.old_file.empty() ? "to replace" : replacement.old_file.string());
      if (is_one_file_) throw InputError(ref.file.string(), 0, why);
      throw Unsupported(why);
    }
    const auto planner = [](const model::Case& test) {
      return [&test](const shader::Target& target) { return plan::make_plan(test, target); };
    };
    pair->diff.emplace(planner(pair->old), planner(pair->next),
                       run::trial_options(pair->next, shared_.cases.trial).judge,
                       [this](const runtime::Job& job, runtime::Executor& backend) {
                         return timing::time_job(job, backend, seconds_);
                       });
    current_ = std::move(pair);
  }

  SharedOptions shared_;
  std::vector<read::Replacement> replacements_;
  std::optional<std::string> revision_;
  double seconds_ = 0.2;
  std::vector<read::CaseRef> new_cases_;  ///< those of NEW
  bool is_one_file_ = true;
  std::unique_ptr<Pair> current_;  ///< in a worker
};

}  // namespace

std::unique_ptr<Command> make_diff_command() { return std::make_unique<DiffCommand>(); }

}  // namespace glparity::cli
