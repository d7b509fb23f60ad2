// At its first use of each language version, glslang parses and copies the builtins of all fourteen shader stages,
// which is most of the time that a small case takes. It has no option against that, so the linker sends its call of
// the constructor of TBuiltIns here. With a shared glslang the linker cannot, and start-up is merely slower.
#include <glslang/MachineIndependent/Initialize.h>

#include <algorithm>
#include <new>
#include <string_view>
#include <utility>

#include "harness/front/glsl/parse_needs.hpp"

namespace glparity::glsl {
namespace {

/// A third of all prototypes: those for 16-bit textures, 64-bit images, and subgroups of 8- and 16-bit types. No
/// backend could run a call.
bool is_unusable(std::string_view prototype) {
  const auto has = [prototype](std::string_view part) { return prototype.find(part) != std::string_view::npos; };
  if (has("subgroup")) return has("16") || has("8_t") || has("8vec");
  return has("f16sampler") || has("f16image") || has("f16texture") || has("64image");
}

/// Of the latest ComputeBuiltins. It is no member, as glslang allocates only a TBuiltIns.
thread_local bool has_given_common = false;

class ComputeBuiltins final : public glslang::TBuiltIns {
 public:
  void initialize(int version, EProfile profile, const glslang::SpvVersion& spirv) override {
    TBuiltIns::initialize(version, profile, spirv);
    glslang::TString usable;
    usable.reserve(commonBuiltins.size());
    for (std::string_view rest = commonBuiltins; !rest.empty();) {
      const std::string_view prototype = rest.substr(0, std::min(rest.find(';'), rest.size() - 1) + 1);
      if (!is_unusable(prototype)) usable += prototype;
      rest.remove_prefix(prototype.size());
    }
    commonBuiltins.swap(usable);
    for (int stage = 0; stage < EShLangCount; ++stage) {
      if (stage != EShLangCompute) stageBuiltins[stage].clear();
    }
  }

  void initialize(const TBuiltInResource& resources, int version, EProfile profile, const glslang::SpvVersion& spirv,
                  EShLanguage stage) override {
    if (parse_needs.limit_constants) TBuiltIns::initialize(resources, version, profile, spirv, stage);
  }

  /// On ES a second copy is asked for, with the default precisions of fragment shaders.
  [[nodiscard]] const glslang::TString& getCommonString() const override {
    return std::exchange(has_given_common, true) ? stageBuiltins[EShLangFragment] : commonBuiltins;
  }

  using TBuiltIns::identifyBuiltIns;
  /// The extensions that common functions need are set with the vertex and the fragment stage.
  void identifyBuiltIns(int version, EProfile profile, const glslang::SpvVersion& spirv, EShLanguage stage,
                        glslang::TSymbolTable& symbols) override {
    if (stage != EShLangVertex && stage != EShLangFragment && stage != EShLangCompute) return;
    TBuiltIns::identifyBuiltIns(version, profile, spirv, stage, symbols);
  }
};

static_assert(sizeof(ComputeBuiltins) == sizeof(glslang::TBuiltIns));

}  // namespace

extern "C" void glparity_construct_builtins(void* place) __asm__("__wrap__ZN7glslang9TBuiltInsC1Ev");
extern "C" void glparity_construct_builtins(void* place) {
  has_given_common = false;
  ::new (place) ComputeBuiltins;
}

}  // namespace glparity::glsl
