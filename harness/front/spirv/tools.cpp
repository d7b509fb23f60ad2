#include "harness/front/spirv/tools.hpp"

#include <fmt/format.h>

#include <spirv-tools/libspirv.hpp>
#include <spirv-tools/optimizer.hpp>

#include "harness/base/errors.hpp"

namespace glparity::spirv {

namespace {

constexpr spv_target_env environment = SPV_ENV_VULKAN_1_3;

/// Keeps the first error.
spvtools::MessageConsumer into(std::string& text) {
  return [&text](spv_message_level_t level, const char* /*source*/, const spv_position_t& /*position*/,
                 const char* message) {
    if (level <= SPV_MSG_ERROR && text.empty()) text = message;
  };
}

template <class... Passes>
Words after(const Words& words, Passes... passes) {
  std::string fault;
  spvtools::Optimizer optimizer(environment);
  optimizer.SetMessageConsumer(into(fault));
  (optimizer.RegisterPass(std::move(passes)), ...);
  spvtools::OptimizerOptions options;
  options.set_run_validator(false);
  Words result;
  if (!optimizer.Run(words.data(), words.size(), &result, options))
    throw Unsupported("SPIRV-Tools cannot prepare the module: " + fault);
  return result;
}

}  // namespace

std::string fault_in(const Words& words, bool with_scalar_layout) {
  std::string fault;
  spvtools::SpirvTools tools(environment);
  tools.SetMessageConsumer(into(fault));
  // Whether a device has the features for these is its backend's to say.
  spvtools::ValidatorOptions options;
  options.SetScalarBlockLayout(with_scalar_layout);
  options.SetAllowLocalSizeId(true);
  if (tools.Validate(words.data(), words.size(), options)) return "";
  return fault.empty() ? "the validator refuses it" : fault.substr(0, fault.find_last_not_of('\n') + 1);
}

Words tidied(const Words& words) {
  return after(words, spvtools::CreateFlattenDecorationPass(), spvtools::CreateEliminateDeadFunctionsPass(),
               spvtools::CreateCompactIdsPass());
}

Words frozen(const Words& words) {
  return after(words, spvtools::CreateFreezeSpecConstantValuePass(),
               spvtools::CreateFoldSpecConstantOpAndCompositePass());
}

std::string name_of(const Instruction& instruction) {
  const std::string name = fmt::format("Op{}", spvOpcodeString(static_cast<std::uint32_t>(instruction.op)));
  return instruction.op == spv::Op::OpExtInst ? fmt::format("{} {}", name, instruction.operands[1]) : name;
}

std::string disassembled(const Words& words) {
  std::string text;
  spvtools::SpirvTools(environment)
      .Disassemble(words, &text, SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES | SPV_BINARY_TO_TEXT_OPTION_INDENT);
  return text;
}

}  // namespace glparity::spirv
