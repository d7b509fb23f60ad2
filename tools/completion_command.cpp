#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/analysis/finding.hpp"
#include "harness/backends/registry.hpp"
#include "harness/base/errors.hpp"
#include "harness/report/output_file.hpp"
#include "harness/report/summary.hpp"
#include "tools/commands.hpp"

namespace glparity::cli {

namespace {

/// Where it offers nothing, the shell completes file names.
std::string bash_completion() {
  std::vector<std::string> commands;
  std::string options;
  for (const CommandEntry& entry : all_commands()) {
    commands.push_back(entry.name);
    options += fmt::format("    {}:*:-*) words='{}' ;;\n", entry.name, fmt::join(option_names(entry), " "));
  }
  return fmt::format(
      "_glparity() {{\n"
      "  local word=${{COMP_WORDS[COMP_CWORD]}} words=\n"
      "  case ${{COMP_WORDS[1]}}:${{COMP_WORDS[COMP_CWORD-1]}}:$word in\n"
      "    *:--on:* | *:--require:*) words='{}' ;;\n"
      "    *:--allow:* | *:--deny:*) words='{}' ;;\n"
      "{}"
      "  esac\n"
      "  ((COMP_CWORD > 1)) || words='{} --help --version'\n"
      "  COMPREPLY=($(compgen -W \"$words\" -- \"$word\"))\n"
      "}}\n"
      "complete -o default -F _glparity glparity\n",
      fmt::join(backends::kernel_runners(), " "), fmt::join(analysis::finding_kind_names(), " "), options,
      fmt::join(commands, " "));
}

class CompletionCommand final : public Command {
 public:
  void define(OptionTable& /*options*/) override {}

  int run(const std::vector<std::string>& shells) override {
    if (shells.size() != 1 || (shells.front() != "bash" && shells.front() != "zsh")) {
      throw InputError("give bash or zsh: eval \"$(glparity completion bash)\"");
    }
    fmt::print("{}{}", shells.front() == "zsh" ? "autoload -U +X bashcompinit && bashcompinit\n" : "",
               bash_completion());
    if (std::fflush(stdout) != 0) report::throw_unwritable("stdout");
    return report::exit_passed;
  }
};

}  // namespace

std::unique_ptr<Command> make_completion_command() { return std::make_unique<CompletionCommand>(); }

}  // namespace glparity::cli
