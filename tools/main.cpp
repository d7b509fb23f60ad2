#include <sys/mman.h>

#include <cstdlib>

#include "tools/commands.hpp"

namespace glparity {
namespace {

/// A driver's compiler goes all over some 20 MB for each kernel. tcmalloc serves that from the block freed here, which
/// on huge pages spares it misses of the TLB.
void start_heap_on_huge_pages() {
  constexpr std::size_t huge_page = 2 << 20;
  constexpr std::size_t bytes = 32 * huge_page;
  void* const block = std::aligned_alloc(huge_page, bytes);
  madvise(block, bytes, MADV_HUGEPAGE);
  std::free(block);
}

}  // namespace

std::vector<CommandEntry> all_commands() {
  std::vector<CommandEntry> all;
  all.push_back({"run", "[PATH...]", "run case files, folders or a bare kernel; no PATH: the bundled suites",
                 make_run_command()});
  all.push_back({"eval", "EXPRESSION [NAME=VALUE...]", "one expression on every backend, beside its allowed range",
                 make_eval_command()});
  all.push_back({"sweep", "EXPRESSION [NAME=TYPE...]", "check an expression on every input, against the exact value",
                 make_sweep_command()});
  all.push_back({"new", "KERNEL", "print a case file for a kernel", make_new_command()});
  all.push_back({"bench", "PATH...", "verify cases, then time them on each backend", make_bench_command()});
  all.push_back(
      {"report", "REPORT.json...", "merge reports, convert them, or show what changed", make_report_command()});
  all.push_back({"profiles", "", "list devices, profiles and limits", make_profiles_command()});
  return all;
}

}  // namespace glparity

int main(int argc, char** argv) {
  glparity::start_heap_on_huge_pages();
  return glparity::run_program(argc, argv);
}
