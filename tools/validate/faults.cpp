#include "tools/validate/faults.hpp"

#include <re2/re2.h>

#include <array>
#include <sstream>

namespace glparity::validate {
namespace {

struct Mistake {
  std::string_view kind;
  const char* pattern;
  const char* rewrite;
};

constexpr auto mistakes = std::to_array<Mistake>({
    {"constant", R"(\b(\d+\.\d*[1-9]\d*|[1-9]\d*\.0)(e-?\d+)?\b)", R"((\0 * 1.01))"},
    // One turn of a sum, or the last term of a statement.
    {"term", R"(^(\s*)([\w.]+(?:\[[^\]]*\])? [-+]= .*;))", R"(\1if (fault_turn++ != 0) \2)"},
    {"term", R"(^(.* = .*) [-+] (?:[^-+()\[\]?:]|\([^()]*\)|\[[^\]]*\])+;)", R"(\1;)"},
    // Only reads. Arrays have even lengths, so the element exists. `^ 1u` would merely reorder a sum over all of them.
    {"index", R"(\[([a-z(\d][^\[\]]*[^\[\]\d]|[a-z])\]([^ ]| [^=+]| \+ | ==))", R"([uint(\1) | 1u]\2)"},
    {"comparison", R"( <(=?) )", R"( >\1 )"},
    {"comparison", R"( >(=?) )", R"( <\1 )"},
    {"half", R"(^(\s+(?:float|vec[234]) \w+ = )(.*);)", R"(\1fault_half(\2);)"},
    {"channels", R"(^(\s+vec[234] \w+ = )(.*);)", R"(\1fault_swap(\2);)"},
});

constexpr std::string_view helpers =
    " int fault_turn = 0;"
    // Not through packHalf2x16 and back, which NVIDIA's compiler removes.
    " float fault_half(float x) { return uintBitsToFloat((floatBitsToUint(x) + 0x1000u) & 0xffffe000u); }"
    " vec2 fault_half(vec2 v) { return vec2(fault_half(v.x), fault_half(v.y)); }"
    " vec3 fault_half(vec3 v) { return vec3(fault_half(v.xy), fault_half(v.z)); }"
    " vec4 fault_half(vec4 v) { return vec4(fault_half(v.xy), fault_half(v.zw)); }"
    " vec2 fault_swap(vec2 v) { return v.yx; }"
    " vec3 fault_swap(vec3 v) { return v.yxz; }"
    " vec4 fault_swap(vec4 v) { return v.yxzw; }";

/// The line with the mistake in one place, for each place.
std::vector<std::string> variants_of(const std::string& line, const Mistake& mistake) {
  const RE2 pattern(mistake.pattern);
  std::vector<std::string> variants;
  std::array<re2::StringPiece, 3> groups;
  const int group_count = pattern.NumberOfCapturingGroups() + 1;
  for (std::size_t from = 0; pattern.Match(line, from, line.size(), RE2::UNANCHORED, groups.data(), group_count);) {
    const auto start = static_cast<std::size_t>(groups[0].data() - line.data());
    from = start + groups[0].size();
    std::string variant = line.substr(0, start);
    pattern.Rewrite(&variant, mistake.rewrite, groups.data(), group_count);
    variants.push_back(variant + line.substr(from));
  }
  return variants;
}

}  // namespace

std::vector<Fault> plant_faults(const std::string& source) {
  std::vector<std::string> lines;
  std::istringstream stream(source);
  for (std::string line; std::getline(stream, line);) lines.push_back(line.substr(0, line.find("//")));

  std::vector<Fault> faults;
  for (std::size_t at = 0; at < lines.size(); ++at) {
    if (RE2::PartialMatch(lines[at], R"(^\s*(for|layout|shared)\b)")) continue;
    for (const Mistake& mistake : mistakes) {
      for (const std::string& variant : variants_of(lines[at], mistake)) {
        Fault& fault = faults.emplace_back(Fault{mistake.kind, static_cast<int>(at) + 1, variant});
        for (std::size_t i = 0; i < lines.size(); ++i) {
          fault.source += i == at ? variant : lines[i];
          if (lines[i].starts_with("layout(local_size")) fault.source += helpers;
          fault.source += '\n';
        }
      }
    }
  }
  return faults;
}

}  // namespace glparity::validate
