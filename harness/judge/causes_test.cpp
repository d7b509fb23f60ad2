#include "harness/judge/causes.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <random>

#include "harness/judge/policy.hpp"

namespace glparity::judge {

using analysis::Finding;
using analysis::FindingKind;
using model::Cause;
using model::Circumstance;
using model::Result;

namespace {

using testing::HasSubstr;
using testing::IsEmpty;

constexpr int symptom_count = static_cast<int>(Symptom::undecided) + 1;
constexpr int circumstance_count = static_cast<int>(Circumstance::Kind::unexamined) + 1;

TEST(Causes, NoComplaintPassesAndNoOrderOfTheFactsMatters) {
  std::mt19937 random(1);
  for (int round = 0; round < 2000; ++round) {
    Facts facts;
    for (std::uint64_t n = 1 + (random() % 3); n > 0; --n)
      facts.complain(static_cast<Symptom>(random() % symptom_count), "text");
    for (std::uint64_t n = random() % 3; n > 0; --n)
      facts.circumstances.push_back({static_cast<Circumstance::Kind>(random() % circumstance_count)});
    const Result first = decide(facts).result;
    ASSERT_TRUE(first.went_wrong());
    ASSERT_EQ(first.cause.has_value(), first.status == model::Status::fail);
    std::ranges::reverse(facts.complaints);
    std::ranges::reverse(facts.circumstances);
    const Result second = decide(facts).result;
    ASSERT_EQ(std::pair(first.status, first.cause), std::pair(second.status, second.cause));
  }
}

TEST(Causes, ADriverIsBlamedOnlyIfNothingElseExplainsAnEscape) {
  using enum Circumstance::Kind;
  Facts facts;
  facts.complain(Symptom::escape, "outside");
  EXPECT_EQ(decide(facts).result.cause, Cause::driver);
  for (const Circumstance::Kind kind :
       {loop_budget, cpu_escapes, twin, invocation_order, subgroup_size, operand_order, folded, hidden_finding}) {
    facts.circumstances = {{kind, "for a reason"}};
    EXPECT_NE(decide(facts).result.cause, Cause::driver) << name_of(kind);
    EXPECT_EQ(decide(facts).result.message, "outside\nbut for a reason");
  }
}

TEST(Causes, AFindingStandsAloneAndOutlivesACrash) {
  Facts facts{
      .result = {.findings = {{.kind = FindingKind::race, .file = "k.comp", .line = 3, .message = "two stores"}}},
      .remarks = {{.kind = FindingKind::unstable, .warning = true}}};
  facts.complain(Symptom::crash, "the context was lost");
  facts.complain(Symptom::escape, "outside", {"some advice"}).mismatches = {{.path = "y[0]"}};
  const Result result = decide(facts).result;
  EXPECT_EQ(result.cause, Cause::kernel);
  EXPECT_EQ(result.message, "k.comp:3: race: two stores");
  EXPECT_THAT(result.log, HasSubstr("the context was lost"));
  EXPECT_EQ(result.findings.size(), 1);
  EXPECT_THAT(result.advice, IsEmpty());
  EXPECT_THAT(result.mismatches, IsEmpty());
}

TEST(Causes, ADeniedWarningHidesNoWrongValue) {
  Facts facts{.remarks = {{.kind = FindingKind::weak_check}}};
  EXPECT_EQ(decide(facts).result.cause, Cause::tolerance);
  facts.complain(Symptom::escape, "outside");
  EXPECT_EQ(decide(facts).result.cause, Cause::driver);
}

TEST(FindingPolicy, TheMostSpecificRuleCountsAndThenTheLast) {
  using Rules = std::vector<std::string>;
  const auto warns = [](const FindingPolicy& policy) {
    std::array findings{Finding{.kind = FindingKind::domain, .file = "k.comp", .line = 3, .builtin = "pow"}};
    policy.apply(findings);
    return findings.front().warning;
  };
  EXPECT_FALSE(warns({}));
  EXPECT_FALSE(warns(FindingPolicy().allow(Rules{"domain"}, "").deny(Rules{"domain"}, "")));
  EXPECT_TRUE(warns(FindingPolicy().deny(Rules{"domain"}, "").allow(Rules{"domain"}, "")));
  EXPECT_TRUE(warns(FindingPolicy().allow(Rules{"domain:pow"}, "").deny(Rules{"domain"}, "")));
  EXPECT_FALSE(warns(FindingPolicy().deny(Rules{"domain@k.comp:3"}, "").allow(Rules{"domain:pow"}, "")));
}

}  // namespace

}  // namespace glparity::judge
