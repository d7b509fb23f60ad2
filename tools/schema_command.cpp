#include <cstdio>

#include "harness/base/errors.hpp"
#include "harness/read/toml/schema.hpp"
#include "harness/report/output_file.hpp"
#include "harness/report/summary.hpp"
#include "tools/commands.hpp"

namespace glparity::cli {
namespace {

class SchemaCommand final : public Command {
 public:
  void define(OptionTable& /*options*/) override {}

  int run(const std::vector<std::string>& arguments) override {
    if (!arguments.empty()) throw InputError("it takes no arguments: glparity schema > case.schema.json");
    const std::string schema = toml::case_schema();
    if (std::fputs(schema.c_str(), stdout) < 0 || std::fflush(stdout) != 0) report::throw_unwritable("stdout");
    return report::exit_passed;
  }
};

}  // namespace

std::unique_ptr<Command> make_schema_command() { return std::make_unique<SchemaCommand>(); }

}  // namespace glparity::cli
