#include "harness/shrink/shrink.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <set>

#include "harness/base/errors.hpp"
#include "harness/base/files.hpp"
#include "harness/base/stopwatch.hpp"
#include "harness/plan/planner.hpp"
#include "harness/read/toml/case_file.hpp"
#include "harness/read/toml/toml_document.hpp"
#include "harness/read/toml/toml_writer.hpp"
#include "harness/report/output_file.hpp"
#include "harness/run/worker.hpp"
#include "harness/shrink/case_cuts.hpp"
#include "harness/shrink/source_cuts.hpp"

namespace glparity::shrink {

namespace fs = std::filesystem;
using model::Cause;
using model::Result;
using model::Status;

namespace {

constexpr std::string_view first_line =
    "# Written by `glparity shrink`, which may replace it while this line is here.\n";
constexpr std::size_t max_case_bytes = std::size_t{16} << 20;

/// What tells one failure from another, beside its cause. A driver may be wrong in any way. An empty kernel also misses
/// its reference, so there the wrong value must stay; a fault of the kernel keeps its kind, or the compiler's words.
std::string mark_of(const Result& result) {
  if (result.status == Status::crash) return "";
  if (!result.mismatches.empty() && result.cause != Cause::reference && result.cause != Cause::kernel)
    return "a wrong value";
  if (result.cause == Cause::driver) return "";
  const auto finding = std::ranges::find(result.findings, false, &analysis::Finding::warning);
  if (finding != result.findings.end()) return fmt::format("{} {}", name_of(finding->kind), finding->builtin);
  if (!result.mismatches.empty()) {
    const model::Mismatch& worst = result.mismatches.front();
    return fmt::format("{} {}", worst.actual ? worst.actual->hex() : "", worst.expected ? worst.expected->hex() : "");
  }
  std::string error;
  return RE2::PartialMatch(result.message, R"(:\d+: (.*))", &error) ? error : result.message;
}

bool fails_alike(const Result& smaller, const Result& first) {
  const auto is_known = [&](const analysis::Finding& finding) {
    return std::ranges::any_of(first.findings, [&](const analysis::Finding& known) {
      return known.kind == finding.kind && known.warning == finding.warning;
    });
  };
  return !smaller.bad_input && smaller.status == first.status && smaller.cause == first.cause &&
         mark_of(smaller) == mark_of(first) && std::ranges::all_of(smaller.findings, is_known);
}

std::size_t lines_in(Document document) {
  std::size_t lines = 0;
  for (const std::string* const source : sources_in(document)) lines += std::ranges::count(*source, '\n');
  return lines;
}

/// Has a worker run the text of a case, which it hands over in a file beside the one that is to be written.
class Runner {
 public:
  Runner(const read::CaseRef& ref, const ShrinkOptions& options, fs::path file)
      : ref_(ref), options_(options), file_(std::move(file)) {}
  Runner(const Runner&) = delete;
  Runner& operator=(const Runner&) = delete;
  ~Runner() {
    std::error_code ignored;
    fs::remove(file_, ignored);
  }

  Document first_document() {
    const Result result = ask(Task::expand, 0);
    if (result.status != Status::pass) throw InputError(result.message);
    return std::get<Document>(toml::parse_toml(base::read_text(file_, max_case_bytes), file_).data);
  }

  Result run(const std::string& text, std::size_t backend) {
    report::write_file(file_, text);
    Result result = ask(Task::run, backend);
    // A driver is also asked about what glslang refuses, and may die of that, with no findings to hold the cut back.
    if (result.status == Status::crash && ask(Task::plan, backend).status != Status::pass)
      result.cause = model::Cause::kernel;
    result.backend = options_.run.backends.at(backend);
    return result;
  }

  void set_timeout(double seconds) {
    timeout_ = seconds;
    worker_.reset();
  }

 private:
  enum class Task : std::uint8_t { expand, plan, run };

  Result ask(Task task, std::size_t backend) {
    if (!worker_) {
      worker_ = std::make_unique<run::Worker>(
          [this](std::size_t number, std::size_t part, const run::Link& link) {
            return work(static_cast<Task>(number), part, link);
          },
          run::Timeouts{timeout_, true});
    }
    worker_->start(static_cast<std::size_t>(task), backend);
    Result result = worker_->wait();
    if (worker_->is_spent()) worker_.reset();
    return result;
  }

  /// In the worker.
  Result work(Task task, std::size_t part, const run::Link& link) {
    try {
      if (task == Task::expand) {
        report::write_file(file_,
                           toml::spell_document(with_its_sources(ref_, options_.overrides, file_.parent_path())));
        return {};
      }
      const model::Case test = toml::read_case(toml::parse_toml(base::read_text(file_, max_case_bytes), file_), file_,
                                               {.seed = options_.overrides.seed});
      std::unique_ptr<runtime::Executor>& backend = backends_[part];
      if (!backend) backend = options_.run.open(options_.run.backends.at(part));
      if (task == Task::plan) {
        plan::make_plan(test, backend->info().target);
        return {};
      }
      run::Trial trial([&test](const shader::Target& target) { return plan::make_plan(test, target); },
                       run::trial_options(test, options_.trial));
      return trial.run(*backend, link).result;
    } catch (const Unsupported& error) {
      return {.status = Status::skip, .message = error.what()};
    } catch (const std::runtime_error& error) {
      return {.status = Status::skip, .bad_input = true, .message = error.what()};
    }
  }

  const read::CaseRef& ref_;
  const ShrinkOptions& options_;
  fs::path file_;
  double timeout_ = options_.run.timeout.value_or(run::Timeouts{}.seconds);
  std::unique_ptr<run::Worker> worker_;
  std::map<std::size_t, std::unique_ptr<runtime::Executor>> backends_;
};

class Search {
 public:
  /// `keeps` runs a case, and says whether it still fails.
  Search(Document start, double seconds, std::function<bool(const std::string& text)> keeps)
      : best_(std::move(start)), seconds_(seconds), keeps_(std::move(keeps)) {}

  /// False if the time ran out.
  bool run() {
    for (bool is_smaller = true; is_smaller && has_time();) {
      is_smaller = cut_case(with_fewer_inputs);
      is_smaller = cut_case(with_fewer_parts) || is_smaller;
      is_smaller = cut_sources(Grain::statements) || is_smaller;
      is_smaller = cut_sources(Grain::variables) || is_smaller;
      // There are many of these, and each gains little.
      is_smaller = is_smaller || cut_sources(Grain::operands);
    }
    return has_time();
  }

  [[nodiscard]] const Document& best() const { return best_; }

 private:
  [[nodiscard]] bool has_time() const { return watch_.seconds() < seconds_; }

  bool accept(Document smaller) {
    const std::string text = toml::spell_document(smaller);
    if (!has_time() || !tried_.insert(std::hash<std::string>{}(text)).second || !keeps_(text)) return false;
    best_ = std::move(smaller);
    return true;
  }

  /// Tries each cut once. After one that works, it goes on from the same place among the cuts of what is left.
  bool try_cuts(const auto& list_cuts, const auto& apply) {
    bool is_smaller = false;
    auto cuts = list_cuts();
    for (std::size_t i = 0; i < cuts.size() && has_time();) {
      if (accept(apply(cuts[i]))) {
        cuts = list_cuts();
        is_smaller = true;
      } else {
        ++i;
      }
    }
    return is_smaller;
  }

  bool cut_case(std::vector<Document> (*smaller)(const Document&)) {
    return try_cuts([&] { return smaller(best_); }, std::identity());
  }

  bool cut_sources(Grain grain) {
    bool is_smaller = false;
    for (std::size_t index = 0; index < sources_in(best_).size(); ++index) {
      const auto apply = [&](const Cut& cut) {
        Document smaller = best_;
        std::string& source = *sources_in(smaller)[index];
        source = cut.of(source);
        return smaller;
      };
      is_smaller = try_cuts([&] { return cuts_of(*sources_in(best_)[index], grain); }, apply) || is_smaller;
    }
    return is_smaller;
  }

  Document best_;
  double seconds_;
  std::function<bool(const std::string&)> keeps_;
  base::Stopwatch watch_;
  std::set<std::size_t> tried_;
};

}  // namespace

Shrunk shrink(const read::CaseRef& ref, const ShrinkOptions& options) {
  const base::Stopwatch watch;
  std::string stem = ref.name;
  std::ranges::replace(stem, '/', '-');
  const fs::path file = base::place_for_case(options.out, stem, first_line, ref.file);
  Runner runner(ref, options, options.out / fmt::format(".{}.try", file.filename().string()));
  Document document = runner.first_document();
  Shrunk shrunk{.result = {.status = Status::skip, .message = "the case is meant for none of these backends"},
                .lines_before = lines_in(document)};
  const auto fails = [](const Result& result) {
    return result.status == Status::fail || result.status == Status::crash;
  };
  std::size_t backend = 0;
  for (; backend < options.run.backends.size(); ++backend) {
    if (!ref.on.empty() && std::ranges::count(ref.on, options.run.backends[backend]) == 0) continue;
    Result result = runner.run(toml::spell_document(document), backend);
    if (result.bad_input) throw InputError(result.message);
    if (result.status != Status::skip || shrunk.result.status == Status::skip) shrunk.result = std::move(result);
    if (fails(shrunk.result)) break;
  }
  if (!fails(shrunk.result)) return shrunk;

  // A cut may leave a loop without its end.
  const Result first = shrunk.result;
  runner.set_timeout(2 + (4 * first.seconds));
  Search search(std::move(document), options.seconds - watch.seconds(),
                [&](const std::string& text) { return fails_alike(runner.run(text, backend), first); });
  shrunk.is_finished = search.run();
  shrunk.lines = lines_in(search.best());
  shrunk.file = file;
  report::write_file(file, std::string(first_line) + toml::spell_document(search.best()));
  return shrunk;
}

}  // namespace glparity::shrink
