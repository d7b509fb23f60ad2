#include "tools/command.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <cctype>
#include <charconv>

#include "harness/base/errors.hpp"
#include "harness/base/suggest.hpp"
#include "harness/report/claim.hpp"
#include "harness/report/summary.hpp"
#include "harness/report/text.hpp"

namespace glparity::cli {
namespace {

/// What CLI11 has left over. Taking arguments from there lets an expression start with a minus sign.
std::vector<std::string> arguments_of(const CLI::App& app, bool takes_expression) {
  std::vector<std::string> arguments;
  bool only_arguments = false;
  for (const std::string& word : app.remaining()) {
    // Only an expression, which comes first, starts with a minus sign.
    const bool is_short_option = word.size() > 1 && word[0] == '-' &&
                                 std::isalpha(static_cast<unsigned char>(word[1])) != 0 &&
                                 (!arguments.empty() || !takes_expression) && !std::filesystem::exists(word);
    if (only_arguments || !(word.starts_with("--") || is_short_option)) {
      arguments.push_back(word);
    } else if (word == "--") {
      only_arguments = true;
    } else {
      std::vector<std::string> known;
      for (const CLI::Option* const option : app.get_options()) known.push_back(option->get_name());
      const std::string name = word.substr(0, word.find('='));
      throw InputError(fmt::format("`{}` has no option {}; {}", app.get_name(), name, base::suggest(name, known)));
    }
  }
  return arguments;
}

/// The values that were given for these options, even if the command line as a whole did not parse.
std::vector<std::filesystem::path> paths_of(const CLI::App& app, std::initializer_list<const char*> names) {
  std::vector<std::filesystem::path> paths;
  for (const char* const name : names) {
    if (const CLI::Option* const option = app.get_option_no_throw(name))
      paths.insert(paths.end(), option->results().begin(), option->results().end());
  }
  return paths;
}

void claim_outputs(const CLI::App& app) {
  const auto last = [&](const char* name) {
    const std::vector<std::filesystem::path> paths = paths_of(app, {name});
    return paths.empty() ? std::filesystem::path() : paths.back();
  };
  if (!last("--list").empty()) return;
  std::vector<std::filesystem::path> inputs = paths_of(app, {"--skips", "--flakes", "--include", "--plugin"});
  for (const std::string& word : app.remaining()) inputs.emplace_back(word);
  const std::vector<std::filesystem::path> others = inputs;
  // A baseline may be written anew in its own place.
  std::ranges::copy(paths_of(app, {"--baseline", "--against"}), std::back_inserter(inputs));
  report::claim_reports({last("--json"), last("--junit"), last("--html"), last("--coverage")}, inputs);
  report::refuse_to_destroy(last("--write-baseline"), others);
}

int print_overview(const std::vector<CommandEntry>& commands, std::FILE* out) {
  fmt::print(
      out,
      "glparity runs a GLSL compute kernel on the CPU and on every GLES and GL profile, and judges the results.\n\n");
  for (const CommandEntry& entry : commands) {
    fmt::print(out, "  glparity {:<34}{}\n", entry.name + " " + entry.arguments, entry.summary);
  }
  fmt::print(out, "\n`glparity COMMAND --help` lists the options of a command.\n");
  return out == stdout ? report::exit_passed : report::exit_bad_input;
}

int run_command(const CommandEntry& entry, int argc, const char* const* argv) {
  CLI::App app(entry.summary, "glparity " + entry.name);
  app.allow_extras();
  app.footer(fmt::format("glparity {} {}", entry.name, entry.arguments));
  OptionTable options(app);
  entry.command->define(options);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& help) {
    return app.exit(help);
  } catch (const InputError&) {
    claim_outputs(app);
    throw;
  } catch (const CLI::ParseError& error) {
    claim_outputs(app);
    throw InputError(fmt::format("{}; see `glparity {} --help`", error.what(), entry.name));
  }
  claim_outputs(app);
  return entry.command->run(arguments_of(app, entry.arguments.starts_with("EXPRESSION")));
}

int dispatch(int argc, const char* const* argv) {
  const std::vector<CommandEntry> commands = all_commands();
  if (argc < 2) return print_overview(commands, stderr);
  const std::string_view name = argv[1];
  if (name == "--help" || name == "-h" || name == "help") return print_overview(commands, stdout);
  if (name == "--version") {
    fmt::print("glparity {}\n", report::glparity_version());
    return report::exit_passed;
  }
  std::vector<std::string> names;
  for (const CommandEntry& entry : commands) {
    if (entry.name == name) return run_command(entry, argc - 1, argv + 1);
    names.push_back(entry.name);
  }
  throw InputError(fmt::format("there is no command `{}`; {}", name, base::suggest(name, names)));
}

}  // namespace

void OptionTable::flag(const std::string& names, const std::string& help, std::function<void()> take) {
  app_.add_flag_callback(names, std::move(take), help)->group(group_);
}

void OptionTable::value(const std::string& names, const std::string& placeholder, const std::string& help, Take take,
                        const std::string& variable) {
  const auto take_all = [take = std::move(take)](const CLI::results_t& values) {
    std::ranges::for_each(values, take);
    return true;
  };
  app_.add_option(names, take_all, help)->type_name(placeholder)->take_all()->envname(variable)->group(group_);
}

void OptionTable::path(const std::string& names, const std::string& placeholder, const std::string& help,
                       std::filesystem::path& target) {
  value(names, placeholder, help, [names, &target](const std::string& text) {
    if (text.empty()) throw InputError(names + ": the path is empty");
    target = text;
  });
}

std::uint64_t parse_count(std::string_view option, const std::string& text) {
  std::uint64_t count = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  if (error != std::errc{} || *end != '\0')
    throw InputError(fmt::format("{} {}: give a whole number, from 0", option, text));
  return count;
}

double parse_positive(std::string_view option, const std::string& text) {
  double number = 0;
  const char* const end = std::from_chars(text.data(), text.data() + text.size(), number).ptr;
  if (!(number > 0) || *end != '\0') throw InputError(fmt::format("{} {}: give a number above 0", option, text));
  return number;
}

std::vector<std::string> option_names(const CommandEntry& entry) {
  CLI::App app;
  OptionTable options(app);
  entry.command->define(options);
  std::vector<std::string> names;
  for (const CLI::Option* const option : app.get_options()) {
    for (const std::string& name : option->get_lnames()) names.push_back("--" + name);
  }
  return names;
}

int run_program(int argc, const char* const* argv) {
  try {
    return dispatch(argc, argv);
  } catch (const InputError& error) {
    fmt::print(stderr, "glparity: {}\n", report::printable(error.what()));
    return report::exit_bad_input;
  } catch (const std::exception& error) {
    fmt::print(stderr, "glparity: {}\n", report::printable(error.what()));
    return report::exit_failed;
  }
}

}  // namespace glparity::cli
