#include "harness/read/piglit/piglit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <map>

#include "harness/base/errors.hpp"
#include "harness/base/files.hpp"
#include "harness/front/glsl/kernel_source.hpp"
#include "harness/front/glsl/tokens.hpp"
#include "harness/read/piglit/piglit_commands.hpp"

namespace glparity::piglit {

using shader::Language;
using shader::Limits;

namespace {

constexpr std::string_view passthrough = "[vertex shader passthrough]";

struct Section {
  std::string_view header;
  int line = 0;           ///< of the header
  std::string_view text;  ///< from the line after it
};

/// `[test]` is the last: it runs to the end of the file.
std::vector<Section> sections_of(std::string_view text) {
  std::vector<Section> sections;
  int number = 0;
  for (const std::string_view line : base::split_lines(text)) {
    ++number;
    if (!line.starts_with('[')) continue;
    if (!sections.empty()) sections.back().text = {sections.back().text.begin(), line.begin()};
    const std::string_view header = line.substr(0, std::min(line.find(']'), line.size() - 1) + 1);
    sections.push_back({header, number, {line.end() + (line.end() == text.end() ? 0 : 1), text.end()}});
    if (header == "[test]") break;
  }
  return sections;
}

std::vector<Line> lines_of(const Section& section, const std::filesystem::path& file) {
  std::vector<Line> lines;
  for (const std::string_view text : base::split_lines(section.text)) {
    lines.emplace_back(file, section.line + 1 + static_cast<int>(lines.size()), text);
  }
  return lines;
}

void refuse_other_sections(const std::vector<Section>& sections, const std::filesystem::path& file) {
  for (const Section& section : sections) {
    const std::string_view name = section.header;
    if (name == "[require]" || name == "[test]" || name == passthrough) continue;
    const auto is_its_stage = [name](std::string_view stage) {
      return name == fmt::format("[{} shader]", stage) || name == fmt::format("[{} shader spirv]", stage);
    };
    if (std::ranges::any_of(shader::stage_names, is_its_stage)) continue;
    if (name == "[vertex program]" || name == "[fragment program]")
      throw Unsupported("needs assembly programs; glparity runs only GLSL");
    for (const char* stage : {"[vertex ", "[fragment ", "[geometry ", "[tessellation "}) {
      if (name.starts_with(stage)) throw Unsupported(fmt::format("needs a general rasteriser: the section {}", name));
    }
    throw InputError(file.string(), section.line,
                     fmt::format("`{}` is not a section of piglit; only a section may have `[` in its first column",
                                 name.substr(0, 80)));
  }
}

/// What the `[require]` section says.
struct Required {
  model::Requirements requirements;
  std::optional<Language> glsl;
  std::array<std::uint32_t, 2> window{250, 250};

  void read(Line& line) {
    const std::string_view first = line.peek();
    if (line.accept("GLSL")) {
      glsl = read_version(line);
    } else if (line.accept("GL")) {
      if (!line.accept("CORE")) line.accept("COMPAT");
      read_version(line);
    } else if (first.starts_with("GL_MAX_") || line.accept("INT")) {
      read_limit(line);
    } else if (first.starts_with("GL_")) {
      requirements.extensions.emplace_back(first);
    } else if (first.starts_with("!GL_")) {
      requirements.absent_extensions.emplace_back(first.substr(1));
    } else if (line.accept("SPIRV ONLY")) {
      throw Unsupported("needs SPIR-V; glparity runs only GLSL");
    } else if (line.accept("SIZE")) {
      window = {line.natural("a width"), line.natural("a height")};
    }
  }

  /// From 3.3 on an API has the number of its language, and any version before that is met by every profile.
  Language read_version(Line& line) {
    const bool es = line.accept("ES");
    const Comparison comparison = line.comparison();
    const double number = line.real("a version");
    if (!(number >= 1 && number < 100)) line.fail("expected a version such as 4.3");
    if (comparison.less || !comparison.greater) throw Unsupported("needs a context below a given version");
    const Language language{es, static_cast<int>(std::lround(number * 100)) + (comparison.equal ? 0 : 10)};
    std::optional<Language>& needed = requirements.language;
    if (needed && needed->es != es) line.fail("the test requires both ES and desktop GL; keep one");
    if (!needed || needed->version < language.version) needed = language;
    return language;
  }

  void read_limit(Line& line) {
    using Query = std::uint64_t (*)(const Limits&);
    static const std::map<std::string_view, Query> queries{
        {"GL_MAX_COMPUTE_WORK_GROUP_INVOCATIONS", [](const Limits& l) -> std::uint64_t { return l.group_invocations; }},
        {"GL_MAX_COMPUTE_SHARED_MEMORY_SIZE", [](const Limits& l) -> std::uint64_t { return l.shared_bytes; }},
        {"GL_MAX_SHADER_STORAGE_BLOCK_SIZE", [](const Limits& l) { return l.storage_block_bytes; }},
        {"GL_MAX_UNIFORM_BLOCK_SIZE", [](const Limits& l) { return l.uniform_block_bytes; }},
        {"GL_SUBGROUP_SIZE_KHR", [](const Limits& l) -> std::uint64_t { return l.subgroup_size; }},
    };
    const std::string_view name = line.word("a limit");
    const auto query = queries.find(name);
    if (query == queries.end()) throw Unsupported(fmt::format("needs a query of {}", name));
    const Comparison comparison = line.comparison();
    const std::uint64_t bound = line.natural("a number");
    requirements.limits.emplace_back(
        line.text(), [=, get = query->second](const Limits& limits) { return comparison.holds(get(limits), bound); });
  }
};

shader::SourceFile unit_of(const Section& section, std::string_view whole, const Required& required,
                           const std::filesystem::path& file) {
  // piglit looks for the directive up to the end of the file, not of the section.
  if (std::string_view(section.text.begin(), whole.end()).find("#version ") != std::string_view::npos) {
    return {file, std::string(section.text), section.line + 1};
  }
  if (!required.glsl) throw InputError(file.string(), section.line, "add a line such as `GLSL >= 4.30` to [require]");
  return {file, fmt::format("#version {}\n{}", required.glsl->name(), section.text), section.line};
}

shader::SourceFile passthrough_unit(const Section& section, const Required& required,
                                    const std::filesystem::path& file) {
  const Language language = required.glsl.value_or(Language{false, 110});
  return {file,
          fmt::format("#version {}\n{} vec4 piglit_vertex; void main() {{ gl_Position = piglit_vertex; }}\n",
                      language.name(), language.version >= 130 ? "in" : "attribute"),
          section.line - 1};
}

/// A stage that is left out does what the fixed function does without lights and textures.
model::Dispatch program_of(glsl::KernelSource compute, glsl::KernelSource vertex, glsl::KernelSource fragment,
                           const std::filesystem::path& file) {
  const bool draws = !vertex.units.empty() || !fragment.units.empty();
  if (compute.units.empty() && !draws) throw Unsupported("has no shader in GLSL");
  if (!draws) return {.kernel = std::make_shared<glsl::KernelSource>(std::move(compute))};
  if (!compute.units.empty()) throw Unsupported("links a compute shader with another stage");
  if (vertex.units.empty())
    vertex.units = {{file,
                     "#version 110\nvoid main() { gl_Position = gl_Vertex; gl_FrontColor = gl_Color; gl_TexCoord[0] = "
                     "gl_MultiTexCoord0; }\n"}};
  if (fragment.units.empty()) fragment.units = {{file, "#version 110\nvoid main() { gl_FragColor = gl_Color; }\n"}};
  return {.kernel = std::make_shared<glsl::KernelSource>(std::move(fragment)),
          .draw = {.vertex = std::make_shared<glsl::KernelSource>(std::move(vertex))}};
}

}  // namespace

model::Case read_piglit(std::string_view text, const std::filesystem::path& file, const model::Overrides& overrides) {
  const std::string clean = base::clean_text(text);
  const std::vector<Section> sections = sections_of(clean);
  refuse_other_sections(sections, file);
  if (std::ranges::count(sections, "[require]", &Section::header) == 0) {
    throw InputError(file.string(), 0, "a piglit test needs a [require] section");
  }

  Required required;
  std::vector<Line> commands;
  for (const Section& section : sections) {
    if (section.header == "[require]") {
      for (Line& line : lines_of(section, file)) required.read(line);
    }
    if (section.header == "[test]") commands = lines_of(section, file);
  }
  const auto stage_of = [&](shader::Stage stage) {
    glsl::KernelSource source{.defines = overrides.defines,
                              .include_directories = overrides.include_directories,
                              .retarget = overrides.retarget,
                              .stage = stage};
    const std::string header = fmt::format("[{} shader]", shader::stage_names.at(static_cast<std::size_t>(stage)));
    for (const Section& section : sections) {
      if (section.header == header) source.units.push_back(unit_of(section, clean, required, file));
      if (section.header == passthrough && stage == shader::Stage::vertex)
        source.units.push_back(passthrough_unit(section, required, file));
    }
    return source;
  };
  const model::Dispatch program = program_of(stage_of(shader::Stage::compute), stage_of(shader::Stage::vertex),
                                             stage_of(shader::Stage::fragment), file);
  if (overrides.retarget) required.requirements.language.reset();
  return {.file = file,
          .requirements = std::move(required.requirements),
          .body = read_commands(commands, program, required.window)};
}

}  // namespace glparity::piglit
