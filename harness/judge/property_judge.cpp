#include "harness/judge/property_judge.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/judge/order.hpp"
#include "harness/judge/property_run.hpp"
#include "harness/judge/view_scalars.hpp"

namespace glparity::judge {
namespace {

using Operand = model::Property::Operand;

analysis::Finding weak_property(const model::Property& property, std::string message) {
  return {.kind = analysis::FindingKind::weak_check,
          .warning = true,
          .file = property.file,
          .line = property.line,
          .message = std::move(message)};
}

/// Whether a kernel has stored in it, even if only what was there.
bool is_stored_in(const Hearing& hearing, const model::View& buffer) {
  if (!hearing.plan.job.writes(buffer.memory)) return false;
  if (!std::ranges::equal(hearing.plan.job.memories[buffer.memory]->read(),
                          hearing.finished.memories[buffer.memory]->read()))
    return true;
  bool is_written = false;
  if (!hearing.evidence.has_ranges()) return false;
  ViewScalars(buffer).for_each([&](const ViewSite& site) {
    is_written = is_written || hearing.evidence.allowed({buffer.memory, site.offset, site.type}).written !=
                                   ranges::Allowed::Written::no;
  });
  return is_written;
}

class PropertyJudge {
 public:
  PropertyJudge(const Hearing& hearing, const model::Property& property) : hearing_(hearing), property_(property) {
    for (const Operand& operand : property.operands) {
      if (!operand.initial && hearing.plan.job.writes(operand.view.memory)) results_.push_back(operand.view);
    }
  }

  CheckFacts run() && {
    if (property_.count == 0) return vacuous();
    const auto is_stored = [this](const model::View& buffer) { return is_stored_in(hearing_, buffer); };
    facts_.changed = std::ranges::any_of(results_, is_stored);
    facts_.meaningful = facts_.changed || std::ranges::any_of(hearing_.plan.buffers, is_stored);
    facts_.result.judged = property_.count;

    const std::optional<Breach> breach = breach_in(hearing_.finished);
    const runtime::Job* const yardstick = breach ? hearing_.evidence.yardstick() : nullptr;
    if (const std::optional<Breach> on_cpu = yardstick != nullptr ? breach_in(*yardstick) : std::nullopt) {
      complain_of_kernel(*breach, *on_cpu);
    } else if (!((breach || hearing_.options.policy.looks) && complain_of_schedule()) && breach) {
      complain_of_backend(*breach, yardstick != nullptr);
    }
    return std::move(facts_);
  }

 private:
  [[nodiscard]] std::optional<Breach> breach_in(const runtime::Job& finished) const {
    return find_breach(hearing_.plan, property_, finished, hearing_.evidence);
  }

  Complaint& complain(Symptom symptom, const Breach& breach, std::string text, std::vector<std::string> advice = {}) {
    Complaint& complaint = facts_.complain(symptom, std::move(text), std::move(advice));
    complaint.mismatched = breach.count;
    return complaint;
  }

  CheckFacts vacuous() {
    const std::string text = fmt::format("`{}` is checked for no value of i", property_.predicate.text);
    const model::Plan& plan = hearing_.plan;
    const auto is_vacuous = [](const model::Property& other) { return other.count == 0; };
    if (plan.checks.empty() && std::ranges::all_of(plan.properties, is_vacuous))
      facts_.complain(Symptom::undecided, text, {"make `over` 1 or more, or add another check"});
    facts_.remarks.push_back(weak_property(property_, text + ", as `over` is 0"));
    return std::move(facts_);
  }

  void complain_of_kernel(const Breach& breach, const Breach& on_cpu) {
    if (on_cpu.is_undefined) {
      complain(Symptom::unreachable, on_cpu, on_cpu.text,
               {"either the predicate or its `over` is wrong, or the kernel does not write what was meant"});
    } else {
      complain(Symptom::violated, breach, breach.text);
    }
  }

  /// Null unless the order of invocations bears on what the property reads.
  [[nodiscard]] const findings::OrderFacts* order() const {
    const findings::Inspection* const inspection = hearing_.evidence.inspection();
    const auto is_marked = [&](const model::View& buffer) { return inspection->order.marks.any_in(buffer.memory); };
    return inspection != nullptr && std::ranges::any_of(results_, is_marked) ? &inspection->order : nullptr;
  }

  bool complain_of_schedule() {
    if (order() == nullptr) return false;
    for (const findings::OrderFacts::Outcome& outcome : order()->outcomes) {
      if (const std::optional<Breach> breach = breach_in(outcome.finished)) {
        complain(Symptom::bad_schedule, *breach,
                 fmt::format("under schedule {}, which a driver may choose, {}", outcome.schedule, breach->text),
                 {"the result depends on the order in which invocations run; make the property hold in all"});
        return true;
      }
    }
    return false;
  }

  /// A tolerance that is met asks for no ranges, so the other checks need not have seen an illegal value.
  [[nodiscard]] std::optional<Complaint> first_escape() const {
    for (const model::View& buffer : results_) {
      for (Complaint& complaint : judge_unchecked(hearing_, buffer, {}).complaints) {
        if (complaint.symptom == Symptom::escape) return std::move(complaint);
      }
    }
    return std::nullopt;
  }

  void complain_of_backend(const Breach& breach, bool holds_on_cpu) {
    if (!holds_on_cpu || !hearing_.evidence.has_ranges()) {
      complain(Symptom::unexplained, breach,
               fmt::format("{}\nno allowed range tells why: {}", breach.text, hearing_.evidence.obstacle()));
    } else if (const std::optional<Complaint> escape = first_escape()) {
      Complaint& complaint = complain(Symptom::escape, breach,
                                      breach.text + "\nit holds on cpu, and here it reads values outside their range");
      complaint.witness = escape->witness;
      complaint.circumstances = escape->circumstances;
    } else {
      Complaint& complaint = complain(Symptom::missed, breach, breach.text + "\nit holds on cpu",
                                      {"these values are legal, so the predicate asks for more than GLSL promises; "
                                       "leave it room for rounding, or clamp the result in the kernel"});
      if (order() != nullptr) complaint.circumstances.push_back(untried_order());
    }
  }

  const Hearing& hearing_;
  const model::Property& property_;
  std::vector<model::View> results_;  ///< the operands that the kernels may change
  CheckFacts facts_;
};

}  // namespace

CheckFacts judge_property(const Hearing& hearing, const model::Property& property) {
  return PropertyJudge(hearing, property).run();
}

bool has_property_of(const model::Plan& plan, std::size_t memory) {
  const auto reads_it = [memory](const Operand& operand) { return !operand.initial && operand.view.memory == memory; };
  return std::ranges::any_of(plan.properties, [&](const model::Property& property) {
    return property.count > 0 && std::ranges::any_of(property.operands, reads_it);
  });
}

analysis::Finding blind_property(const model::Property& property) {
  return weak_property(property, fmt::format("no check covers what the kernels wrote: `{}` reads none of it; name an "
                                             "output",
                                             property.predicate.text));
}

}  // namespace glparity::judge
