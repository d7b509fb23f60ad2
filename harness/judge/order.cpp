#include "harness/judge/order.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/analysis/findings/difference.hpp"
#include "harness/judge/property_judge.hpp"
#include "harness/judge/unordered.hpp"
#include "harness/judge/view_scalars.hpp"

namespace glparity::judge {

using findings::OrderFacts;
using model::Check;

namespace {

bool has_wrong_value(const Facts& facts) { return !facts.complaints.empty() && !facts.has(Symptom::undecided); }

/// Otherwise it only holds the backend to what GLSL allows, which is any order.
bool asks_for_values(const Check& check) {
  return std::holds_alternative<model::Reference>(check.expected) || check.tolerance.is_set() || check.unordered ||
         check.snapshot;
}

bool asks_for_any_values(const model::Plan& plan) {
  return !plan.properties.empty() || std::ranges::any_of(plan.checks, asks_for_values);
}

/// Null where order cannot matter.
const OrderFacts* order_facts(const Hearing& hearing) {
  const findings::Inspection* const inspection = hearing.evidence.inspection();
  return inspection != nullptr && !inspection->order.outcomes.empty() ? &inspection->order : nullptr;
}

/// The 32-bit words of a view's memory, split by whether the view has a scalar there that depends on order.
struct MarkedWords {
  MarkedWords(const Hearing& hearing, const OrderFacts& order, const model::View& view)
      : open(hearing.plan.job.memories[view.memory]->size()), fixed(open.size()) {
    ViewScalars(view).for_each([&](const ViewSite& site) {
      const bool is_open = order.marks.contains(view.memory, site.offset);
      (is_open ? open : fixed)[site.offset] = true;
      (is_open ? any_open : any_fixed) = true;
    });
  }

  std::vector<bool> open;
  std::vector<bool> fixed;
  bool any_open = false;
  bool any_fixed = false;
};

/// The complaints of the first schedule that fails a check, outside the words that are `left_out`.
std::vector<Complaint> schedule_complaints(const Hearing& hearing, const OrderFacts& order, const Check& check,
                                           const std::vector<bool>* left_out) {
  for (const OrderFacts::Outcome& outcome : order.outcomes) {
    const Hearing of_schedule{hearing.plan, outcome.finished, hearing.evidence, hearing.options};
    CheckFacts facts = judge_check(of_schedule, check, left_out);
    if (!has_wrong_value(facts) || !facts.differs) continue;
    Complaint& complaint = facts.complaints.front();
    if (complaint.symptom == Symptom::missed) {  // the ranges allow for that order, and the tolerance does not
      complaint.text = fmt::format("under schedule {}, {}", outcome.schedule, complaint.text);
      return std::move(facts.complaints);
    }
    Check as_multiset = check;
    as_multiset.unordered = true;
    const bool is_permuted = !check.unordered && array_in(check.view) != nullptr &&
                             !has_wrong_value(judge_check(of_schedule, as_multiset, nullptr));
    const auto* const reference = std::get_if<model::Reference>(&check.expected);
    complaint.symptom = Symptom::bad_schedule;
    complaint.text = fmt::format(
        "under schedule {}, which a driver may choose, `{}` has {}", outcome.schedule, check.view.name,
        is_permuted ? "the right elements in another order"
                    : fmt::format("values that differ from {}", reference != nullptr ? reference->description : "cpu"));
    complaint.advice = {
        is_permuted ? "if their order matters, no atomic or race may decide it; if not, check with `unordered = true`"
        : order.variations.contains(check.view.memory)
            ? "the result depends on the order in which invocations run; make it the same in all, or check only what is"
            : "all schedules agree: either the reference is wrong, or the kernel is not what was meant"};
    complaint.witness.reset();  // it would be held against the backend's values
    for (model::Mismatch& mismatch : complaint.mismatches) mismatch.allowed.clear();  // that of another order
    return std::move(facts.complaints);
  }
  return {};
}

}  // namespace

model::Circumstance untried_order() {
  return {model::Circumstance::Kind::invocation_order,
          "these values depend on the order in which invocations run, and the driver may have taken one that was not "
          "tried"};
}

CheckFacts judge_in_any_order(const Hearing& hearing, const Check& check) {
  if (!asks_for_values(check)) return judge_unchecked(hearing, check.view, {});
  CheckFacts facts = judge_check(hearing, check, nullptr);
  const OrderFacts* const order =
      hearing.options.policy.looks || has_wrong_value(facts) ? order_facts(hearing) : nullptr;
  if (order == nullptr) return facts;
  const MarkedWords words(hearing, *order, check.view);
  const auto* const reference = std::get_if<model::Reference>(&check.expected);
  const bool reference_varies =
      reference != nullptr && reference->from_results && order->outcomes.size() > 1 && !has_wrong_value(facts);
  if (!words.any_open && !reference_varies) return facts;

  // The elements of a multiset have no places to split them by.
  const bool is_split = words.any_open && words.any_fixed && !check.unordered;
  // piglit's rules leave no room for an opinion of ours.
  if (!hearing.options.policy.only_warns) {
    std::vector<Complaint> complaints = schedule_complaints(hearing, *order, check, is_split ? &words.fixed : nullptr);
    if (!complaints.empty()) {
      facts.complaints = std::move(complaints);
      return facts;
    }
  }
  if (!has_wrong_value(facts)) return facts;
  if (is_split) {
    CheckFacts of_fixed = judge_check(hearing, check, &words.open);
    if (has_wrong_value(of_fixed)) return of_fixed;
  }
  facts.complaints.front().circumstances.push_back(untried_order());
  return facts;
}

CheckFacts judge_unchecked(const Hearing& hearing, const model::View& buffer, std::vector<bool> covered) {
  const auto judge_rest = [&] { return judge_check(hearing, {.view = buffer}, covered.empty() ? nullptr : &covered); };
  if (!hearing.options.policy.looks) {
    if (CheckFacts facts = judge_rest(); !has_wrong_value(facts)) return facts;
  }
  const OrderFacts* const order = order_facts(hearing);
  if (order == nullptr || !order->marks.any_in(buffer.memory)) return judge_rest();

  runtime::Memory& initial = *hearing.plan.job.memories[buffer.memory];
  const std::span<const std::byte> before = initial.read();
  const std::span<const std::byte> after = hearing.finished.memories[buffer.memory]->read();
  const std::span<const std::byte> usual = order->outcomes.front().finished.memories[buffer.memory]->read();
  covered.resize(initial.size());
  std::uint64_t changed = 0;
  std::uint64_t usually_changed = 0;
  std::optional<ViewSite> surprise;
  ViewScalars(buffer).for_each([&](const ViewSite& site) {
    if (covered[site.offset] || !order->marks.contains(buffer.memory, site.offset)) return;
    covered[site.offset] = true;
    changed += load(after, site) != load(before, site) ? 1 : 0;
    usually_changed += load(usual, site) != load(before, site) ? 1 : 0;
    if (!surprise && findings::differ(load(after, site), load(usual, site))) surprise = site;
  });
  CheckFacts facts = judge_rest();
  if (surprise && hearing.options.policy.looks && !asks_for_any_values(hearing.plan) && order->variations.empty()) {
    analysis::Finding& remark = facts.remarks.emplace_back(order->marks.entry().value());
    remark.message = fmt::format(
        "`{}` is {} here and {} under every schedule; that may come of the order of invocations, so only a check can "
        "tell",
        path_of(buffer, surprise->offset), load(after, *surprise).decimal(), load(usual, *surprise).decimal());
  }
  facts.left_to_order = std::max(changed, usually_changed);
  facts.result.unjudged += facts.left_to_order;
  facts.changed = facts.changed || changed > 0;
  facts.meaningful = facts.meaningful || changed > 0;
  return facts;
}

void narrow_order_warning(const model::Plan& plan, const OrderFacts& order, std::vector<analysis::Finding>& findings) {
  const auto warning = std::ranges::find(findings, analysis::FindingKind::order_dependent, &analysis::Finding::kind);
  if (warning == findings.end() || !asks_for_any_values(plan)) return;
  for (const auto& [memory, text] : order.variations) {
    const auto covers = [memory = memory](const Check& check) {
      return check.view.memory == memory && asks_for_values(check);
    };
    if (plan.job.reads(memory) || has_property_of(plan, memory) || std::ranges::any_of(plan.checks, covers)) continue;
    warning->message = order.warning_about(memory).message;
    return;
  }
  findings.erase(warning);
}

}  // namespace glparity::judge
