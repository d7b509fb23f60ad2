#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <map>
#include <optional>

#include "harness/base/errors.hpp"
#include "harness/base/files.hpp"
#include "harness/front/glsl/extensions.hpp"
#include "harness/front/glsl/glslang.hpp"
#include "harness/front/glsl/kernel_source.hpp"
#include "harness/front/glsl/macro_limit.hpp"
#include "harness/front/glsl/prune.hpp"
#include "harness/front/glsl/stage_text.hpp"
#include "harness/front/glsl/tokens.hpp"
#include "harness/front/spirv/file.hpp"
#include "harness/shader/source.hpp"

namespace glparity::glsl {

using shader::Language;
using shader::PreparedSource;
using shader::SourceFile;
using shader::Target;

namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_include_depth = 64;

struct Version {
  Language language;
  std::string line;
  bool is_declared = true;
};

/// The `#version` that starts `file`, if one does.
std::optional<Version> declared_version(const SourceFile& file, shader::Stage stage) {
  const std::string code = strip_comments(base::clean_text(file.text));
  int number = file.first_line - 1;
  for (const std::string_view line : base::split_lines(code)) {
    ++number;
    if (tokenize(line).empty()) continue;
    const std::vector<Token> words = directive_of(line);
    if (words.empty() || words[0] != "version") break;
    constexpr auto desktop = std::to_array<std::string_view>(
        {"110", "120", "130", "140", "150", "330", "400", "410", "420", "430", "440", "450", "460"});
    const bool is_compute = stage == shader::Stage::compute;
    const std::string_view version = words.size() < 2 ? "" : words[1].text;
    const bool es = (words.size() > 2 && words[2] == "es") || version == "100";
    const bool is_old_es = version == "100" || version == "300";
    if (es ? version != "310" && version != "320" && (is_compute || !is_old_es)
           : std::ranges::count(desktop, version) == 0) {
      throw InputError(file.path.string(), number,
                       is_compute
                           ? "this is no GLSL version with compute shaders; use 310 es, 320 es or 430 to 460, or "
                             "--retarget. For a fragment or vertex shader, give --stage"
                           : "this is no GLSL version; use 100, 300 es, 310 es, 320 es or 110 to 460");
    }
    return Version{{es, std::stoi(std::string(words[1].text))}, std::string(line)};
  }
  return std::nullopt;
}

Version version_for(const SourceFile& file, const KernelSource& source, const Target& target) {
  const std::optional<Version> declared = source.retarget ? std::nullopt : declared_version(file, source.stage);
  if (!declared) {
    Language language = target.language;
    if (source.stage != shader::Stage::compute && !source.prune && is_legacy(file))
      language = language.es || !target.extensions ? Language{true, 100} : Language{false, 120};
    return {language, "#version " + language.name(), false};
  }
  const Language language = declared->language;
  if (target.extensions && (language.es != target.language.es || language.version > target.language.version)) {
    throw Unsupported(fmt::format("the kernel is #version {} and this profile has {}; --retarget runs it anyway",
                                  language.name(), target.language.name()));
  }
  return *declared;
}

bool holds_spirv(const SourceFile& file) { return file.path.extension() == ".spv" || spirv::is_binary(file.text); }

[[noreturn]] void refuse_macros(const fs::path& file, int line) {
  throw InputError(file.string(), line,
                   fmt::format("macros expand the kernel to over {} tokens, the limit", max_macro_tokens));
}

/// Puts one unit together. The preprocessor says which `#include` lines are reached; each one that is gets its own
/// copy of the file, because a file may read differently each time.
class UnitAssembler {
 public:
  UnitAssembler(const KernelSource& source, const Target& target, PreparedSource& prepared)
      : source_(source), target_(target), prepared_(prepared) {}

  void assemble(const SourceFile& file, const Version& version) {
    version_line_ = version.line;
    std::vector<std::string> header{version.line};
    for (const auto& [name, value] : source_.defines) {
      if ((name + value).find_first_of("\r\n") != std::string::npos) {
        throw InputError(fmt::format("the define {} holds a line break; write it on one line", name));
      }
      header.push_back(fmt::format("#define {} {}", name, value));
    }
    prepared_.files.push_back(file);
    prepared_.files.back().text = base::clean_text(file.text);
    const Copy& root = add_copy(static_cast<std::uint32_t>(prepared_.files.size() - 1), nullptr);
    if (!includes_.empty()) follow_includes(root, header, version.language);

    prepared_.units.emplace_back();
    prepared_.origins.emplace_back();
    for (const std::string& line : header) emit(line, {root.file, file.first_line});
    emit(root);
  }

 private:
  struct Copy {
    std::uint32_t file;
    const Copy* parent;
    std::vector<std::string> lines;
    std::map<std::size_t, std::size_t> includes;  ///< line index to index into `includes_`
    bool once = false;
  };
  struct Include {
    const Copy* from;
    int line;
    std::string name;  ///< empty if the line is malformed
    const Copy* copy = nullptr;
  };

  const Copy& add_copy(std::uint32_t index, const Copy* parent) {
    const SourceFile& file = prepared_.files[index];
    bytes_ += file.text.size() + 1;
    if (bytes_ > max_source_bytes) {
      throw InputError(file.path.string(), 0,
                       fmt::format("with its includes the kernel has over {} bytes, the limit", max_source_bytes));
    }
    Copy& copy = copies_.emplace_back(Copy{index, parent});
    const std::string code = strip_comments(file.text);
    bool seen_code = parent != nullptr && !source_.prune;
    for (const std::string_view line : base::split_lines(code)) {
      const std::vector<Token> words = directive_of(line);
      const auto is = [&words](std::string_view first, std::string_view second) {
        return words.size() > 1 && words[0] == first && words[1].text.starts_with(second);
      };
      const bool is_include = !words.empty() && words[0] == "include";
      if (is_include) {
        copy.includes[copy.lines.size()] = includes_.size();
        includes_.push_back({&copy, file.first_line + static_cast<int>(copy.lines.size()), included_name(line)});
      }
      copy.once = copy.once || is("pragma", "once");
      // A variant of a kernel is often a few defines and an #include of the whole kernel.
      const bool is_known_version = is("version", "") && (!seen_code || (parent != nullptr && repeats_version(words)));
      const bool handled = is_include || is("pragma", "once") || is("line", "") || is_known_version ||
                           is("extension", "GL_GOOGLE_") || is("extension", "GL_ARB_shading_language_include");
      copy.lines.emplace_back(handled ? "" : line);
      seen_code = seen_code || !tokenize(line).empty();
    }
    return copy;
  }

  [[nodiscard]] bool repeats_version(const std::vector<Token>& words) const {
    return source_.retarget || std::ranges::equal(words, directive_of(version_line_), {}, &Token::text, &Token::text);
  }

  static std::string included_name(std::string_view line) {
    const std::size_t open = line.find_first_of("\"<");
    const std::size_t close = open == std::string_view::npos ? open : line.find_first_of("\">", open + 1);
    return close == std::string_view::npos ? "" : std::string(line.substr(open + 1, close - open - 1));
  }

  /// What the preprocessor reads of a copy: its directives, with each `#include` named by its number.
  [[nodiscard]] std::string probe_text(const Copy& copy, Language language) const {
    std::string text;
    for (std::size_t i = 0; i < copy.lines.size(); ++i) {
      const auto include = copy.includes.find(i);
      const std::vector<Token> words = directive_of(copy.lines[i]);
      if (include != copy.includes.end()) {
        text += fmt::format("#include \"{}\"\n", include->second);
      } else if (text.ends_with("\\\n") || (!words.empty() && words[0] != "extension")) {
        text += copy.lines[i] + '\n';
      }
    }
    std::string definitions;
    text = with_driver_macros(text, target_, language, definitions);
    return definitions + text;
  }

  void follow_includes(const Copy& root, const std::vector<std::string>& header, Language language) {
    std::string preamble = "#extension GL_GOOGLE_include_directive : enable\n";
    for (std::size_t i = 1; i < header.size(); ++i) preamble += header[i] + '\n';
    std::exception_ptr error;
    // Its own errors come again, with their places, when the assembled unit is compiled.
    preprocess(probe_text(root, language), preamble, front_end_language(language, source_.stage, false), source_.stage,
               [&](const std::string& number) -> std::optional<std::string> {
                 try {
                   if (error) return std::nullopt;
                   const Copy* const copy = open(includes_.at(std::stoul(number)));
                   return copy == nullptr ? "\n" : probe_text(*copy, language) + '\n';
                 } catch (const InputError&) {
                   error = std::current_exception();
                   return std::nullopt;
                 }
               });
    if (error) std::rethrow_exception(error);
  }

  [[nodiscard]] bool is_embedded(const fs::path& path) const {
    return source_.embedded && source_.embedded->contains(path);
  }

  [[nodiscard]] std::optional<std::string> earlier_text(const fs::path& path) const {
    return source_.revision ? source_.revision(path) : std::nullopt;
  }

  [[nodiscard]] SourceFile read_include(const fs::path& path) const {
    const std::optional<std::string> text = is_embedded(path) ? source_.embedded->at(path) : earlier_text(path);
    return text ? SourceFile{path, base::clean_text(*text)} : read_source(path);
  }

  [[nodiscard]] fs::path locate(const Include& include) const {
    const fs::path& from = prepared_.files[include.from->file].path;
    if (include.name.empty()) throw InputError(from.string(), include.line, "write #include \"file.glsl\"");
    for (const fs::path& path : {from.parent_path() / include.name, fs::path(include.name)}) {
      if (is_embedded(path.lexically_normal())) return path.lexically_normal();
    }
    std::vector<fs::path> folders{from.parent_path()};
    folders.insert(folders.end(), source_.include_directories.begin(), source_.include_directories.end());
    for (const fs::path& folder : folders) {
      std::error_code ignored;
      if (fs::is_regular_file(folder / include.name, ignored) || earlier_text(folder / include.name))
        return folder / include.name;
    }
    throw InputError(from.string(), include.line,
                     fmt::format("cannot find the include \"{}\"; put it beside this file, or name its folder with -I",
                                 include.name));
  }

  const Copy* open(Include& include) {
    const fs::path path = locate(include);
    const auto [known, is_new] =
        first_copies_.try_emplace(is_embedded(path) ? path : fs::weakly_canonical(fs::absolute(path)), nullptr);
    if (!is_new && known->second->once) return nullptr;
    if (is_new) prepared_.files.push_back(read_include(path));
    const auto file = is_new ? static_cast<std::uint32_t>(prepared_.files.size() - 1) : known->second->file;
    check_chain(include, file);
    include.copy = &add_copy(file, include.from);
    if (is_new) known->second = include.copy;
    return include.copy;
  }

  /// A file may come round once more, as its guard then empties it.
  void check_chain(const Include& include, std::uint32_t file) const {
    std::string chain = prepared_.files[file].path.filename().string();
    std::string cycle;
    std::size_t depth = 0;
    std::size_t repeats = 0;
    for (const Copy* copy = include.from; copy != nullptr; copy = copy->parent, ++depth) {
      chain.insert(0, prepared_.files[copy->file].path.filename().string() + " -> ");
      if (copy->file == file && ++repeats == 1) cycle = chain;
    }
    if (repeats < 2 && depth < max_include_depth) return;
    throw InputError(prepared_.files[include.from->file].path.string(), include.line,
                     repeats < 2 ? fmt::format("includes nest over {} deep, the limit", max_include_depth)
                                 : fmt::format("include cycle: {}; remove one #include, or add a guard", cycle));
  }

  void emit(const std::string& line, PreparedSource::Origin origin) {
    const SourceFile& file = prepared_.files[origin.file];
    origin.line = std::clamp(origin.line, file.first_own_line, file.last_own_line);
    prepared_.units.back() += line + '\n';
    prepared_.origins.back().push_back(origin);
  }

  void emit(const Copy& copy) {
    for (std::size_t i = 0; i < copy.lines.size(); ++i) {
      const auto include = copy.includes.find(i);
      if (include != copy.includes.end() && includes_[include->second].copy != nullptr) {
        emit(*includes_[include->second].copy);
      }
      emit(copy.lines[i], {copy.file, prepared_.files[copy.file].first_line + static_cast<int>(i)});
    }
  }

  const KernelSource& source_;
  const Target& target_;
  PreparedSource& prepared_;
  std::string version_line_;
  std::deque<Copy> copies_;
  std::deque<Include> includes_;
  std::map<fs::path, const Copy*> first_copies_;
  std::size_t bytes_ = 0;
};

}  // namespace

SourceFile read_source(const std::filesystem::path& path) {
  const SourceFile raw{path, base::read_file(path, max_source_bytes)};
  return holds_spirv(raw) ? raw : SourceFile{path, base::read_text(path, max_source_bytes)};
}

bool KernelSource::is_spirv() const { return std::ranges::any_of(units, holds_spirv); }

PreparedSource prepare(const KernelSource& source, const Target& target) {
  if (source.units.empty()) throw InputError("a kernel needs at least one source");
  if (source.is_spirv())
    throw InputError(source.units.front().path.string(), 0, "GLSL is needed here, and this is a SPIR-V module");
  PreparedSource prepared{.stage = source.stage};
  for (const SourceFile& file : source.units) {
    const Version version = version_for(file, source, target);
    if (prepared.units.empty() || version.language.version > prepared.language.version) {
      prepared.language = version.language;
    }
    UnitAssembler(source, target, prepared).assemble(file, version);
    if (source.stage != shader::Stage::compute) {
      prepared.compatibility = prepared.compatibility || (!version.language.es && version.language.version < 150) ||
                               version.line.find("compatibility") != std::string::npos;
      complete_stage(prepared, version.is_declared);
    }
    if (const int line = find_macro_excess(prepared.units.back())) {
      const PreparedSource::Origin at = prepared.origin(prepared.units.size() - 1, line);
      refuse_macros(prepared.files[at.file].path, at.line);
    }
  }
  if (source.prune) prune(prepared, target);
  return prepared;
}

}  // namespace glparity::glsl
