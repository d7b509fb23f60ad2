#include "harness/front/spirv/file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "harness/base/errors.hpp"
#include "harness/base/suggest.hpp"
#include "harness/front/spirv/limits.hpp"
#include "harness/front/spirv/names.hpp"
#include "harness/front/spirv/types.hpp"
#include "harness/front/spirv/words.hpp"

namespace glparity::spirv {

using enum spv::Op;

namespace {

Words words_in(std::string_view bytes) {
  Words words(bytes.size() / 4);
  std::ranges::copy(bytes.substr(0, 4 * words.size()), reinterpret_cast<char*>(words.data()));
  if (!words.empty() && words[0] != spv::MagicNumber) {
    for (std::uint32_t& word : words) word = __builtin_bswap32(word);
  }
  return words;
}

struct EntryPoint {
  std::string name;
  std::optional<shader::Stage> stage;  ///< nothing for one that glparity does not run
  Id function;
};

EntryPoint entry_point_in(Operands operands) {
  EntryPoint entry{string_in(operands.subspan(2)), std::nullopt, operands[1]};
  const spv::ExecutionModel model{operands[0]};
  if (model == spv::ExecutionModel::GLCompute) entry.stage = shader::Stage::compute;
  if (model == spv::ExecutionModel::Vertex) entry.stage = shader::Stage::vertex;
  if (model == spv::ExecutionModel::Fragment) entry.stage = shader::Stage::fragment;
  return entry;
}

std::vector<EntryPoint> entry_points(const Words& words) {
  std::vector<EntryPoint> all;
  for_each_instruction(words, [&all](spv::Op op, Operands operands) {
    if (op == OpEntryPoint && operands.size() > 2) all.push_back(entry_point_in(operands));
  });
  return all;
}

/// The validator may be older than the module, and would call what it does not know a fault.
void refuse_unknown_extensions(const Words& words) {
  constexpr auto known = std::to_array<std::string_view>({"SPV_EXT_descriptor_indexing",
                                                          "SPV_EXT_physical_storage_buffer",
                                                          "SPV_EXT_shader_atomic_float_add",
                                                          "SPV_EXT_shader_atomic_float_min_max",
                                                          "SPV_EXT_demote_to_helper_invocation",
                                                          "SPV_GOOGLE_decorate_string",
                                                          "SPV_GOOGLE_hlsl_functionality1",
                                                          "SPV_GOOGLE_user_type",
                                                          "SPV_KHR_16bit_storage",
                                                          "SPV_KHR_8bit_storage",
                                                          "SPV_KHR_float_controls",
                                                          "SPV_KHR_integer_dot_product",
                                                          "SPV_KHR_no_integer_wrap_decoration",
                                                          "SPV_KHR_non_semantic_info",
                                                          "SPV_KHR_physical_storage_buffer",
                                                          "SPV_KHR_shader_ballot",
                                                          "SPV_KHR_shader_draw_parameters",
                                                          "SPV_KHR_storage_buffer_storage_class",
                                                          "SPV_KHR_subgroup_uniform_control_flow",
                                                          "SPV_KHR_subgroup_vote",
                                                          "SPV_KHR_terminate_invocation",
                                                          "SPV_KHR_variable_pointers",
                                                          "SPV_KHR_vulkan_memory_model"});
  for_each_instruction(words, [&known](spv::Op op, Operands operands) {
    const std::string name = op == OpExtension ? string_in(operands) : "";
    const auto is_word = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
    if (name.starts_with("SPV_") && std::ranges::all_of(name, is_word) && std::ranges::count(known, name) == 0)
      throw Unsupported("glparity cannot run modules that use " + name);
  });
}

EntryPoint chosen_among(std::vector<EntryPoint> all, std::string_view entry, shader::Stage stage,
                        const std::string& file) {
  const std::string_view kind = shader::stage_names.at(static_cast<std::size_t>(stage));
  if (std::ranges::none_of(all, [](const EntryPoint& each) { return each.stage.has_value(); }))
    throw Unsupported("glparity runs only compute, vertex and fragment shaders");
  std::erase_if(all, [stage](const EntryPoint& each) { return each.stage != stage; });
  if (all.empty()) throw InputError(file, 0, fmt::format("the module has no {} shader", kind));
  std::vector<std::string> names(all.size());
  std::ranges::transform(all, names.begin(), &EntryPoint::name);
  if (entry.empty() && all.size() > 1)
    throw InputError(
        file, 0,
        fmt::format("the module has the entry points {}; name one with `entry` or --entry", fmt::join(names, ", ")));
  const auto found = entry.empty() ? all.begin() : std::ranges::find(all, entry, &EntryPoint::name);
  if (found == all.end())
    throw InputError(file, 0,
                     fmt::format("the module has no {} shader `{}`; {}", kind, entry, base::suggest(entry, names)));
  return *found;
}

void append_constant(Words& out, spv::Op op, Id type, Id result, numeric::Number value) {
  // A small integer is extended to its word.
  const std::uint64_t bits = is_float(value.type) ? value.bits : value.held().bits;
  const std::array all{type, result, static_cast<std::uint32_t>(bits), static_cast<std::uint32_t>(bits >> 32)};
  append(out, op, std::span(all).first(size_of(value.type) == 8 ? 4 : 3));
}

Words with_defaults(const Words& words, std::span<const shader::Constant> constants) {
  std::map<Id, numeric::Number> values;
  return rewritten(words, [&](Words& out, spv::Op op, Operands operands) {
    if (op == OpDecorate && spv::Decoration{operands[1]} == spv::Decoration::SpecId) {
      const auto constant = std::ranges::find(constants, operands[2], &shader::Constant::id);
      if (constant != constants.end()) values[operands[0]] = constant->value;
    }
    const bool is_flag = op == OpSpecConstantTrue || op == OpSpecConstantFalse;
    const auto found = is_flag || op == OpSpecConstant ? values.find(operands[1]) : values.end();
    if (found == values.end()) return append(out, op, operands);
    if (is_flag) return append(out, found->second.bits != 0 ? OpSpecConstantTrue : OpSpecConstantFalse, operands);
    append_constant(out, op, operands[0], operands[1], found->second);
  });
}

/// SPIRV-Tools folds no conversion between floats.
Words with_conversions_folded(const Words& words) {
  Program program(words);
  program.vulkan = true;
  return rewritten(words, [&program](Words& out, spv::Op op, Operands operands) {
    if (op != OpSpecConstantOp || spv::Op{operands[2]} != OpFConvert || program[operands[3]].op != OpConstant)
      return append(out, op, operands);
    const Instruction& from = program[operands[3]];
    const double value = numeric::Number::load(component_type(program, from.type), from.operands.data()).to_double();
    append_constant(out, OpConstant, operands[0], operands[1],
                    numeric::Number::from_double(component_type(program, operands[0]), value));
  });
}

Words folded(Words words) {
  for (Words before; before != words;) {
    before = frozen(words);
    words = with_conversions_folded(before);
  }
  return words;
}

}  // namespace

bool is_binary(std::string_view bytes) {
  const Words first = words_in(bytes.substr(0, 4));
  return !first.empty() && first[0] == spv::MagicNumber;
}

std::optional<shader::Stage> stage_in(std::string_view bytes, std::string_view entry) {
  if (!is_binary(bytes)) return std::nullopt;
  for (const EntryPoint& each : entry_points(words_in(bytes))) {
    if (entry.empty() || each.name == entry) return each.stage;
  }
  return std::nullopt;
}

Words read_module(const shader::SourceFile& file, std::string_view entry, shader::Stage stage) {
  const auto refuse = [&file](std::string_view why) {
    throw InputError(file.path.string(), 0, fmt::format("this is no valid SPIR-V module for Vulkan: {}", why));
  };
  if (!is_binary(file.text)) refuse("it does not start with the magic number; assemble text with spirv-as");
  if (file.text.size() % 4 != 0 || file.text.size() < 4 * header_words) refuse("it is cut short");
  const Words words = words_in(file.text);
  refuse_unknown_extensions(words);
  if (const std::string fault = fault_in(words); !fault.empty()) refuse(fault);
  const EntryPoint chosen = chosen_among(entry_points(words), entry, stage, file.path.string());
  return tidied(rewritten(words, [&chosen](Words& out, spv::Op op, Operands operands) {
    if (op == OpEntryPoint &&
        (entry_point_in(operands).name != chosen.name || entry_point_in(operands).stage != chosen.stage))
      return;
    if ((op == OpExecutionMode || op == OpExecutionModeId) && operands[0] != chosen.function) return;
    append(out, op, operands);
  }));
}

std::unique_ptr<Program> specialised(const Words& words, std::span<const shader::Constant> constants,
                                     shader::PreparedSource& source) {
  const std::string file = source.files.front().path.string();
  Words fixed = folded(with_defaults(words, constants));
  if (const std::string fault = fault_in(fixed); !fault.empty())
    throw InputError(file, 0, "with these specialisation constants the module is not valid: " + fault);
  auto program = std::make_unique<Program>(std::move(fixed));
  program->is_foreign = program->vulkan = true;
  if (std::ranges::count(program->local_size(), 0) > 0) throw InputError(file, 0, "the local size is 0");
  check_limits(*program);
  give_names(*program);
  add_lines(*program, source);
  return program;
}

}  // namespace glparity::spirv
