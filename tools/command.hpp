#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace CLI {
class App;
}

namespace glparity::cli {

/// The options of one command. It keeps CLI11, which is slow to compile, in one file.
class OptionTable {
 public:
  using Take = std::function<void(const std::string& value)>;

  explicit OptionTable(CLI::App& app) : app_(app) {}

  /// The heading in `--help` for the options that follow.
  void group(std::string heading) { group_ = std::move(heading); }
  void flag(const std::string& names, const std::string& help, std::function<void()> take);
  /// `take` gets each occurrence, and may throw InputError. Without one it gets the environment's `variable`, if set.
  void value(const std::string& names, const std::string& placeholder, const std::string& help, Take take,
             const std::string& variable = "");
  void path(const std::string& names, const std::string& placeholder, const std::string& help,
            std::filesystem::path& target);

 private:
  CLI::App& app_;
  std::string group_ = "Options";
};

/// One command of the program. Each has a file of its own, and a line in `main.cpp`.
class Command {
 public:
  virtual ~Command() = default;

  virtual void define(OptionTable& options) = 0;
  /// Gets the arguments that are not options, and returns the exit code. InputError makes that 2.
  virtual int run(const std::vector<std::string>& arguments) = 0;
};

struct CommandEntry {
  std::string name;
  std::string arguments;  ///< for `--help`
  std::string summary;
  std::unique_ptr<Command> command;
};

std::vector<CommandEntry> all_commands();

/// The long ones, with their dashes.
std::vector<std::string> option_names(const CommandEntry& entry);

/// Parses the command line, and runs the command that it names. Returns the exit code.
int run_program(int argc, const char* const* argv);

/// The value of an option. Each throws InputError, which names the option.
std::uint64_t parse_count(std::string_view option, const std::string& text);
double parse_positive(std::string_view option, const std::string& text);

}  // namespace glparity::cli
