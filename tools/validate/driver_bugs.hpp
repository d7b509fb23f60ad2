#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>

#include "harness/runtime/executor.hpp"

namespace glparity::validate {

struct DriverBug {
  std::string_view name;  ///< as in docs/validation.md
  const char* driver;     ///< a regular expression for part of the version string
  const char* symptom;    ///< and one for part of the smallest case, followed by its `constant_parts`
};

inline constexpr auto driver_bugs = std::to_array<DriverBug>({
    {"clamp-64", "Mesa", R"((?s)(int64_t|64vec\d) a\d.*clamp\(.*// crashes)"},
    {"extended-product", "Mesa 22", R"((?s)[ui]mulExtended\(.*// constant)"},
    {"field-of-constants", "ES.*Mesa", R"(bitfield(Insert|Extract)\(([iu]vec\d\(|u?int\(|\()*-?\d)"},
    {"zero-divisor", "Mesa", R"((?s) / .*has nan \(0x7ffdcafe\), allowed -?inf.*// constant)"},
    {"ldexp-zero", "Mesa 22", R"((?s)(double|dvec\d) a\d.*r0 = ldexp\(.*allowed -?0\n)"},
    {"floor-double", "Mesa 22", R"((?s)(double|dvec\d) a\d.*r0 = (floor|ceil|trunc)\(.*has -?\d+\.\d)"},
    {"trunc-large", "Mesa 26", R"((?s)(double|dvec\d) a\d.*r0 = (trunc|modf)\()"},
    {"shift-64", "Mesa 22", R"(r0 = \([iu]64vec\d\([^a]*(<<|>>) \(*[iu]vec)"},
    {"constant-choice", "ES.*Mesa 22", R"((?s)mediump \w+ a\d.*\((true|false) \? )"},
    {"mixed-geometry", "ES.*NVIDIA", R"((?s)mediump \w+ a\d.*(reflect|refract|faceforward)\()"},
    {"bool-precision", "ES.*(Mesa|NVIDIA)",
     R"((?s)(b(ool|vec\d) a.*(float|vec\d)\(a\d|mediump.*(float|vec\d)\((\(a\d+ [<>=!]|(bool|bvec\d|\w*[eE]qual|\w+Than)\()).*r0 has)"},
    {"constant-bits", "ES.*(Mesa|NVIDIA)",
     R"((?s)mediump.*// constant: [^\n]*(BitsTo|\bpack|norm2x16|bitfieldReverse|ldexp|frexp))"},
    {"highp-prototype", "ES.*NVIDIA", R"((?s)mediump \w+ a\d.*(ldexp|frexp|bitfieldReverse)\()"},
    {"conversion-precision", "ES.*NVIDIA",
     R"((?s)precision mediump.*[ (](float|vec\d)\(\(*([atx]\d|floatBitsTo|pack|-?\d+(u|\)| - 1)))"},
    {"narrow-bits", "ES.*NVIDIA", R"((?s)precision mediump.*\n(float|vec\d) \w+ = u?intBitsToFloat\()"},
    {"subnormal-constant", "ES.*NVIDIA", R"((?s)mediump vec\d a\d.*// constant: vec\d\([^\n]*\de-0[5-8]\b)"},
    {"constant-unpack", R"(^4\..*NVIDIA)", R"(// constant: unpack[US]norm4x8)"},
    {"constant-round", "NVIDIA", R"((?s)has nan.*inf.*// constant: roundEven)"},
    {"sign-of-abs", "NVIDIA", R"((?s)\(-2147483647 - 1\).*sign\(abs\()"},
    {"pack-rounding", R"(^4\..*NVIDIA)", R"(r0 = packUnorm4x8\()"},
    {"array-64", "NVIDIA", R"((double|dvec\d|int64_t|64vec\d) t0\[3\])"},
    {"double-literal", "NVIDIA", R"((?m)^[^/\n]*\d\.\d{15,}(e-\d+)?lf)"},
    {"unsigned-find", "NVIDIA",
     R"((?s)((uint|uvec\d) a\d.*(min|max|clamp|abs|float|vec\d|imulExtended)\(.*(find[LM]SB|bitCount)\(|(min|max)\(find[LM]SB\(uvec))"},
    {"float-to-64", "NVIDIA", R"((?s)(float|vec\d) a0.*r0 = (u?int64_t|[iu]64vec\d)\(a0\))"},
    {"pack-negated", "NVIDIA", R"(pack(Int|Uint|Double)2x32\(\(-a0\)\))"},
    {"negate-64", "NVIDIA", R"((?s)64vec\d a0.*r0 = \(-a0\))"},
    {"early-half", "NVIDIA", R"(packHalf2x16\((ceil|floor|trunc|round|roundEven)\()"},
});

/// Its index in `driver_bugs`.
std::optional<std::size_t> known_driver_bug(const runtime::BackendInfo& backend, const std::string& report);

}  // namespace glparity::validate
