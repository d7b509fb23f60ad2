// All that glparity asks of glslang, through its public headers.
#include "harness/front/glsl/glslang.hpp"

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <deque>

#include "harness/base/errors.hpp"
#include "harness/base/files.hpp"

namespace glparity::glsl {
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

EShLanguage language_of(shader::Stage stage) {
  if (stage == shader::Stage::compute) return EShLangCompute;
  return stage == shader::Stage::vertex ? EShLangVertex : EShLangFragment;
}

std::unique_ptr<glslang::TShader> new_shader(shader::Stage stage) {
  [[maybe_unused]] static const bool started = glslang::InitializeProcess();
  return std::make_unique<glslang::TShader>(language_of(stage));
}

const TBuiltInResource& front_end_limits() {
  // Generous, so that the target's own limits decide, with a message that names them.
  static const TBuiltInResource limits = [] {
    TBuiltInResource raised = *GetDefaultResources();
    raised.maxComputeWorkGroupSizeX = raised.maxComputeWorkGroupSizeY = raised.maxComputeWorkGroupSizeZ = 1 << 20;
    raised.maxAtomicCounterBindings = raised.maxComputeAtomicCounterBuffers = 64;
    raised.maxImageUnits = raised.maxCombinedTextureImageUnits = 192;
    return raised;
  }();
  return limits;
}

/// Drops glslang's closing remarks, and calls the unit string 0, as a driver would.
std::string tidy_log(std::string_view log, const std::string& unit_name) {
  std::string tidy;
  for (const std::string_view text : base::split_lines(log)) {
    std::string line(text);
    if (line.find("compilation terminated") != std::string::npos ||
        line.find("No code generated.") != std::string::npos)
      continue;
    const std::size_t name = line.find(": " + unit_name + ":");
    if (name != std::string::npos) line.replace(name + 2, unit_name.size(), "0");
    tidy += line + '\n';
  }
  return tidy;
}

}  // namespace

shader::Language front_end_language(shader::Language language, shader::Stage stage, bool needs_450) {
  const int least = needs_450 ? 450 : stage == shader::Stage::compute ? 430 : 0;
  if (!language.es && language.version < least) language.version = 450;
  return language;
}

Preprocessed preprocess(std::string_view code, const std::string& preamble, shader::Language language,
                        shader::Stage stage, const IncludeHandler& include) {
  const std::string text(code);
  const char* const pointer = text.c_str();
  const std::unique_ptr<glslang::TShader> shader = new_shader(stage);
  shader->setStrings(&pointer, 1);
  shader->setPreamble(preamble.c_str());
  Includer includer(include);
  Preprocessed result;
  const EProfile profile = language.version < 150 ? ENoProfile : language.es ? EEsProfile : ECoreProfile;
  result.ok = shader->preprocess(&front_end_limits(), language.version, profile, true, false, EShMsgDefault,
                                 &result.text, includer);
  result.log = shader->getInfoLog();
  return result;
}

Compilation::Compilation(const std::vector<std::string>& units, const shader::PreparedSource& source,
                         const std::string& preamble, Dialect dialect)
    : stage_(source.stage) {
  const bool as_vulkan = dialect != Dialect::gl;
  const auto rules = as_vulkan ? static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules) : EShMsgDefault;
  for (std::size_t i = 0; i < units.size(); ++i) {
    const std::string number = std::to_string(i);
    const char* const name = number.c_str();
    const char* const text = units[i].c_str();
    glslang::TShader& shader = *shaders_.emplace_back(new_shader(stage_));
    shader.setStringsWithLengthsAndNames(&text, nullptr, &name, 1);
    shader.setPreamble(preamble.c_str());
    if (as_vulkan) {
      shader.setEnvInput(glslang::EShSourceGlsl, language_of(stage_), glslang::EShClientVulkan, 100);
      shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_1);
      shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_3);
      shader.setAutoMapBindings(true);
      shader.setAutoMapLocations(true);
      if (dialect == Dialect::relaxed) shader.setEnvInputVulkanRulesRelaxed();
    }
    ok_ = shader.parse(&front_end_limits(), 450, false, rules);
    log_ += source.translate_log(i, tidy_log(shader.getInfoLog(), number));
    if (!ok_) return;
  }
  program_ = std::make_unique<glslang::TProgram>();
  for (const auto& shader : shaders_) program_->addShader(shader.get());
  ok_ = program_->link(rules);
  if (!ok_) log_ = source.files.front().path.string() + ": " + source.translate_log(0, program_->getInfoLog());
}

Compilation::~Compilation() = default;

std::vector<std::uint32_t> Compilation::spirv() const {
  glslang::SpvOptions options;
  options.generateDebugInfo = true;
  spv::SpvBuildLogger logger;
  std::vector<std::uint32_t> words;
  glslang::GlslangToSpv(*program_->getIntermediate(language_of(stage_)), words, &logger, &options);
  // Each remark means that some code was left out.
  const std::string remarks = logger.getAllMessages();
  if (!remarks.empty()) {
    throw Unsupported("glslang cannot translate the kernel: " + std::string(base::split_lines(remarks).front()));
  }
  return words;
}

}  // namespace glparity::glsl
