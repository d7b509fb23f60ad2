#include "harness/judge/made_up.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "harness/exec/program.hpp"
#include "harness/ir/dependence.hpp"

namespace glparity::judge {

using analysis::Finding;
using analysis::FindingKind;
using ir::Dependence;
using ir::Instruction;
using model::MadeUp;

namespace {

class Tracker {
 public:
  explicit Tracker(const model::Plan& plan)
      : made_up_(plan.made_up),
        launch_(std::get<runtime::Launch>(plan.job.steps.front())),
        program_(exec::program_for(launch_, exec::Purpose::findings, {})),
        code_(program_->code),
        dependence_(code_, Dependence::Through::all_memory) {}

  [[nodiscard]] std::vector<std::string> inputs_of(const Finding& finding) const {
    const std::vector<bool> is_cause = dependence_.causes(nodes_of(finding));
    std::vector<std::string> names;
    for (const MadeUp::Part& part : made_up_.values) {
      const auto loads_it = [&](const Instruction& load) {
        const ir::Address* const address = load.address();
        return address != nullptr && load.result != ir::no_value && is_cause[load.result] &&
               holds(address->space, part) && address->offset - part.offset < part.size;
      };
      if (any_instruction(loads_it)) names.push_back(fmt::format("`{}`", part.name));
    }
    for (const MadeUp::Part& part : made_up_.sizes) {
      const auto is_overrun = [&](const Instruction& check) {
        const auto* const bounds = check.get_if<ir::InBounds>();
        if (bounds == nullptr || !is_at(check, finding)) return false;
        // `texelFetch` has the size as a constant.
        const bool is_fetch = finding.builtin == part.name && part.is_image;
        return is_fetch ||
               std::ranges::any_of(std::views::iota(bounds->first_space, bounds->first_space + bounds->spaces),
                                   [&](std::uint32_t space) { return holds(space, part); });
      };
      if (any_instruction(is_overrun)) names.push_back(fmt::format("the size of `{}`", part.name));
    }
    return names;
  }

 private:
  [[nodiscard]] bool holds(std::uint32_t space, const MadeUp::Part& part) const {
    return code_.spaces[space].kind == ir::Space::Kind::resource &&
           launch_.bindings[code_.spaces[space].resource].memory == part.memory;
  }

  [[nodiscard]] bool any_instruction(const auto& test) const {
    return std::ranges::any_of(code_.blocks,
                               [&](const ir::Block& block) { return std::ranges::any_of(block.instructions, test); });
  }

  [[nodiscard]] bool is_at(const Instruction& instruction, const Finding& finding) const {
    const ir::Site& site = code_.sites[instruction.site];
    return site.line == finding.line && site.subject.name == finding.builtin &&
           launch_.module->source.files[site.file].path == finding.file &&
           instruction.is<ir::InBounds>() == (finding.kind == FindingKind::out_of_bounds);
  }

  /// What decides whether the finding happens: of an access its place and not its data.
  [[nodiscard]] std::vector<Dependence::Node> nodes_of(const Finding& finding) const {
    const bool is_of_memory = finding.kind == FindingKind::race || finding.kind == FindingKind::uninitialized;
    std::vector<Dependence::Node> nodes;
    for (std::uint32_t block = 0; block < code_.blocks.size(); ++block) {
      for (const Instruction& instruction : code_.blocks[block].instructions) {
        // The other side of a race, or the store that is missing, may be on any line.
        const bool is_access = instruction.address() != nullptr || instruction.is<ir::Use>();
        if (is_of_memory ? !is_access || code_.sites[instruction.site].subject.name != finding.builtin
                         : !is_at(instruction, finding))
          continue;
        nodes.push_back(dependence_.running(block));
        nodes.insert(nodes.end(), instruction.operands.begin(),
                     is_of_memory ? instruction.operands.begin() + ir::data_operand : instruction.operands.end());
      }
    }
    return nodes;
  }

  const MadeUp& made_up_;
  const runtime::Launch& launch_;
  std::shared_ptr<const exec::Program> program_;
  const ir::Code& code_;
  Dependence dependence_;
};

}  // namespace

void name_made_up_inputs(const model::Plan& plan, std::span<Finding> findings) {
  if (findings.empty() || (plan.made_up.values.empty() && plan.made_up.sizes.empty())) return;
  const Tracker tracker(plan);
  for (Finding& finding : findings) {
    if (analysis::only_warns(finding.kind)) continue;
    const std::vector<std::string> names = tracker.inputs_of(finding);
    if (!names.empty()) finding.message += fmt::format(". It may come from made-up inputs: {}", fmt::join(names, ", "));
  }
}

}  // namespace glparity::judge
