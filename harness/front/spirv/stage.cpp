#include "harness/front/spirv/stage.hpp"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <array>
#include <cstddef>

#include "harness/base/errors.hpp"
#include "harness/front/spirv/accesses.hpp"
#include "harness/front/spirv/types.hpp"
#include "harness/front/spirv/values.hpp"
#include "harness/ir/channels.hpp"
#include "harness/ir/quad.hpp"
#include "harness/ir/texture.hpp"
#include "harness/shader/raster.hpp"

namespace glparity::spirv {

using ir::Place;
using numeric::Scalar;
using references::Op;
using references::Term;
using references::Terms;
using shader::Raster;

namespace {

Place variable_of(Values& values, const PortPlace& port) {
  Place whole = values.place(port.variable);
  if (!port.part) return whole;
  return whole.type().kind == shader::Type::Kind::structure ? whole.member(*port.part)
                                                            : whole.element(values.builder.word(*port.part));
}

/// The element for one vertex.
Place element_of(Values& values, const PortPlace& port, Term vertex) {
  const shader::Resource& resource = values.module.resources[port.resource];
  return Place::in_spaces(values.builder, resource.type, static_cast<std::uint32_t>(port.resource), 1, 0, "")
      .member(0)
      .element(vertex);
}

bool cuts_to_whole(const Instruction& instruction) {
  if (instruction.op != spv::Op::OpExtInst)
    return instruction.op == spv::Op::OpConvertFToS || instruction.op == spv::Op::OpConvertFToU;
  const std::uint32_t function = instruction.operands[1];
  return function == GLSLstd450Floor || function == GLSLstd450Trunc || function == GLSLstd450Ceil;
}

}  // namespace

Term Stage::raster(Scalar type, std::size_t offset) const {
  const auto space = static_cast<std::uint32_t>(values_.module.resources.size() - 1);
  return values_.builder.load(type, {space, 0, offset}, values_.builder.word(0), {});
}

Term Stage::pixel(std::uint32_t axis) const {
  return (raster(Scalar::u32, offsetof(Raster, pixels) + (std::size_t{4} * axis)) & ~1U) +
         values_.builder.input(ir::Input::global_id, axis);
}

Term Stage::is_covered() const {
  const auto edge = [this](std::size_t index) { return raster(Scalar::u32, offsetof(Raster, pixels) + (4 * index)); };
  return (pixel(0) >= edge(0)) & (pixel(1) >= edge(1)) & (pixel(0) < edge(2)) & (pixel(1) < edge(3));
}

bool Stage::needs_helpers() const {
  const bool has_levels = std::ranges::any_of(values_.specialization.images,
                                              [](const shader::ImageView& view) { return view.level_count() > 1; });
  return std::ranges::any_of(values_.program.instructions(), [&](const Instruction& instruction) {
    return is_derivative(instruction.op) || instruction.op == spv::Op::OpImageQueryLod ||
           (has_levels && has_implicit_lod(instruction.op));
  });
}

Stage::Position Stage::position(bool is_flat) const {
  const auto factor = [this](std::size_t plane, std::size_t index) {
    return raster(Scalar::f64, offsetof(Raster, planes) + (8 * ((3 * plane) + index)));
  };
  const auto along = [&](std::size_t plane) {
    return (factor(plane, 0) * convert(Scalar::f64, pixel(0))) + (factor(plane, 1) * convert(Scalar::f64, pixel(1))) +
           factor(plane, 2);
  };
  const Term step = apply(Op::abs, factor(0, 0) + factor(0, 1)) + apply(Op::abs, factor(1, 0) + factor(1, 1));
  // A quad on the diagonal is shaded once for each triangle, and its helpers then extend that one.
  return {along(0), along(1), along(0) + along(1) - 1, step * (!is_flat && needs_helpers() ? 1.01 : 0.01)};
}

Term Stage::interpolate(const Terms& corners, bool is_flat) {
  ir::CodeBuilder& builder = values_.builder;
  const Position at = position(is_flat);
  const auto in_its_triangle = [&](Term first, Term second) {
    const Term other = select(at.diagonal < -at.margin, first, second);
    return builder.either(select(at.diagonal < 0, first, second),
                          builder.either(other, select(at.diagonal < at.margin, first, second)));
  };
  // The last vertex of a triangle provokes it, but in Vulkan the first.
  if (is_flat)
    return values_.program.vulkan ? in_its_triangle(corners[0], corners[1]) : in_its_triangle(corners[2], corners[3]);

  // In doubles, so that `cpu` rounds once.
  Terms v;
  for (const Term corner : corners) v.push_back(convert(Scalar::f64, corner));
  const Term first = v[0] + (at.s * (v[1] - v[0])) + (at.t * (v[2] - v[0]));
  const Term second = v[3] + ((1 - at.s) * (v[2] - v[3])) + ((1 - at.t) * (v[1] - v[3]));
  const Term least = min(min(corners[0], corners[1]), min(corners[2], corners[3]));
  const Term largest = max(max(corners[0], corners[1]), max(corners[2], corners[3]));
  const Term error = (max(largest, -least) * raster(Scalar::f32, offsetof(Raster, error_by_size))) +
                     ((largest - least) * raster(Scalar::f32, offsetof(Raster, error_by_slope)));
  const Term ideal = in_its_triangle(convert(Scalar::f32, first), convert(Scalar::f32, second));
  builder.context().site.authority = references::Authority::policy;
  const Term value = ir::give_or_take(ideal, error);
  builder.context().site.authority = references::Authority::specification;
  return value;
}

Terms Stage::fragment_coordinates() {
  const Program& program = values_.program;
  const double centre = program.has_mode(spv::ExecutionMode::PixelCenterInteger) ? 0 : 0.5;
  // Vulkan's origin is at the top too, but so is the first row of its images.
  const Term row = program.has_mode(spv::ExecutionMode::OriginUpperLeft) && !program.vulkan
                       ? raster(Scalar::u32, offsetof(Raster, height)) - 1 - pixel(1)
                       : pixel(1);
  // GL asks for these two exactly, so they are no float sum, which a driver might round or multiply out.
  const auto exactly = [&](Term index) {
    return values_.builder.pinned(convert(Scalar::f32, convert(Scalar::f64, index) + centre));
  };
  Terms coordinates{exactly(pixel(0)), exactly(row)};
  Terms depths;
  for (std::size_t i = 0; i < 4; ++i) depths.push_back(raster(Scalar::f32, offsetof(Raster, depths) + (4 * i)));
  coordinates.push_back(interpolate(depths, false));
  coordinates.push_back(interpolate(Terms(4, raster(Scalar::f32, offsetof(Raster, inverse_w))), false));
  return coordinates;
}

std::optional<Terms> Stage::builtin_input(const Instruction& use, spv::BuiltIn which) {
  ir::CodeBuilder& builder = values_.builder;
  if (values_.program.stage() == shader::Stage::compute) return std::nullopt;
  switch (which) {
      // clang-format off
    case spv::BuiltIn::VertexId: case spv::BuiltIn::VertexIndex: return Terms{convert(Scalar::i32, builder.input(ir::Input::global_id))};
    case spv::BuiltIn::InstanceId: case spv::BuiltIn::InstanceIndex: return Terms{builder.constant(numeric::Number::of(0))};
    case spv::BuiltIn::FragCoord: return fragment_coordinates();
    case spv::BuiltIn::FrontFacing: return Terms{differs(raster(Scalar::u32, offsetof(Raster, is_front_facing)), 0)};
    default: values_.refuse(use);
      // clang-format on
  }
}

void Stage::read_input(const PortPlace& port) {
  const shader::Resource& resource = values_.module.resources[port.resource];
  values_.locate(*port.use, resource.name, resource.name);
  if (values_.program.stage() == shader::Stage::vertex) {
    variable_of(values_, port).write(element_of(values_, port, values_.builder.input(ir::Input::global_id)).read());
    return;
  }
  std::vector<Terms> corners;
  corners.reserve(4);
  for (std::uint32_t i = 0; i < 4; ++i) corners.push_back(element_of(values_, port, values_.builder.word(i)).read());
  const bool is_flat = resource.port.value().qualifiers.find("flat") != std::string::npos;
  std::vector<Terms> by_scalar;
  Terms terms;
  for (std::size_t i = 0; i < corners[0].size(); ++i) {
    by_scalar.push_back({corners[0][i], corners[1][i], corners[2][i], corners[3][i]});
    terms.push_back(interpolate(by_scalar.back(), is_flat));
  }
  terms = variable_of(values_, port).write(std::move(terms));
  for (std::size_t i = 0; !is_flat && i < terms.size(); ++i) corners_[terms[i].value] = by_scalar[i];
}

void Stage::write_output(const PortPlace& port) {
  const shader::Resource& resource = values_.module.resources[port.resource];
  const std::vector<bool>& bound = values_.specialization.bound;
  if (port.resource >= bound.size() || !bound[port.resource]) return;
  ir::CodeBuilder& builder = values_.builder;
  values_.locate(*port.use, "=", resource.name);
  const Place variable = variable_of(values_, port);
  if (values_.program.stage() == shader::Stage::fragment) {
    const Terms texel = variable.read();
    builder.context().site.subject = resource.name;
    return ir::Texture(builder, values_.specialization.images[port.resource], static_cast<std::uint32_t>(port.resource),
                       builder.truth(true))
        .store({convert(Scalar::i32, pixel(0)), convert(Scalar::i32, pixel(1))}, texel);
  }
  const Place element = element_of(values_, port, builder.input(ir::Input::global_id));
  const auto slots = variable.slots();
  if (!values_.specialization.feeds_next || variable.type().kind != shader::Type::Kind::vector || slots.empty()) {
    element.write(variable.read());
    return;
  }
  // A component that is never assigned matters only if the fragment shader uses it.
  for (std::uint32_t i = 0; i < slots.size(); ++i) {
    if (!builder.is_unset(slots[i].first))
      element.element(builder.word(i)).write(variable.element(builder.word(i)).read());
  }
}

/// No draw sets those of the compatibility profile.
void Stage::set_matrices() {
  const Program& program = values_.program;
  for (const Id variable : program.variables) {
    const Traits& traits = program.traits(variable);
    if (!traits.name.starts_with("gl_") || traits.name.find("Matrix") == std::string::npos) continue;
    const Id type = program.pointee(variable);
    const std::size_t size = part_count(program, without_arrays(program, type).result);
    Terms identity;
    for (std::size_t i = 0; i < scalar_count(program, type); ++i)
      identity.push_back(values_.builder.constant(numeric::Number::of(i % size == i / size % size ? 1.0F : 0.0F)));
    values_.set(variable, values_.temporary(type, traits, traits.name));
    values_.place(variable).write(std::move(identity));
  }
}

void Stage::begin() {
  const Program& program = values_.program;
  if (program.stage() == shader::Stage::compute) return;
  if (values_.module.uses_subgroups) throw Unsupported("cpu runs subgroup functions only in compute shaders");

  if (!program.ports.empty()) values_.locate(*program.ports.front().use, "");
  if (program.stage() == shader::Stage::fragment && needs_helpers()) {
    values_.builder.restrict_writes(is_covered());
  } else if (program.stage() == shader::Stage::fragment) {
    values_.builder.continue_if(is_covered(), true, exit_);
  }
  set_matrices();
  for (const PortPlace& port : program.ports) {
    if (program.storage(port.variable) == spv::StorageClass::Input) read_input(port);
  }
}

void Stage::end() {
  const Program& program = values_.program;
  if (program.stage() == shader::Stage::compute) return;
  for (const PortPlace& port : program.ports) {
    if (program.storage(port.variable) == spv::StorageClass::Output) write_output(port);
  }
  values_.builder.enter(exit_);
}

void Stage::discard() { values_.builder.jump(exit_); }

void Stage::check_operand(const Instruction& instruction) {
  if (corners_.empty() || !cuts_to_whole(instruction)) return;
  const Id operand = instruction.operands.back();
  Terms terms = values_.terms(operand);
  for (Term& term : terms) {
    const auto found = corners_.find(term.value);
    if (found == corners_.end()) continue;
    const Terms& v = found->second;
    values_.locate(instruction, "", "an input");
    const Term is_whole = equals(v[0], v[1]) & equals(v[0], v[2]) & equals(v[0], v[3]) &
                          equals(v[0], apply(Op::round_even, v[0])) & differs(v[0], 0);
    term = values_.builder.require(term, !is_whole, {references::Hazard::Kind::interpolation}, {v[0]});
  }
  if (!values_.program.is_constant(operand)) values_.set(operand, std::move(terms));
}

bool lower_derivative(Values& values, const Instruction& instruction) {
  if (!is_derivative(instruction.op)) return false;
  // The opcodes are dFdx, dFdy and fwidth; then their fine forms, and then their coarse ones.
  const auto number = static_cast<std::uint32_t>(instruction.op) - static_cast<std::uint32_t>(spv::Op::OpDPdx);
  const std::uint32_t function = number % 3;
  const bool is_fine = number / 3 == 1;
  const std::string name =
      std::string(std::array{"dFdx", "dFdy", "fwidth"}.at(function)) + std::array{"", "Fine", "Coarse"}.at(number / 3);
  Terms terms = values.terms(instruction.operands[0]);
  values.locate(instruction, name, name);
  const ir::Quad quad(values.builder);
  values.builder.context().precision = values.precisions[instruction.result];
  for (Term& term : terms) {
    const auto along = [&](std::uint32_t axis) { return quad.difference(term, axis, is_fine); };
    term = quad.require_whole(function < 2 ? along(function) : apply(Op::abs, along(0)) + apply(Op::abs, along(1)));
  }
  values.builder.context().precision = numeric::Precision::high;
  values.set(instruction.result, std::move(terms));
  return true;
}

}  // namespace glparity::spirv
