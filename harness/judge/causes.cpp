#include "harness/judge/causes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <tuple>
#include <variant>

namespace glparity::judge {

using analysis::Finding;
using analysis::FindingKind;
using model::Cause;
using model::Circumstance;
using model::Result;
using model::Status;

namespace {

constexpr std::size_t max_mismatches = 10;
constexpr std::size_t max_message_lines = 5;

/// A set of symptoms.
using Symptoms = std::uint32_t;

constexpr Symptoms symptoms(auto... each) { return ((Symptoms{1} << static_cast<unsigned>(each)) | ...); }

struct CauseRow {
  Symptoms symptoms;
  std::optional<Circumstance::Kind> when;
  std::variant<Cause, Status> verdict;  ///< the cause of a `fail`, or another status
  /// A circumstance voids the advice of the complaint, and this takes its place.
  std::string_view advice;
};

using Is = Symptom;
using When = Circumstance::Kind;
constexpr std::nullopt_t always = std::nullopt;
constexpr Symptoms wrong_value =
    symptoms(Is::escape, Is::not_finite, Is::unreachable, Is::inexact, Is::missed, Is::stray, Is::unexplained);
constexpr std::string_view order_advice = "evaluate one of the operands in a statement of its own";

/// The first row that fits a complaint gives its verdict, and the complaint with the earliest row that of the result.
constexpr auto cause_rows = std::to_array<CauseRow>({
    {symptoms(Is::refused, Is::finding), always, Cause::kernel},
    {symptoms(Is::bad_schedule, Is::violated), always, Cause::kernel},
    {symptoms(Is::disputed), always, Cause::unknown},
    {symptoms(Is::limit), always, Cause::limit},
    {symptoms(Is::crash), always, Status::crash},
    {symptoms(Is::timeout), always, Status::timeout},
    {symptoms(Is::changed), always, Cause::kernel},
    {symptoms(Is::outdated), always, Cause::reference},
    {wrong_value | symptoms(Is::stray_store, Is::undecided), When::loop_budget, Cause::limit,
     "split the work over more invocations or dispatches"},

    {symptoms(Is::stray_store), When::overrun, Cause::kernel},
    {symptoms(Is::stray_store), When::unexamined, Cause::unknown},
    {symptoms(Is::stray_store), always, Cause::driver},

    // A driver is blamed only when nothing else explains a value. Then it explains whatever goes wrong after it.
    {wrong_value, When::invocation_order, Cause::unknown},
    {symptoms(Is::escape), When::cpu_escapes, Cause::unknown},
    {symptoms(Is::escape, Is::missed, Is::stray), When::subgroup_size, Cause::unknown},
    {symptoms(Is::unreachable, Is::inexact, Is::missed), When::other_order, Cause::kernel, order_advice},
    {symptoms(Is::escape, Is::unreachable, Is::inexact, Is::stray), When::operand_order, Cause::unknown, order_advice},
    {symptoms(Is::escape, Is::stray), When::twin, Cause::reference},
    {symptoms(Is::escape), When::folded, Cause::unknown},
    {symptoms(Is::escape), When::hidden_finding, Cause::unknown},
    {symptoms(Is::escape), always, Cause::driver},

    {symptoms(Is::not_finite), always, Cause::kernel},
    {symptoms(Is::unreachable, Is::inexact), always, Cause::reference},
    {symptoms(Is::missed), When::cpu_misses, Cause::reference},
    // A spread is a sample and no proof, so it never blames a driver.
    {symptoms(Is::stray), always, Cause::unknown},
    {symptoms(Is::missed), always, Cause::tolerance},
    {symptoms(Is::unexplained), always, Cause::unknown},
    {symptoms(Is::suspect_reference), always, Cause::reference},
    {symptoms(Is::weak_check), always, Cause::tolerance},
    {symptoms(Is::denied), always, Cause::kernel},
    {symptoms(Is::undecided), always, Status::inconclusive},
});

/// A complaint with its row.
struct Ruling {
  const Complaint* complaint;
  const CauseRow* row;
  const Circumstance* circumstance;  ///< that the row asks for
};

Ruling rule_on(const Complaint& complaint, const Facts& facts) {
  for (const CauseRow& row : cause_rows) {
    if ((row.symptoms & symptoms(complaint.symptom)) == 0) continue;
    if (!row.when) return {&complaint, &row, nullptr};
    for (const auto* const known : {&complaint.circumstances, &facts.circumstances}) {
      const auto found = std::ranges::find(*known, *row.when, &Circumstance::kind);
      if (found != known->end()) return {&complaint, &row, &*found};
    }
  }
  throw std::logic_error("a symptom has no row in the table of causes");
}

Symptom symptom_of(const Finding& failing) {
  if (failing.kind == FindingKind::weak_check || failing.kind == FindingKind::fragile) return Is::weak_check;
  if (failing.kind == FindingKind::suspect_reference) return Is::suspect_reference;
  return analysis::only_warns(failing.kind) ? Is::denied : Is::finding;
}

bool fails_by_itself(const Finding& found) { return !found.warning && symptom_of(found) == Is::finding; }

/// A wide range where another finding is says the same again.
void add_remarks(std::vector<Finding>& findings, std::vector<Finding> remarks) {
  std::ranges::stable_partition(remarks, [](const Finding& remark) { return remark.kind != FindingKind::unstable; });
  for (Finding& remark : remarks) {
    const auto says_it = [&](const Finding& known) {
      if (std::tie(known.file, known.line, known.builtin) != std::tie(remark.file, remark.line, remark.builtin))
        return false;
      if (known.kind == remark.kind) return known.kind != FindingKind::weak_check || known.message == remark.message;
      return remark.kind == FindingKind::unstable && remark.warning;
    };
    if (std::ranges::none_of(findings, says_it)) findings.push_back(std::move(remark));
  }
}

void add_advice(Result& result, std::string_view advice) {
  if (!advice.empty() && std::ranges::count(result.advice, advice) == 0) result.advice.emplace_back(advice);
}

void add_details(Result& result, const Ruling& ruling) {
  const Complaint& complaint = *ruling.complaint;
  result.mismatched += complaint.mismatched;
  for (const model::Mismatch& mismatch : complaint.mismatches) {
    if (result.mismatches.size() < max_mismatches) result.mismatches.push_back(mismatch);
  }
  add_advice(result, ruling.row->advice);
  if (ruling.circumstance != nullptr) return;
  for (const std::string& advice : complaint.advice) add_advice(result, advice);
}

/// The complaints, and then the circumstance that decided the first.
std::string message_of(const std::vector<Ruling>& rulings) {
  std::string message = rulings.front().complaint->text;
  std::size_t lines = 1;
  for (const Ruling& ruling : std::span(rulings).subspan(1)) {
    // A result lists its findings anyway.
    if ((symptoms(ruling.complaint->symptom) & symptoms(Is::weak_check, Is::suspect_reference, Is::denied)) != 0)
      continue;
    if (++lines <= max_message_lines) message += "\n" + ruling.complaint->text;
  }
  if (lines > max_message_lines) message += fmt::format("\nand {} more", lines - max_message_lines);
  const Circumstance* const circumstance = rulings.front().circumstance;
  return circumstance == nullptr || circumstance->text.empty() ? message : message + "\nbut " + circumstance->text;
}

}  // namespace

Verdict decide(Facts facts) {
  Verdict verdict{std::move(facts.result)};
  Result& result = verdict.result;
  if (std::ranges::none_of(result.findings, fails_by_itself)) add_remarks(result.findings, std::move(facts.remarks));
  std::ranges::stable_sort(result.findings, {},
                           [](const Finding& f) { return std::pair(f.warning, !fails_by_itself(f)); });
  for (const Finding& found : result.findings) {
    if (!found.warning) facts.complain(symptom_of(found), analysis::headline(found));
  }

  std::vector<Ruling> rulings;
  rulings.reserve(facts.complaints.size());
  for (const Complaint& complaint : facts.complaints) rulings.push_back(rule_on(complaint, facts));
  std::ranges::stable_sort(rulings, {}, &Ruling::row);
  if (rulings.empty()) {
    result.conclude(Status::pass, std::move(result.message));
    return verdict;
  }

  if (rulings.front().complaint->symptom == Is::finding) {
    // The rest follows from it, or means nothing until it is dealt with.
    for (const Complaint& other : facts.complaints) {
      if ((symptoms(other.symptom) & symptoms(Is::crash, Is::timeout)) != 0)
        result.log = other.text + "\n" + result.log;
    }
    rulings.resize(1);
  }
  result.advice.clear();
  result.mismatches.clear();
  result.mismatched = 0;
  for (const Ruling& ruling : rulings) add_details(result, ruling);
  verdict.witness = rulings.front().complaint->witness;
  if (const Cause* const cause = std::get_if<Cause>(&rulings.front().row->verdict)) {
    result.fail(*cause, message_of(rulings));
  } else {
    result.conclude(std::get<Status>(rulings.front().row->verdict), message_of(rulings));
  }
  return verdict;
}

}  // namespace glparity::judge
