#include "tools/tests/shell.hpp"

#include <sys/wait.h>

#include <cstdlib>

namespace glparity::cli {

int run_shell(const std::filesystem::path& folder, const std::string& command) {
  setenv("TEST_FOLDER", folder.c_str(), 1);
  setenv("PROGRAM_FOLDER", GLPARITY_PROGRAM_FOLDER, 1);
  setenv("GLPARITY_DEVICE", "llvmpipe", 1);
  unsetenv("GLPARITY_ON");
  unsetenv("GLPARITY_REQUIRE");
  const std::string script = R"(cd "$TEST_FOLDER"; PATH="$PROGRAM_FOLDER:$PATH"; { )" + command + "\n} >.out 2>.errors";
  const int status = std::system(script.c_str());  // NOLINT(bugprone-command-processor): users have a shell too
  return WEXITSTATUS(status);
}

}  // namespace glparity::cli
