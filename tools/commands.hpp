#pragma once

#include <memory>

#include "tools/command.hpp"

namespace glparity::cli {

std::unique_ptr<Command> make_run_command();
std::unique_ptr<Command> make_eval_command();
std::unique_ptr<Command> make_sweep_command();
std::unique_ptr<Command> make_new_command();
std::unique_ptr<Command> make_explore_command();
std::unique_ptr<Command> make_shrink_command();
std::unique_ptr<Command> make_random_command();
std::unique_ptr<Command> make_bench_command();
std::unique_ptr<Command> make_diff_command();
std::unique_ptr<Command> make_report_command();
std::unique_ptr<Command> make_profiles_command();
std::unique_ptr<Command> make_completion_command();
std::unique_ptr<Command> make_schema_command();

}  // namespace glparity::cli
