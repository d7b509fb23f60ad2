#include <span>

#include "tools/tests/program.hpp"

namespace glparity::cli {

namespace {

using Lines = std::span<const std::string_view>;

/// A line "..." stands for any number of lines.
bool matches(Lines shown, Lines printed) {
  if (shown.empty()) return printed.empty();
  if (shown.front() == "...")
    return matches(shown.subspan(1), printed) || (!printed.empty() && matches(shown, printed.subspan(1)));
  return !printed.empty() && shown.front() == printed.front() && matches(shown.subspan(1), printed.subspan(1));
}

class Walkthrough : public ProgramTest {
 protected:
  /// Gives the number of commands.
  [[nodiscard]] int follow(Lines console) const {
    int commands = 0;
    for (auto command = console.begin(); command != console.end(); ++commands) {
      const auto next =
          std::find_if(command + 1, console.end(), [](std::string_view line) { return line.starts_with("$ "); });
      const Run run = shell(std::string(command->substr(2)));
      EXPECT_TRUE(matches({command + 1, next}, base::split_lines(run.out))) << *command << "\n" << run.out;
      EXPECT_EQ(run.errors, "") << *command;
      command = next;
    }
    return commands;
  }
};

TEST_F(Walkthrough, ItsCommandsPrintWhatItShows) {
  const std::string page = base::read_file(GLPARITY_SOURCE_DIR "/docs/walkthrough.md", 1 << 20);
  const std::vector<std::string_view> lines = base::split_lines(page);
  int commands = 0;
  for (auto line = lines.begin(); line != lines.end(); ++line) {
    if (!line->starts_with("```")) continue;
    const auto end = std::find(line + 1, lines.end(), "```");
    ASSERT_NE(end, lines.end());
    if (*line == "```console") {
      commands += follow({line + 1, end});
    } else {
      // The paragraph before a file is its name: `name`:
      const std::string_view title = *(line - 2);
      folder.write(std::string(title.substr(1, title.size() - 3)), std::string((line + 1)->begin(), end->begin()));
    }
    line = end;
  }
  EXPECT_GE(commands, 6);
}

}  // namespace

}  // namespace glparity::cli
