#include "harness/runtime/kernel_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "harness/base/errors.hpp"
#include "harness/front/glsl/kernel_source.hpp"
#include "harness/front/glsl/tokens.hpp"

namespace glparity::runtime {

using glsl::KernelSource;
using glsl::Token;
using numeric::Scalar;

namespace {

namespace fs = std::filesystem;

/// With enough digits that a compiler which reads through a double, and so rounds twice, still gets the same bits.
std::string decimal_literal(double value, std::string_view suffix) {
  std::string text = fmt::format("{:.9g}", value);
  if (text.find_first_of(".e") == std::string::npos) text += ".0";
  return fmt::format(fmt::runtime(value < 0 ? "({}{})" : "{}{}"), text, suffix);
}

std::string_view qualifier_of(KernelText::Access access) {
  if (access == KernelText::Access::read_write) return "";
  return access == KernelText::Access::read ? "readonly " : "writeonly ";
}

bool is_opaque(std::string_view word) {
  if (word.starts_with("ii") || word.starts_with("is") || word.starts_with('u')) word.remove_prefix(1);
  return word.starts_with("image") || word.starts_with("sampler");
}

bool is_64_bit_integer(std::string_view word) {
  return word == "int64_t" || word == "uint64_t" || word.starts_with("i64vec") || word.starts_with("u64vec");
}

/// A type of 8 or 16 bits, a literal of one, or a function that returns one.
bool is_small(const Token& token) {
  const std::string_view word = token.text;
  if (token.kind != Token::Kind::word) {
    constexpr std::array suffixes{"hf", "HF", "s", "S"};
    return std::ranges::any_of(suffixes, [word](const char* suffix) { return word.ends_with(suffix); });
  }
  constexpr auto scalars = std::to_array<std::string_view>({"float16_t", "int8_t", "uint8_t", "int16_t", "uint16_t"});
  constexpr auto families = std::to_array<std::string_view>({"f16vec", "f16mat", "i8vec", "u8vec", "i16vec", "u16vec"});
  const std::string_view family = word.substr(0, word.find_last_not_of("234x") + 1);
  return word == "unpackFloat2x16" || std::ranges::count(scalars, word) > 0 ||
         (family != word && std::ranges::count(families, family) > 0);
}

/// The extension that `token` needs in every version, or in ESSL 3.10 alone.
std::pair<std::string_view, bool> extension_for(const Token& token) {
  const std::string_view word = token.text;
  const bool long_literal = token.kind == Token::Kind::integer && (word.ends_with('l') || word.ends_with('L'));
  const bool long_result = word == "packInt2x32" || word == "packUint2x32" || word.starts_with("doubleBitsTo");
  if (long_literal || long_result || is_64_bit_integer(word)) return {"GL_ARB_gpu_shader_int64", false};
  if (word == "fma" || word == "precise") return {"GL_EXT_gpu_shader5", true};
  if (word.starts_with("imageAtomic")) return {"GL_OES_shader_image_atomic", true};
  if (is_opaque(word) && word.ends_with("Buffer")) return {"GL_EXT_texture_buffer", true};
  return {};
}

std::string extension_lines(std::set<std::string> always, const std::string& text) {
  std::set<std::string> on_es31;
  const std::string code = glsl::strip_comments(text);
  for (const Token& token : glsl::tokenize(code)) {
    const auto [name, es31_only] = extension_for(token);
    if (!name.empty()) (es31_only ? on_es31 : always).emplace(name);
  }
  if (names_small_type(code)) {
    always.erase("GL_ARB_gpu_shader_int64");
    always.emplace("GL_EXT_shader_explicit_arithmetic_types");
  }
  std::string lines;
  for (const std::string& name : always) lines += fmt::format("#extension {} : require\n", name);
  for (const std::string& name : on_es31) {
    lines += fmt::format("#if __VERSION__ == 310\n#extension {} : require\n#endif\n", name);
  }
  return lines;
}

/// Pixels are numbered quad after quad, as `cpu` numbers them.
std::string index_in(shader::Stage stage, std::uint32_t local_size) {
  if (stage == shader::Stage::vertex) return "uint(gl_VertexID)";
  if (stage == shader::Stage::compute)
    return fmt::format("gl_GlobalInvocationID.x + gl_WorkGroupID.y * gl_NumWorkGroups.x * {}u", local_size);
  return fmt::format(
      "uint(gl_FragCoord.y) / 2u * {}u + uint(gl_FragCoord.x) / 2u * 4u + uint(gl_FragCoord.y) % 2u * 2u + "
      "uint(gl_FragCoord.x) % 2u",
      2 * linear_width);
}

/// A file is included, so that messages name its own lines.
std::string include_lines(const shader::SourceFile& unit, const fs::path& includer) {
  std::error_code ignored;
  if (unit.first_line != 1 || !fs::is_regular_file(unit.path, ignored)) return unit.text + '\n';
  const fs::path folder = fs::absolute(includer).parent_path();
  return fmt::format("#include \"{}\"\n", fs::proximate(unit.path, folder).string());
}

}  // namespace

bool names_small_type(std::string_view code) { return std::ranges::any_of(glsl::tokenize(code), is_small); }

std::string glsl_literal(numeric::Number value) {
  switch (value.type) {
    case Scalar::boolean:
      return value.bits != 0 ? "true" : "false";
    case Scalar::u32:
      return value.decimal() + "u";
    case Scalar::u64:
      return value.decimal() + "ul";
    // A minus sign is an operator, and the most negative value has no positive twin.
    case Scalar::i32:
      return value.as<std::int32_t>() >= 0 ? value.decimal() : fmt::format("(-{} - 1)", ~value.as<std::int32_t>());
    case Scalar::i64:
      return value.as<std::int64_t>() >= 0 ? value.decimal() + "l"
                                           : fmt::format("(-{}l - 1l)", ~value.as<std::int64_t>());
    case Scalar::f32:
      if (value.bits == 0 || std::isnormal(value.as<float>())) return decimal_literal(value.to_double(), "");
      return fmt::format("uintBitsToFloat({}u)", value.hex());
    case Scalar::f64:
      break;
    default:
      return fmt::format("{}({})", glsl_name(value.type), glsl_literal(value.held()));
  }
  // NVIDIA's compiler reads some doubles one ULP off, so only small whole numbers are decimals.
  const auto real = value.as<double>();
  if (value.bits == 0 || (real != 0 && std::fabs(real) < 1e6 && real == std::trunc(real)))
    return decimal_literal(real, "lf");
  return fmt::format("packDouble2x32(uvec2({:#x}u, {:#x}u))", value.bits & 0xffffffff, value.bits >> 32);
}

std::string with_precision(std::string_view type, numeric::Precision precision) {
  const std::string_view base = type.substr(0, type.find('['));
  const std::string_view family = base.substr(0, base.find_first_of("234"));
  constexpr std::array<std::string_view, 7> numeric{"float", "int", "uint", "vec", "ivec", "uvec", "mat"};
  if (is_64_bit_integer(base) || (std::ranges::count(numeric, family) == 0 && !is_opaque(base))) {
    return std::string(type);
  }
  constexpr std::array names{"lowp", "mediump", "highp", "highp"};
  return fmt::format("{} {}", names.at(static_cast<std::size_t>(precision)), type);
}

void KernelText::include(const KernelSource& library) {
  const auto append = [](auto& to, const auto& from) { to.insert(to.end(), from.begin(), from.end()); };
  append(library_.units, library.units);
  append(library_.defines, library.defines);
  append(library_.include_directories, library.include_directories);
  if (library.revision) library_.revision = library.revision;
  library_.stage = library.stage;
}

void KernelText::declare(const std::string& name, std::string_view text,
                         const std::vector<std::pair<std::string, std::string>>& defines) {
  std::string scoped;
  for (const auto& [macro, value] : defines) scoped += fmt::format("#define {} {}\n", macro, value);
  scoped.append(text) += '\n';
  for (const auto& [macro, value] : defines) scoped += fmt::format("#undef {}\n", macro);
  declares_code_ = true;
  add_declaration(name, scoped);
}

void KernelText::add_declaration(const std::string& name, std::string scoped) {
  if (!scoped.ends_with('\n')) scoped += '\n';
  const auto [known, is_new] = declared_.emplace(name, scoped);
  if (is_new) declarations_ += scoped;
  if (known->second == scoped) return;
  throw InputError(
      fmt::format("the kernel has two different things named `{}`; rename one:\n{}{}", name, known->second, scoped));
}

void KernelText::uniform(const std::string& name, std::string_view type) {
  add_declaration(name, fmt::format("uniform {} {};", with_precision(type), name));
}

void KernelText::buffer(const std::string& name, std::string_view element, Access access) {
  add_declaration(name,
                  fmt::format("layout(std430, binding = {}) {}buffer glparity_block_{} {{ {} {}[]; }};",
                              bindings_.try_emplace(name, storage_blocks_).second ? storage_blocks_++ : bindings_[name],
                              qualifier_of(access), name, with_precision(element), name));
}

void KernelText::image(const std::string& name, std::string_view type, std::string_view format, Access access) {
  add_declaration(name, fmt::format("layout({}, binding = {}) {}uniform highp {} {};", format,
                                    bindings_.try_emplace(name, images_).second ? images_++ : bindings_[name],
                                    qualifier_of(access), type, name));
}

KernelSource KernelText::source(std::string_view body, std::string_view count, std::uint32_t local_size) const {
  std::string head;
  std::string own_text = declarations_ + prologue_ + std::string(body);
  for (const shader::SourceFile& unit : library_.units) {
    head += include_lines(unit, path_);
    own_text += '\n' + unit.text;
  }
  constexpr std::string_view highp = "precision highp float;\nprecision highp int;\n";
  // A fragment shader has no such defaults, and a library may lower them.
  if (library_.stage == shader::Stage::fragment) head.insert(0, highp);
  head.insert(0, extension_lines(extensions_, own_text));
  head += highp;
  if (library_.stage == shader::Stage::compute) head += fmt::format("layout(local_size_x = {}) in;\n", local_size);
  head += fmt::format(
      "{1}"
      "void main() {{\n"
      "uint {2} = {0};\n"
      "if ({2} >= uint({3})) return;\n"
      "{4}",
      index_in(library_.stage, local_size), declarations_, index, count, prologue_);
  KernelSource source = library_;
  source.prune = !library_.units.empty();
  const auto lines = [](std::string_view text) { return static_cast<int>(std::ranges::count(text, '\n')); };
  source.units = {{path_, fmt::format("{}{}\n{}}}\n", head, body, epilogue_), line_ - lines(head),
                   declares_code_ ? line_ - lines(head) : line_, line_ + lines(body)}};
  return source;
}

std::array<std::uint32_t, 3> linear_groups(std::uint64_t count, std::uint32_t local_size) {
  constexpr std::uint64_t guaranteed = 65535;
  const std::uint64_t groups = (count + local_size - 1) / local_size;
  // Rows of about equal length waste less than one group each. Near 2^32 that could wrap the index; a power of two,
  // with such a local size, cannot.
  const std::uint64_t rows = std::max<std::uint64_t>((groups + guaranteed - 1) / guaranteed, 1);
  const std::uint64_t columns = count > (std::uint64_t{1} << 31) ? 32768 : (groups + rows - 1) / rows;
  const std::uint64_t needed_rows = columns == 0 ? 1 : (groups + columns - 1) / columns;
  if (needed_rows > guaranteed || columns * needed_rows * local_size > (std::uint64_t{1} << 32)) {
    throw InputError(
        fmt::format("a launch of {} invocations in groups of {} is too large; split it", count, local_size));
  }
  return {static_cast<std::uint32_t>(columns), static_cast<std::uint32_t>(needed_rows), 1};
}

}  // namespace glparity::runtime
