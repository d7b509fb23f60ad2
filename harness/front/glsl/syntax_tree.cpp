#include "harness/front/glsl/syntax_tree.hpp"

#include <glslang/Public/ResourceLimits.h>

#include "harness/base/errors.hpp"
#include "harness/base/files.hpp"
#include "harness/front/glsl/parse_needs.hpp"
#include "harness/front/glsl/tokens.hpp"

namespace glparity::glsl {

using numeric::Number;
using numeric::Precision;
using numeric::Scalar;

namespace {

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

void start_glslang() { [[maybe_unused]] static const bool started = glslang::InitializeProcess(); }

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

SyntaxTree::SyntaxTree(const std::vector<std::string>& units, const shader::PreparedSource& source,
                       const char* preamble)
    : source_(source), names_(units.size()) {
  start_glslang();
  for (std::size_t i = 0; i < units.size(); ++i) {
    // A location carries its string's name, which is how `origin` tells the units apart.
    names_[i] = std::to_string(i);
    const char* const name = names_[i].c_str();
    const char* const text = units[i].c_str();
    glslang::TShader& shader = *shaders_.emplace_back(std::make_unique<glslang::TShader>(EShLangCompute));
    shader.setStringsWithLengthsAndNames(&text, nullptr, &name, 1);
    // One line of a unit enables one extension, but INTEL_shader_atomic_float_minmax spans two of glslang's.
    const bool has_float_atomics = units[i].find("GL_EXT_shader_atomic_float2") != std::string::npos;
    const std::string lines =
        std::string(has_float_atomics ? "#extension GL_EXT_shader_atomic_float : enable\n" : "") + preamble;
    shader.setPreamble(lines.c_str());
    parse_needs = needs_of(lines + units[i].substr(units[i].find('\n')));  // all but the #version
    ok_ = shader.parse(&front_end_limits(), 450, false, EShMsgDefault);
    log_ += source.translate_log(i, tidy_log(shader.getInfoLog(), names_[i]));
    if (!ok_) return;
  }
  program_ = std::make_unique<glslang::TProgram>();
  for (const auto& shader : shaders_) program_->addShader(shader.get());
  ok_ = program_->link(EShMsgDefault);
  if (!ok_) log_ = source.files.front().path.string() + ": " + source.translate_log(0, program_->getInfoLog());
}

const glslang::TIntermediate& SyntaxTree::intermediate() const { return *program_->getIntermediate(EShLangCompute); }

const glslang::TIntermSequence& SyntaxTree::top_level() const {
  return intermediate().getTreeRoot()->getAsAggregate()->getSequence();
}

const glslang::TIntermSequence& SyntaxTree::globals() const {
  return top_level().back()->getAsAggregate()->getSequence();
}

shader::PreparedSource::Origin SyntaxTree::origin(const glslang::TSourceLoc& location) const {
  const bool named = source_.units.size() > 1 && location.name != nullptr && !location.name->empty();
  return source_.origin(named ? std::stoul(text_of(*location.name)) : 0, location.line);
}

Scalar scalar_of_type(const glslang::TType& type) {
  switch (type.getBasicType()) {
    case glslang::EbtBool:
      return Scalar::boolean;
    case glslang::EbtInt:
      return Scalar::i32;
    case glslang::EbtUint:
    case glslang::EbtAtomicUint:
      return Scalar::u32;
    case glslang::EbtInt64:
      return Scalar::i64;
    case glslang::EbtUint64:
      return Scalar::u64;
    case glslang::EbtFloat:
      return Scalar::f32;
    case glslang::EbtDouble:
      return Scalar::f64;
    default:
      throw Unsupported("glparity cannot run values of type " + text_of(type.getBasicTypeString()));
  }
}

Precision precision_of(glslang::TPrecisionQualifier qualifier) {
  if (qualifier == glslang::EpqLow) return Precision::low;
  return qualifier == glslang::EpqMedium ? Precision::medium : Precision::high;
}

shader::Type laid_out(const glslang::TType& type, shader::Layout layout, bool row_major) {
  const glslang::TQualifier& qualifier = type.getQualifier();
  if (qualifier.layoutMatrix != glslang::ElmNone) row_major = qualifier.layoutMatrix == glslang::ElmRowMajor;
  if (type.isArray()) {
    return shader::array_type(laid_out(glslang::TType(type, 0), layout, row_major),
                              type.isUnsizedArray() ? 0 : type.getOuterArraySize(), layout);
  }
  if (type.isStruct()) {
    std::vector<shader::Member> members;
    for (const glslang::TTypeLoc& member : *type.getStruct()) {
      const glslang::TQualifier& declared = member.type->getQualifier();
      const bool placed = type.getBasicType() == glslang::EbtBlock && declared.hasOffset();
      members.push_back({text_of(member.type->getFieldName()), placed ? std::uint64_t(declared.layoutOffset) : 0,
                         laid_out(*member.type, layout, row_major)});
    }
    return shader::structure_type(text_of(type.getTypeName()), std::move(members), layout);
  }
  const Scalar scalar = scalar_of_type(type);
  const Precision precision = precision_of(qualifier.precision);
  if (type.isMatrix()) {
    return shader::matrix_type(scalar, type.getMatrixCols(), type.getMatrixRows(), layout, row_major, precision);
  }
  return shader::vector_type(scalar, type.getVectorSize(), precision);
}

Number number_of(const glslang::TConstUnion& constant, Scalar type) {
  switch (constant.getType()) {
    case glslang::EbtBool:
      return Number::of(constant.getBConst());
    case glslang::EbtInt:
    case glslang::EbtUint:
      return {type, constant.getUConst()};
    case glslang::EbtInt64:
    case glslang::EbtUint64:
      return {type, constant.getU64Const()};
    default:
      return Number::from_double(type, constant.getDConst());
  }
}

}  // namespace glparity::glsl
