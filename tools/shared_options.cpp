#include "tools/shared_options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <cctype>

#include "harness/backends/registry.hpp"
#include "harness/base/errors.hpp"
#include "harness/reduce/repro.hpp"
#include "harness/report/text.hpp"
#include "harness/run/bundled.hpp"
#include "harness/run/vulkan_cases.hpp"
#include "harness/runtime/plugin.hpp"

namespace glparity::cli {

using read::CaseRef;

namespace {

/// Each worker holds its own contexts and buffers, and they all share one GPU.
constexpr std::size_t max_default_workers = 8;
constexpr std::uint64_t max_workers = 256;

std::pair<std::string, std::string> split_assignment(std::string_view option, const std::string& text) {
  const std::size_t equals = text.find('=');
  if (equals == 0 || equals == std::string::npos)
    throw InputError(fmt::format("{} {}: write NAME=VALUE", option, text));
  return {text.substr(0, equals), text.substr(equals + 1)};
}

/// A filter that picks a case among the other `[matrix]` combinations of its file; empty if it has no others.
std::string filter_for(const CaseRef& ref) {
  // The name starts with the last parts of the file's path, as many as lie below the folder that was given.
  const std::string path = std::filesystem::absolute(ref.file).lexically_normal().replace_extension().string();
  for (std::size_t slash = path.find('/'); slash != std::string::npos; slash = path.find('/', slash + 1)) {
    const std::string start = path.substr(slash + 1);
    if (ref.name == start) break;
    if (!ref.name.starts_with(start + "/")) continue;
    std::string filter;
    for (const char c : ref.name.substr(start.size())) {
      if (std::string_view("\\^$.|?*+()[]{}").find(c) != std::string_view::npos) filter += '\\';
      filter += c;
    }
    return filter + "$";
  }
  return "";
}

std::vector<std::string> words_for(const std::string& command, const CaseRef& ref) {
  std::vector<std::string> words{command, ref.file.string()};
  if (const std::string filter = filter_for(ref); !filter.empty()) words.insert(words.end(), {"--filter", filter});
  return words;
}

}  // namespace

std::string shell_word(std::string_view word) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("_-+=.,:/@").find(static_cast<char>(c)) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return std::string(word);
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? R"('\'')" : std::string(1, c);
  return quoted + "'";
}

void SharedOptions::define_repeated(OptionTable& options, const std::string& name, const std::string& placeholder,
                                    const std::string& help, OptionTable::Take take, const std::string& variable) {
  auto remember = [this, name, take = std::move(take)](const std::string& value) {
    take(value);
    repeated_ += fmt::format(" {} {}", name, shell_word(value));
  };
  options.value(name, placeholder, help, std::move(remember), variable);
}

void SharedOptions::define_backends(OptionTable& options) {
  options.group("Backends");
  const auto on = [this](const std::string& names) { run.backends = run::parse_backends(on_ += names + ","); };
  options.value(
      "--on", "LIST",
      fmt::format("{}; default: all, but vulkan only for its own kernels", fmt::join(backends::kernel_runners(), ", ")),
      on, "GLPARITY_ON");
  const auto require = [this](const std::string& names) {
    std::ranges::copy(run::parse_required(names), std::back_inserter(run.required));
  };
  options.value("--require", "LIST", "fail if one of these is missing or ran no case; `hardware` refuses software",
                require, "GLPARITY_REQUIRE");
  options.flag("--partial", "one of many runs: --require only asks that the selected backends are there",
               [this] { run.partial = true; });
  define_repeated(
      options, "--device", "TEXT", "EGL or Vulkan device, by index or part of its name",
      [this](const std::string& text) { device = text; }, "GLPARITY_DEVICE");
  define_cpu(options);
}

void SharedOptions::define_cpu(OptionTable& options) {
  define_repeated(options, "--subgroup-size", "N", "of the backend cpu: 1, 2, 4, ... 64; default: 32",
                  [this](const std::string& text) {
                    const std::uint64_t size = parse_count("--subgroup-size", text);
                    if (!std::has_single_bit(size) || size > 64)
                      throw InputError(fmt::format("--subgroup-size {}: give a power of two up to 64", text));
                    cpu_.subgroup_size = static_cast<std::uint32_t>(size);
                  });
  run.open = [this](const std::string& name) { return backends::open(name, device, cpu_); };
  define_repeated(options, "--timeout", "SECONDS", "for each case and backend; default: the case's own, else 300",
                  [this](const std::string& text) { run.timeout = parse_positive("--timeout", text); });
}

void SharedOptions::define_source(OptionTable& options) {
  options.group("Source");
  define_repeated(options, "-D", "NAME[=VALUE]", "define a macro", [this](const std::string& text) {
    overrides.defines.push_back(split_assignment("-D", text.find('=') == std::string::npos ? text + "=1" : text));
  });
  define_repeated(options, "-I", "DIR", "look here for #include",
                  [this](const std::string& folder) { overrides.include_directories.emplace_back(folder); });
  define_repeated(options, "--plugin", "LIB", "take kernels by name from this library, and run their twins as `twin`",
                  [this](const std::string& library) {
                    runtime::Plugin(library).register_kernels();
                    if (on_.empty()) backends::add_twin_runners(run.backends);
                  });
  options.flag("--retarget", "replace the kernel's #version by each profile's own", [this] {
    overrides.retarget = true;
    repeated_ += " --retarget";
  });
}

void SharedOptions::define_inputs(OptionTable& options) {
  options.group("Inputs");
  define_repeated(options, "--set", "NAME=VALUE", "a case's parameter, or a uniform of a bare kernel",
                  [this](const std::string& text) { overrides.set.push_back(split_assignment("--set", text)); });
  define_repeated(options, "--invocations", "N", "of a bare kernel or a function case",
                  [this](const std::string& text) { overrides.invocations = parse_count("--invocations", text); });
  define_repeated(options, "--seed", "N", "changes all random contents",
                  [this](const std::string& text) { run.seed = overrides.seed = parse_count("--seed", text); });
  define_stage(options);
}

void SharedOptions::define_globals(OptionTable& options) {
  define_repeated(options, "--set", "NAME=VALUE",
                  "a uniform of the library; or a key of a case file, such as image.tex.file=a.png",
                  [this](const std::string& text) { overrides.set.push_back(split_assignment("--set", text)); });
}

void SharedOptions::define_stage(OptionTable& options, bool bare) {
  define_repeated(
      options, "--stage", "NAME", "compute, vertex or fragment: of a bare kernel, or where a function runs",
      [this](const std::string& text) {
        const auto* const found = std::ranges::find(shader::stage_names, text);
        if (found == shader::stage_names.end())
          throw InputError(fmt::format("--stage {}: give one of {}", text, fmt::join(shader::stage_names, ", ")));
        overrides.stage = static_cast<shader::Stage>(found - shader::stage_names.begin());
        run.expectations.other_stage = overrides.stage != shader::Stage::compute;
      });
  if (!bare) return;
  define_repeated(options, "--entry", "NAME", "of a bare SPIR-V module that has several",
                  [this](const std::string& text) { overrides.entry = text; });
  define_repeated(
      options, "--size", "WxH", "of a bare fragment shader; default: 64x64", [this](const std::string& text) {
        const std::size_t cross = text.find('x');
        if (cross == std::string::npos)
          throw InputError(fmt::format("--size {}: write WIDTHxHEIGHT, such as 640x360", text));
        overrides.size = {parse_count("--size", text.substr(0, cross)), parse_count("--size", text.substr(cross + 1))};
        if (std::ranges::min(*overrides.size) == 0) throw InputError(fmt::format("--size {}: that is no pixel", text));
      });
}

void SharedOptions::define_guess(OptionTable& options) {
  options.flag("--guess", "guess the uniforms of a bare kernel that --set leaves open", [this] {
    overrides.guess = true;
    repeated_ += " --guess";
  });
}

void SharedOptions::define_findings(OptionTable& options) {
  options.group("Analysis");
  define_repeated(options, "--allow", "FINDING", "make it a warning: KIND, KIND:BUILTIN or KIND@FILE:LINE",
                  [this](const std::string& text) { cases.trial.judge.policy.allow({&text, 1}, "--allow"); });
  define_repeated(options, "--deny", "FINDING", "the opposite: that warning fails the case",
                  [this](const std::string& text) { cases.trial.judge.policy.deny({&text, 1}, "--deny"); });
  options.flag("--no-findings", "do not look for undefined behaviour", [this] {
    cases.trial.judge.policy.looks = false;
    repeated_ += " --no-findings";
  });
}

void SharedOptions::define_analysis(OptionTable& options) {
  define_findings(options);
  options.value("--explain", "SCALAR", "show what fed one value, such as 'y[17]', and where its width came from",
                [this](const std::string& path) { cases.explain = path; });
  options.path("--save", "DIR", "write every buffer as DIR/CASE/BACKEND/BUFFER.npy", cases.save);
  options.path("--repro", "DIR", "write, for each failure, files that reproduce it without glparity", cases.repro);
  cases.write_repro = reduce::write_repro;
}

void SharedOptions::define_snapshots(OptionTable& options) {
  options.flag("--update-snapshots", "write or replace the files of checks with equals = \"snapshot\"",
               [this] { cases.trial.snapshots.update = true; });
  cases.how_to_update = [this](const CaseRef& ref) {
    const bool has_other_inputs = overrides.seed || overrides.invocations || !overrides.set.empty();
    return fmt::format("{}run: {} --update-snapshots",
                       has_other_inputs ? "and only if the snapshot is to have the inputs of these options, " : "",
                       repeat(words_for("run", ref), ""));
  };
}

void SharedOptions::define_selection(OptionTable& options) {
  options.group("Selection");
  options.value("--filter", "REGEX", "only cases whose name matches",
                [this](const std::string& text) { selection.filters.push_back(text); });
  options.value("--label", "LABEL", "only cases with this label; the bundled suites default to `quick`",
                [this](const std::string& text) { selection.labels.push_back(text); });
  options.value("--shard", "K/N", "only part K of N",
                [this](const std::string& text) { run.shard = selection.shard = run::parse_shard(text); });
  options.flag("--list", "print the names of the cases, and run nothing", [this] { list = true; });
  run.workers = std::min<std::size_t>(exec::usable_cores(), max_default_workers);
  options.value("-j,--jobs", "N", "worker processes; 0: one for each core; default: that, but at most 8",
                [this](const std::string& text) {
                  const std::uint64_t count = parse_count("-j", text);
                  if (count > max_workers) throw InputError(fmt::format("-j {}: the limit is {}", count, max_workers));
                  run.workers = count == 0 ? exec::usable_cores() : count;
                });
}

void SharedOptions::define_expectations(OptionTable& options) {
  options.group("Expectations");
  run::ExpectationFiles& files = run.expectations;
  options.path("--baseline", "FILE",
               "results that are known to go wrong: lines of `case@backend,Fail`; or a folder, by driver",
               files.baseline);
  options.path("--write-baseline", "FILE", "write such a file from this run", files.write_baseline);
  options.value("--skips", "FILE", "do not run what matches a line",
                [&files](const std::string& file) { files.skips.emplace_back(file); });
  options.value("--flakes", "FILE", "what matches a line may fail",
                [&files](const std::string& file) { files.flakes.emplace_back(file); });
}

void SharedOptions::define_reports(OptionTable& options) {
  options.group("Reports");
  options.path("--json", "FILE", "every result; valid at any time during the run", run.reports.json);
  options.path("--junit", "FILE", "for GitLab and GitHub", run.reports.junit);
  options.value("--html", "FILE", "one self-contained page", [this](const std::string& file) {
    if (file.empty()) throw InputError("--html: the path is empty");
    run.reports.html = file;
    cases.needs_pictures = true;
  });
  options.value("--coverage", "FILE", "the lines and branches that ran, for genhtml", [this](const std::string& file) {
    if (file.empty()) throw InputError("--coverage: the path is empty");
    run.reports.coverage = file;
    cases.needs_coverage = true;
  });
  options.flag("-q,--quiet", "print only failures and the summary", [this] { run.reports.quiet = true; });
}

std::string SharedOptions::repeat(const std::vector<std::string>& words, const std::string& backend) const {
  std::string command = "glparity";
  for (const std::string& word : words) command += " " + shell_word(word);
  return command + (backend.empty() ? "" : " --on " + backend) + repeated_;
}

std::vector<CaseRef> SharedOptions::find(const std::vector<std::string>& paths) const {
  std::vector<std::filesystem::path> roots(paths.begin(), paths.end());
  run::Selection wanted = selection;
  if (roots.empty()) {
    roots.push_back(run::bundled_suites());
    if (wanted.labels.empty()) wanted.labels.emplace_back("quick");
  }
  std::vector<CaseRef> found = run::select_cases(read::find_cases(roots, overrides, run::bundled_suites()), wanted);
  for (const std::filesystem::path& root : roots) {
    if (roots.size() > 1 && !read::holds_cases(root))
      fmt::print(stderr, "glparity: warning: {} holds no *.toml or *.shader_test file\n",
                 report::printable(root.string()));
  }
  return found;
}

int SharedOptions::run_files(run::Suite suite, const std::string& command, const std::string& second_path) const {
  if (list) {
    for (const CaseRef& ref : suite.cases) fmt::print("{}\n", report::printable(ref.name));
    return report::exit_passed;
  }
  suite.repeat = [&](const CaseRef& ref, const std::string& backend) {
    std::vector<std::string> words = words_for(command, ref);
    if (!second_path.empty()) words.insert(words.begin() + 2, second_path);
    return repeat(words, backend);
  };
  return run::run_suite(suite,
                        run_for(suite.cases, [this](const CaseRef& ref) { return read::load_case(ref, overrides); }));
}

run::RunOptions SharedOptions::run_for(std::span<const CaseRef> refs,
                                       const std::function<model::Case(const CaseRef&)>& load) const {
  run::RunOptions options = run;
  if (on_.empty()) run::add_vulkan_where_due(options, refs, load);
  return options;
}

}  // namespace glparity::cli
