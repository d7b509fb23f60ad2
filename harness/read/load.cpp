#include "harness/read/load.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <map>
#include <set>

#include "harness/base/errors.hpp"
#include "harness/base/files.hpp"
#include "harness/base/suggest.hpp"
#include "harness/data/case_limits.hpp"
#include "harness/data/texels.hpp"
#include "harness/data/values.hpp"
#include "harness/read/bare_kernel.hpp"
#include "harness/read/piglit/piglit.hpp"
#include "harness/read/toml/case_file.hpp"
#include "harness/read/toml/matrix.hpp"
#include "harness/read/toml/toml_document.hpp"

namespace glparity::read {

using model::Case;
using toml::Matrix;

namespace {

namespace fs = std::filesystem;

bool is_case_file(const fs::path& path) { return data::extension_of(path) == ".toml"; }
bool is_piglit_test(const fs::path& path) { return data::extension_of(path) == ".shader_test"; }

struct FoundFile {
  fs::path path;
  std::string name;
};

/// Baselines separate their columns by commas and their entries by lines, and put `@` before the backend.
std::string safe_name(std::string name) {
  std::ranges::replace_if(name, [](unsigned char c) { return c == ',' || c == '@' || c < ' '; }, '_');
  return name;
}

/// A folder that is reached twice, through a link, counts once: by its own path if it has one here.
std::vector<fs::path> files_below(const fs::path& root) {
  std::vector<fs::path> files;
  std::set<fs::path> seen;
  std::deque<fs::path> folders{root};
  while (!folders.empty()) {
    const fs::path folder = std::move(folders.front());
    folders.pop_front();
    if (!seen.insert(fs::canonical(folder)).second) continue;
    std::vector<fs::directory_entry> entries(fs::directory_iterator(folder), {});
    std::ranges::sort(entries, std::less());
    for (const fs::directory_entry& entry : entries) {
      // Editors and archivers leave hidden copies, such as `.#a.toml` and `._a.toml`.
      if (entry.path().filename().string().starts_with('.')) continue;
      std::error_code ignored;
      if (entry.is_directory(ignored)) {
        folders.insert(entry.is_symlink() ? folders.end() : folders.begin(), entry.path());
      } else if (is_case_file(entry) || is_piglit_test(entry)) {
        files.push_back(entry);
      }
    }
  }
  std::ranges::sort(files);
  return files;
}

std::vector<FoundFile> find_files(std::span<const fs::path> paths, const fs::path& bundled) {
  const fs::path root = bundled.empty() ? bundled : fs::weakly_canonical(bundled);
  std::vector<FoundFile> files;
  std::set<std::string> seen;
  std::map<std::string, fs::path> real_folders;
  const auto add = [&](const fs::path& file, fs::path name) {
    const auto [folder, is_new] = real_folders.try_emplace(file.parent_path().string());
    if (is_new) folder->second = fs::weakly_canonical(fs::absolute(file).parent_path());
    const fs::path real = folder->second / file.filename();
    if (const fs::path inside = real.lexically_relative(root); !inside.empty() && *inside.begin() != "..")
      name = inside;
    if (seen.insert(real.string()).second) files.push_back({file, name.replace_extension().generic_string()});
  };
  for (const fs::path& path : paths) {
    if (!fs::exists(path)) throw InputError(path.string(), 0, "there is no such file or folder");
    if (!fs::is_directory(path)) {
      add(path, path.filename());
      continue;
    }
    for (const fs::path& file : files_below(path)) add(file, file.lexically_relative(path));
  }
  return files;
}

/// Files that would share a name are named by their paths as given, with the extension if even that is shared.
void make_names_unique(std::vector<FoundFile>& files) {
  for (const bool with_extension : {false, true}) {
    std::map<std::string, int> uses;
    for (const FoundFile& file : files) ++uses[safe_name(file.name)];
    for (FoundFile& file : files) {
      if (uses[safe_name(file.name)] == 1) continue;
      fs::path name = file.path.lexically_normal();
      file.name = (with_extension ? name : name.replace_extension()).generic_string();
    }
  }
}

/// Keeps the last file, as the cases of a matrix are loaded one after another.
const Matrix& matrix_of(const fs::path& file, const std::shared_ptr<const std::string>& text,
                        const model::Overrides& overrides) {
  struct Parsed {
    fs::path file;
    std::shared_ptr<const std::string> text;
    model::Overrides overrides;
    Matrix matrix;
  };
  thread_local std::optional<Parsed> last;
  if (!last || last->file != file || (last->text != text && *last->text != *text) || last->overrides != overrides) {
    last = Parsed{file, text, overrides, Matrix(toml::parse_toml(*text, file), file, overrides)};
  }
  return last->matrix;
}

std::shared_ptr<const std::string> text_of(const fs::path& file) {
  return std::make_shared<const std::string>(base::read_text(file, data::max_case_file_bytes));
}

/// The options that a selection of cases has a use for.
struct Uses {
  std::set<std::string> parameters;
  bool any_name = false;
  bool invocations = false;

  void refuse_unused(const model::Overrides& overrides) const {
    for (const auto& [name, text] : overrides.set) {
      if (any_name || parameters.contains(name)) continue;
      throw InputError(fmt::format("--set {}: no case has such a parameter; {}", name,
                                   base::suggest(name, std::vector(parameters.begin(), parameters.end()))));
    }
    if (overrides.invocations && !invocations && !parameters.contains("invocations")) {
      throw InputError(
          "--invocations is for a bare kernel, a function case or a case with the parameter `invocations`; "
          "change other parameters with --set");
    }
  }
};

model::Value::Table uniforms_of_call(const Case& test) {
  if (const auto* const function = std::get_if<model::FunctionCall>(&test.body)) return function->globals.set;
  const auto* const sweep = std::get_if<model::Sweep>(&test.body);
  return sweep != nullptr ? sweep->globals.set : model::Value::Table{};
}

void add_variants(const FoundFile& file, const model::Overrides& overrides, std::vector<CaseRef>& refs, Uses& uses) {
  const std::shared_ptr<const std::string> contents = text_of(file.path);
  const Matrix& matrix = matrix_of(file.path, contents, overrides);
  for (const auto& [name, text] : overrides.set) {
    if (matrix.has_axis(name)) uses.parameters.insert(name);
  }
  for (std::size_t i = 0; i < matrix.size(); ++i) {
    if (matrix.is_excluded(i)) continue;
    const toml::Variant variant = matrix.variant(i);
    Case test = toml::read_case(variant.document, file.path, overrides);
    for (const model::Field& parameter : test.params) uses.parameters.insert(parameter.name);
    for (const model::Field& uniform : uniforms_of_call(test)) uses.parameters.insert(uniform.name);
    uses.invocations = uses.invocations || std::holds_alternative<model::FunctionCall>(test.body);
    refs.push_back(
        {safe_name(file.name + variant.suffix), file.path, i, std::move(test.labels), std::move(test.on), contents});
  }
}

void refuse_equal_names(const std::vector<CaseRef>& refs) {
  std::map<std::string_view, const CaseRef*> seen;
  for (const CaseRef& ref : refs) {
    if (const auto [other, is_new] = seen.emplace(ref.name, &ref); !is_new) {
      throw InputError(
          ref.file.string(), 0,
          fmt::format("a case in {} is also named `{}`; rename one", other->second->file.string(), ref.name));
    }
  }
}

Case read_any(const CaseRef& ref, const model::Overrides& overrides) {
  if (is_case_file(ref.file)) {
    const toml::Variant variant =
        matrix_of(ref.file, ref.text ? ref.text : text_of(ref.file), overrides).variant(ref.variant);
    Case test = toml::read_case(variant.document, ref.file, overrides);
    test.snapshots = folder_below(fs::path(ref.file).replace_extension(".snapshots"), variant.suffix);
    return test;
  }
  if (is_piglit_test(ref.file))
    return piglit::read_piglit(base::read_file(ref.file, data::max_case_file_bytes), ref.file, overrides);
  return read_bare_kernel(ref.file, overrides);
}

}  // namespace

std::vector<CaseRef> find_cases(std::span<const fs::path> paths, const model::Overrides& overrides,
                                const fs::path& bundled) {
  std::vector<FoundFile> files;
  try {
    files = find_files(paths, bundled);
  } catch (const fs::filesystem_error& error) {
    throw InputError(error.path1().string(), 0, "cannot look for cases here: " + error.code().message());
  }
  make_names_unique(files);

  std::vector<CaseRef> refs;
  Uses uses;
  for (const FoundFile& file : files) {
    if (is_case_file(file.path)) {
      add_variants(file, overrides, refs, uses);
      continue;
    }
    if (!is_piglit_test(file.path)) uses.any_name = uses.invocations = true;
    refs.push_back({safe_name(file.name), file.path});
  }
  if (!refs.empty()) uses.refuse_unused(overrides);
  refuse_equal_names(refs);
  return refs;
}

fs::path folder_below(fs::path root, const std::string& name) {
  for (const auto& part : fs::path(name).relative_path()) root /= part == ".." ? "__" : part;
  return root;
}

bool holds_cases(const fs::path& path) { return !fs::is_directory(path) || !files_below(path).empty(); }

std::optional<model::Value> load_document(const CaseRef& ref, const model::Overrides& overrides) {
  if (!is_case_file(ref.file)) return std::nullopt;
  return matrix_of(ref.file, ref.text ? ref.text : text_of(ref.file), overrides).variant(ref.variant).document;
}

Case load_case(const CaseRef& ref, const model::Overrides& overrides) {
  Case test = read_any(ref, overrides);
  test.name = ref.name;
  return test;
}

}  // namespace glparity::read
