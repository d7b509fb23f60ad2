#include "harness/ir/print.hpp"

#include <fmt/format.h>

#include <cmath>

#include "references/op_table.hpp"

namespace glparity::ir {

using numeric::Precision;
using numeric::Scalar;

namespace {

// clang-format off
std::string_view spelling(Input input) {
  switch (input) {
    case Input::global_id: return "global_id";
    case Input::local_id: return "local_id";
    case Input::group_id: return "group_id";
    case Input::group_count: return "group_count";
    case Input::local_size: return "local_size";
    case Input::local_index: return "local_index";
  }
  return "?";
}

std::string_view spelling(Relation relation) {
  switch (relation) {
    case Relation::less: return "less";
    case Relation::less_equal: return "less_equal";
    case Relation::greater: return "greater";
    case Relation::greater_equal: return "greater_equal";
    case Relation::equal: return "equal";
    case Relation::not_equal: return "not_equal";
  }
  return "?";
}

std::string_view spelling(Space::Kind kind) {
  switch (kind) {
    case Space::Kind::resource: return "resource";
    case Space::Kind::shared: return "shared";
    case Space::Kind::local: return "local";
    case Space::Kind::table: return "table";
  }
  return "?";
}

std::string_view literal_suffix(Scalar type) {
  switch (type) {
    case Scalar::u32: return "u";
    case Scalar::i64: return "l";
    case Scalar::u64: return "ul";
    case Scalar::f32: return "f";
    case Scalar::f64: return "lf";
    default: return "";
  }
}
// clang-format on

std::string_view spelling(references::Op op) { return references::info_of(op).name; }

std::string_view precision_suffix(Precision precision) {
  if (precision == Precision::half) return ".half";
  return precision == Precision::high ? "" : precision == Precision::medium ? ".mediump" : ".lowp";
}

std::string literal(numeric::Number number) {
  if (number.type == Scalar::boolean) return number.bits != 0 ? "true" : "false";
  // No decimal reads back to the payload of a NaN.
  if (!std::isfinite(number.to_double())) return fmt::format("{}({})", glsl_name(number.type), number.hex());
  return number.decimal().append(literal_suffix(number.type));
}

/// The name of an action, with all that it holds but an address.
struct Mnemonic {
  std::string operator()(const Compute& compute) const {
    return fmt::format("{}{}{}", spelling(compute.op), precision_suffix(compute.precision),
                       compute.precise ? ".precise" : "");
  }
  std::string operator()(const Fused& fused) const {
    return fused.inner_is_second ? fmt::format("fused.{}(_, {})", spelling(fused.outer), spelling(fused.inner))
                                 : fmt::format("fused.{}({}, _)", spelling(fused.outer), spelling(fused.inner));
  }
  std::string operator()(const ReadInput& read) const {
    const std::string name = fmt::format("input {}", spelling(read.input));
    return read.input == Input::local_index ? name : fmt::format("{}.{}", name, read.axis < 3 ? "xyz"[read.axis] : '?');
  }
  std::string operator()(const AtomicUpdate& update) const {
    if (update.atomic == Atomic::combine) return fmt::format("atomic.{}", spelling(update.op));
    return update.atomic == Atomic::exchange ? "atomic.exchange" : "atomic.compare_exchange";
  }
  std::string operator()(const Fence& fence) const {
    const auto part = [fence](std::uint8_t bit, const char* name) { return (fence.memories & bit) != 0 ? name : ""; };
    const char* const scope = fence.scope == Scope::subgroup ? "subgroup_"
                              : fence.scope == Scope::group  ? "group_"
                                                             : "";
    return fmt::format("{}fence{}{}{}{}", scope, part(fence_shared, ".shared"), part(fence_buffers, ".buffers"),
                       part(fence_images, ".images"), part(fence_counters, ".counters"));
  }
  std::string operator()(const SpaceSize& size) const { return fmt::format("size @{}", size.space); }
  std::string operator()(const Narrow& narrow) const {
    return fmt::format("narrow{}", precision_suffix(narrow.precision));
  }
  std::string operator()(const Assume& assume) const { return fmt::format("assume.{}", spelling(assume.relation)); }
  std::string operator()(const Copy&) const { return "copy"; }
  std::string operator()(const Load&) const { return "load"; }
  std::string operator()(const Store&) const { return "store"; }
  std::string operator()(const Barrier&) const { return "barrier"; }
  std::string operator()(const SubgroupBarrier&) const { return "subgroup_barrier"; }
  std::string operator()(const Ballot&) const { return "ballot"; }
  std::string operator()(const Shuffle&) const { return "shuffle"; }
  std::string operator()(const InBounds&) const { return "in_bounds"; }
  std::string operator()(const Require&) const { return "require"; }
  std::string operator()(const Use&) const { return "use"; }
  std::string operator()(const Either&) const { return "either"; }
  std::string operator()(const Pinned&) const { return "pinned"; }
  std::string operator()(const Cancel&) const { return "cancel"; }
  std::string operator()(const Rewrite& rewrite) const {
    if (rewrite.form == Rewrite::Form::expansion) return "expansion";
    return rewrite.form == Rewrite::Form::common_factor ? "common_factor" : "common_divisor";
  }
  std::string operator()(const Forget& forget) const { return fmt::format("forget @{}", forget.space); }
};

class Printer {
 public:
  explicit Printer(const Code& code) : code_(code), numbers_(code.values.size(), no_value) {
    std::uint32_t next = 0;
    const auto number = [&](Value value) {
      if (value < numbers_.size() && numbers_[value] == no_value) numbers_[value] = next++;
    };
    for (const Block& block : code.blocks) {
      for (const Instruction& instruction : block.instructions) number(instruction.result);
      for (const Edge& edge : block.edges) {
        for (const Move& move : edge.moves) number(move.to);
      }
    }
  }

  [[nodiscard]] std::string line(const Block& block, std::size_t index) const {
    return index < block.instructions.size() ? instruction_line(block.instructions[index]) : branch_line(block);
  }

 private:
  [[nodiscard]] std::string name(Value value) const {
    if (value == no_value) return "_";
    if (value >= code_.values.size()) return "%?";
    const ValueInfo& info = code_.values[value];
    if (info.unset) return "unset";
    if (info.constant) return literal(info.number());
    return numbers_[value] == no_value ? "%?" : fmt::format("%{}", numbers_[value]);
  }

  [[nodiscard]] std::string comment(std::uint32_t number) const {
    if (number >= code_.sites.size() || code_.sites[number].line == 0) return "";
    const Site& site = code_.sites[number];
    std::string text = fmt::format("  // line {}", site.line);
    if (site.file != 0) text += fmt::format(" of file {}", site.file);
    if (!site.subject.name.empty()) text += fmt::format(" `{}`", site.subject.name);
    if (!site.hazard.condition.empty()) text += fmt::format(", undefined {}", site.hazard.condition);
    return text;
  }

  [[nodiscard]] std::string instruction_line(const Instruction& instruction) const {
    const Operands& operands = instruction.operands;
    std::string text;
    if (instruction.result != no_value) {
      text = fmt::format("{} = {} ", name(instruction.result), glsl_name(instruction.type));
    }
    text += std::visit(Mnemonic{}, instruction.action);
    const Address* const address = instruction.address();
    if (address != nullptr) {
      text += fmt::format(" @{}[{} * {} + {}]", address->space, name(operands[index_operand]), address->stride,
                          address->offset);
    }
    std::size_t end = operands.size();
    while (end > 0 && !instruction.has_operand(end - 1)) --end;
    for (std::size_t i = address != nullptr ? data_operand : 0; i < end; ++i) {
      text += (i == 0 ? " " : ", ") + name(operands[i]);
    }
    if (address != nullptr && instruction.has_operand(enabled_operand))
      text += " if " + name(operands[enabled_operand]);
    return text + comment(instruction.site);
  }

  [[nodiscard]] std::string branch_line(const Block& block) const {
    const bool has_condition = block.condition != no_value;
    std::string text = has_condition ? "branch " + name(block.condition) : block.edges.empty() ? "end" : "jump";
    for (const Edge& edge : block.edges) {
      text += fmt::format("{} b{}", has_condition || &edge != block.edges.data() ? "," : "", edge.target);
      for (const Move& move : edge.moves) {
        text += fmt::format("{}{} = {}", &move == edge.moves.data() ? "(" : ", ", name(move.to), name(move.from));
      }
      if (!edge.moves.empty()) text += ')';
    }
    return text + comment(block.site);
  }

  const Code& code_;
  std::vector<std::uint32_t> numbers_;  ///< by value; `no_value` for one that nothing makes
};

}  // namespace

std::string print(const Code& code) {
  std::string text;
  for (std::size_t i = 0; i < code.spaces.size(); ++i) {
    const Space& space = code.spaces[i];
    text += fmt::format("@{} = {}{} `{}`", i, space.coherent ? "coherent " : "", spelling(space.kind), space.name);
    text += space.kind == Space::Kind::resource ? "\n" : fmt::format(", {} bytes\n", space.type.size);
  }
  const Printer printer(code);
  for (std::size_t b = 0; b < code.blocks.size(); ++b) {
    text += fmt::format("b{}:\n", b);
    for (std::size_t i = 0; i <= code.blocks[b].instructions.size(); ++i) {
      text += fmt::format("  {}\n", printer.line(code.blocks[b], i));
    }
  }
  return text;
}

std::string print_line(const Code& code, std::size_t block, std::size_t index) {
  return Printer(code).line(code.blocks.at(block), index);
}

}  // namespace glparity::ir
