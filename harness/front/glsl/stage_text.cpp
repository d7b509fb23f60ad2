#include "harness/front/glsl/stage_text.hpp"

#include <algorithm>
#include <array>
#include <initializer_list>
#include <string_view>
#include <vector>

#include "harness/base/files.hpp"
#include "harness/front/glsl/tokens.hpp"

namespace glparity::glsl {

using shader::PreparedSource;
using shader::Stage;

namespace {

constexpr std::string_view shadertoy_declarations =
    "uniform vec3 iResolution; uniform float iTime; uniform float iTimeDelta; uniform float iFrameRate; "
    "uniform int iFrame; uniform float iChannelTime[4]; uniform vec3 iChannelResolution[4]; uniform vec4 iMouse; "
    "uniform vec4 iDate; uniform float iSampleRate; uniform highp sampler2D iChannel0; "
    "uniform highp sampler2D iChannel1; uniform highp sampler2D iChannel2; uniform highp sampler2D iChannel3;";

bool names_any(const std::vector<Token>& tokens, std::initializer_list<std::string_view> words) {
  return std::ranges::find_first_of(tokens, words, {}, &Token::text) != tokens.end();
}

bool has_default_precision(const std::vector<Token>& tokens, std::string_view type) {
  for (std::size_t i = 0; i + 2 < tokens.size(); ++i) {
    if (tokens[i] == "precision" && tokens[i + 2] == type) return true;
  }
  return false;
}

/// The number of lines that must come before any code: up to the last `#extension`, and any `#endif` that it awaits.
std::size_t leading_lines(std::string_view unit) {
  std::size_t count = 1;
  std::size_t line = 0;
  int depth = 0;
  bool is_pending = false;
  for (const std::string_view text : base::split_lines(unit)) {
    const std::vector<Token> words = directive_of(text);
    ++line;
    if (words.empty()) continue;
    depth += words[0].text.starts_with("if") ? 1 : words[0] == "endif" ? -1 : 0;
    is_pending = is_pending || words[0] == "extension";
    if (is_pending && depth == 0) count = line;
    is_pending = is_pending && depth > 0;
  }
  return count;
}

/// It is placed where the line before it is.
void insert_line(PreparedSource& source, std::size_t lines_before, std::string_view text) {
  std::string& unit = source.units.back();
  std::size_t at = 0;
  for (std::size_t line = 0; line < lines_before; ++line) at = unit.find('\n', at) + 1;
  unit.insert(at, std::string(text) + '\n');
  std::vector<PreparedSource::Origin>& origins = source.origins.back();
  const PreparedSource::Origin origin = origins.at(lines_before - 1);
  origins.insert(origins.begin() + static_cast<std::ptrdiff_t>(lines_before), origin);
}

}  // namespace

std::optional<Stage> stage_of(const std::filesystem::path& file) {
  const std::string extension = (file.extension() == ".glsl" ? file.stem() : file).extension().string();
  if (extension == ".frag" || extension == ".fs" || extension == ".fsh" || extension == ".fp") return Stage::fragment;
  if (extension == ".vert" || extension == ".vs" || extension == ".vsh" || extension == ".vp") return Stage::vertex;
  return extension == ".comp" ? std::optional(Stage::compute) : std::nullopt;
}

bool is_legacy(const shader::SourceFile& file) {
  const std::string code = strip_comments(file.text);
  return names_any(tokenize(code), {"varying", "attribute", "gl_FragColor", "gl_FragData", "gl_Vertex", "ftransform"});
}

void complete_stage(PreparedSource& source, bool has_version) {
  const std::string unit = source.units.back();
  const std::vector<Token> tokens = tokenize(unit);
  const std::size_t start = leading_lines(unit);
  const bool is_fragment = source.stage == Stage::fragment;
  source.is_shadertoy = is_fragment && names_any(tokens, {"mainImage"}) && !names_any(tokens, {"main"});
  if (source.is_shadertoy) {
    insert_line(source, source.origins.back().size(),
                "out vec4 glparity_color; void main() { mainImage(glparity_color, gl_FragCoord.xy); }");
    insert_line(source, start, shadertoy_declarations);
    if (source.language.es) insert_line(source, start, "precision highp float; precision highp int;");
  } else if (!has_version && is_fragment && source.language.es && !has_default_precision(tokens, "float")) {
    insert_line(source, start, "precision highp float;");
  } else if (!has_version && !source.language.es && source.language.version < 130) {
    // `precision mediump float;` is left as a declaration of nothing.
    for (const std::string word : {"precision", "highp", "mediump", "lowp"}) insert_line(source, 1, "#define " + word);
  }
}

std::string note_on_stage(const PreparedSource& source) {
  if (source.stage != Stage::compute || source.units.empty()) return "";
  const std::vector<Token> tokens = tokenize(source.units.front());
  const bool is_vertex = names_any(tokens, {"gl_Position", "attribute"});
  if (!is_vertex && !names_any(tokens, {"gl_FragColor", "gl_FragCoord", "mainImage", "varying", "discard"})) return "";
  const std::string name = is_vertex ? "vertex" : "fragment";
  return "\nIt was read as a compute shader. If it is a " + name + " shader, give `--stage " + name +
         "`, or put it in a [[draw]]";
}

}  // namespace glparity::glsl
