#include "harness/front/glsl/preprocess.hpp"

#include <deque>

#include "harness/front/glsl/parse_needs.hpp"
#include "harness/front/glsl/syntax_tree.hpp"

namespace glparity::glsl {

using shader::Language;

namespace {

class Includer final : public glslang::TShader::Includer {
 public:
  explicit Includer(const IncludeHandler& handler) : handler_(handler) {}

  IncludeResult* includeLocal(const char* name, const char* /*includer*/, std::size_t /*depth*/) override {
    std::optional<std::string> text = handler_ ? handler_(name) : std::nullopt;
    if (!text) return nullptr;
    const std::string& kept = texts_.emplace_back(std::move(*text));
    return &results_.emplace_back(name, kept.data(), kept.size(), nullptr);
  }
  void releaseInclude(IncludeResult* /*result*/) override {}

 private:
  const IncludeHandler& handler_;
  std::deque<std::string> texts_;
  std::deque<IncludeResult> results_;
};

}  // namespace

Language front_end_language(Language language, bool uses_int64) {
  if (!language.es && language.version < (uses_int64 ? 450 : 430)) language.version = 450;
  return language;
}

Preprocessed preprocess(std::string_view code, const std::string& preamble, Language language,
                        const IncludeHandler& include) {
  start_glslang();
  const std::string text(code);
  const char* const pointer = text.c_str();
  glslang::TShader shader(EShLangCompute);
  shader.setStrings(&pointer, 1);
  // See parse_needs.cpp.
  const std::string macros =
      std::string("#define GL_FRAGMENT_PRECISION_HIGH 1\n") +
      (language.es ? "#define GL_ES 1\n" : "#define GL_core_profile 1\n#define GL_COMPUTE_SHADER 1\n") + preamble;
  shader.setPreamble(macros.c_str());
  Includer includer(include);
  Preprocessed result;
  parse_needs = {.limit_constants = false};
  result.ok = shader.preprocess(&front_end_limits(), language.version, language.es ? EEsProfile : ECoreProfile, true,
                                false, EShMsgDefault, &result.text, includer);
  result.log = shader.getInfoLog();
  return result;
}

}  // namespace glparity::glsl
