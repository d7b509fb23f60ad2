#include <fmt/format.h>

#include "harness/base/errors.hpp"
#include "harness/plan/new_case.hpp"
#include "harness/report/text.hpp"
#include "tools/commands.hpp"
#include "tools/shared_options.hpp"

namespace glparity::cli {
namespace {

/// Where the case will be saved, which its path to the kernel must start from: the folder of the file that stdout is
/// redirected to, and else the current one.
std::filesystem::path destination_folder() {
  const std::filesystem::path out = "/proc/self/fd/1";
  return std::filesystem::is_regular_file(out) ? std::filesystem::read_symlink(out).parent_path() : ".";
}

class NewCommand final : public Command {
 public:
  void define(OptionTable& options) override {
    shared_.define_source(options);
    shared_.define_inputs(options);
  }

  int run(const std::vector<std::string>& kernels) override {
    if (kernels.size() != 1) throw InputError("give one kernel: glparity new blur.comp > blur.toml");
    try {
      const plan::NewCase made = plan::new_case(kernels.front(), destination_folder(), shared_.overrides);
      fmt::print("{}", made.text);
      for (const analysis::Finding& warning : made.growth)
        fmt::print(stderr, "{}\n", report::printable(headline(warning)));
    } catch (const shader::CompileError& error) {
      throw InputError(fmt::format("the kernel does not compile:\n{}", error.what()));
    } catch (const Unsupported& error) {
      throw InputError(kernels.front(), 0, error.what());
    }
    if (std::fflush(stdout) != 0) report::throw_unwritable("stdout");
    return report::exit_passed;
  }

 private:
  SharedOptions shared_;
};

}  // namespace

std::unique_ptr<Command> make_new_command() { return std::make_unique<NewCommand>(); }

}  // namespace glparity::cli
