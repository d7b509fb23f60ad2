#include "harness/run/bundled.hpp"

#include "harness/base/recent_cache.hpp"

namespace glparity::run {

namespace fs = std::filesystem;

namespace {

const fs::path& data_root() {
  static const fs::path root = [] {
    const fs::path installed = fs::read_symlink("/proc/self/exe").parent_path().parent_path() / "share" / "glparity";
    return fs::weakly_canonical(fs::is_directory(installed / "suites") ? installed : fs::path(GLPARITY_SOURCE_ROOT));
  }();
  return root;
}

}  // namespace

fs::path bundled_suites() { return data_root() / "suites"; }

fs::path bundled_baselines() { return data_root() / "ci" / "baselines"; }

bool is_bundled(const fs::path& file) {
  if (file.empty()) return false;
  const fs::path folder = fs::absolute(file).parent_path();
  static base::RecentCache<std::string, bool> known(1);  // the cases of one folder follow each other
  return known.get(folder.string(), [&] {
    const fs::path below = fs::weakly_canonical(folder).lexically_relative(bundled_suites());
    return !below.empty() && *below.begin() != "..";
  });
}

}  // namespace glparity::run
