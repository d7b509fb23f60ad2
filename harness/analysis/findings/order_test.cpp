#include <gmock/gmock.h>

#include <map>

#include "harness/analysis/findings/inspect.hpp"
#include "harness/analysis/findings/lazy_clock.hpp"
#include "harness/backends/cpu/test_kernel.hpp"
#include "harness/base/errors.hpp"
#include "harness/base/mix.hpp"

namespace glparity::findings {
namespace {

using analysis::FindingKind;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

enum Buffer : std::uint8_t { data, flags, cached, out };

/// Groups of 64, on buffers of zeros. The body starts in line 10.
runtime::Job job_of(const std::string& body, std::uint32_t groups = 4, int version = 450) {
  cpu::TestKernel kernel("#version " + std::to_string(version) + (version < 400 ? " es" : "") + R"(
      #extension GL_KHR_shader_subgroup_arithmetic : enable
      layout(local_size_x = 64) in; shared uint s[64]; shared uint n;
      layout(std430) coherent buffer D { uint d[]; }; layout(std430) coherent buffer F { uint f[]; };
      layout(std430) buffer C { coherent uint fresh; uint stale; }; layout(std430) buffer O { uint o[]; };
      #define SYNC memoryBarrierShared(); barrier();
      #define FENCE memoryBarrierBuffer();
      #define LAST (atomicAdd(f[0], 1u) == gl_NumWorkGroups.x - 1u)
      void main() { uint t = gl_LocalInvocationIndex, g = gl_WorkGroupID.x, i = gl_GlobalInvocationID.x;
      )" + body + "}",
                         {}, groups);
  const std::vector<std::uint32_t> zeros(std::size_t{64} * std::max(groups, 4U));
  return kernel.input(zeros).input(zeros).input(std::vector<std::uint32_t>(2)).input(zeros).job;
}

/// Without `order-dependent`, which tells of no fault.
std::vector<std::string> texts_of(const Inspection& inspection) {
  std::vector<std::string> texts;
  for (const analysis::Finding& finding : inspection.findings) {
    if (finding.kind == FindingKind::order_dependent) continue;
    texts.push_back(std::string(name_of(finding.kind)) + "@" + std::to_string(finding.line) + ": " + finding.message);
  }
  return texts;
}

/// A kernel whose `$` is wrong one way, and right the other.
struct Twins {
  const char* name;
  const char* body;
  const char* wrong;
  const char* right;
  const char* finding = "race@";
  int version = 450;

  [[nodiscard]] std::vector<std::string> findings_with(const char* part) const {
    std::string text = body;
    return texts_of(inspect(job_of(text.replace(text.find('$'), 1, part), 4, version)));
  }
};

const std::vector<Twins> twins{
    {"FenceCoversItsCaller", "d[i] = i + 1u; $ barrier(); o[i] = d[i ^ 1u];", "if (t != 17u) FENCE", "FENCE"},
    {"OnlyWritersNeedAFence", "if (t == 9u) d[g] = 5u; if (t == $) FENCE barrier(); o[i] = d[g];", "0u", "9u"},
    {"FenceBeforeTheBarrier", "d[i] = i + 1u; $ o[i] = d[i ^ 1u];", "barrier(); FENCE", "FENCE barrier();"},
    {"FenceAfterTheStore", "$ barrier(); o[i] = d[i ^ 1u];", "FENCE d[i] = 1u;", "d[i] = 1u; FENCE"},
    {"FenceOfItsKind", "d[i] = 1u; $ barrier(); o[i] = d[i ^ 1u];",
     "memoryBarrierImage(); memoryBarrierShared(); memoryBarrierAtomicCounter();", "groupMemoryBarrier();"},
    {"SubgroupFenceInAGroup", "d[i] = 1u; $ barrier(); o[i] = d[i ^ 63u];", "subgroupMemoryBarrier();",
     "memoryBarrier();"},
    {"CoherentByMember", "if (g == 0u) { if (t == 0u) stale = fresh = 1u; FENCE barrier(); o[i] = $; }", "stale",
     "fresh", "must also be `coherent`"},
    {"AtomicIsAWrite", "atomicAdd(d[g], 1u); $ barrier(); o[i] = d[g];", "", "FENCE"},
    {"ReadNeedsNoFence", "o[i] = d[i ^ 1u]; $ d[i] = 1u;", "", "barrier();"},
    {"ClearedCounter", "uint k = $; if (i == k * 64u) f[k] = 0u; FENCE barrier(); atomicAdd(f[k], 1u);", "0u", "g"},
    {"GroupFenceBetweenGroups", "if (t != 0u) return; d[g] = 1u; $ if (LAST) o[0] = d[0] + d[3];",
     "groupMemoryBarrier();", "FENCE"},
    {"FenceBeforeTheAtomic", "if (t != 0u) return; d[g] = 1u; $ if (last) o[0] = d[0] + d[3];",
     "bool last = LAST; FENCE", "FENCE bool last = LAST;"},
    {"OtherWordTellsNothing",
     "if (t != 0u) return; if (g == 0u) { atomicExchange(f[1], 1u); d[0] = 1u; FENCE atomicExchange(f[0], 1u); } "
     "else if (atomicOr(f[$], 0u) != 0u) o[g] = d[0];",
     "1", "0"},
    {"ResultMustDecide",
     "if (t != 0u) return; if (g == 0u) { d[0] = 1u; FENCE atomicExchange(f[0], 1u); } "
     "else { uint seen = atomicOr(f[0], 0u); $ o[g] = seen + d[0]; }",
     "", "if (seen != 0u)", "(under schedule 1)"},
    {"FailedSwapReleasesNothing",
     "const uint expected = $; if (i == 0u) { d[0] = 1u; FENCE atomicCompSwap(f[0], expected, 2u); } "
     "if (i == 64u && atomicOr(f[0], 0u) + 2u * expected == 2u) o[g] = d[0];",
     "1u", "0u", "invocation 64 reads it while invocation 0 writes it"},
    {"ThroughAThirdGroup",
     "if (t != 0u) return; if (g == 0u) { d[0] = 1u; $ atomicExchange(f[0], 1u); } "
     "if (g == 1u && atomicOr(f[0], 0u) != 0u) { FENCE atomicExchange(f[1], 1u); } "
     "if (g == 2u && atomicOr(f[1], 0u) != 0u) o[0] = d[0];",
     "", "FENCE"},
    {"OneReleasesForItsGroup",
     "d[i] = 1u; $ barrier(); if (t == 0u) { FENCE n = uint(LAST); } SYNC if (n != 0u) o[t] = d[t] + d[t + 128u];", "",
     "groupMemoryBarrier();"},
    {"OneAcquiresForItsGroup", "d[i] = 1u; FENCE barrier(); bool last = t == 0u && LAST; $ if (last) o[t] = d[t];",
     "last = subgroupOr(last);", "if (t == 0u) n = uint(last); SYNC last = n != 0u;"},
    {"EveryReaderCounts", "if (t != 0u) return; o[g] = d[0]; if (g != $) FENCE if (LAST) d[0] = 1u;", "1u", "7u"},
    {"ReadsOfAWholeGroup", "o[i] = d[0]; $ if (t == 0u) { FENCE if (LAST) d[0] = 1u; }", "", "barrier();"},
    {"LastClearsTheCounter", "if (t == 0u && $) f[0] = 0u;", "atomicAdd(f[0], 1u) == 0u", "LAST"},
    {"SharedHandOver", "if (t == 0u) n = 0u; SYNC s[t] = i; $ if (atomicAdd(n, 1u) == 63u) o[g] = s[0] + s[62];",
     "FENCE", "memoryBarrierShared();"},
    {"BufferHandOverInAGroup", "d[i] = 1u; $ if (atomicAdd(f[g], 1u) == 63u) o[g] = d[g * 64u];", "",
     "groupMemoryBarrier();"},
    {"Lock",
     "for (bool done = false; !done;) if (atomicCompSwap(f[0], 0u, 1u) == 0u) { d[0] += 1u; $ atomicExchange(f[0], "
     "0u); done = true; }",
     "", "FENCE"},
    {"SameValueHidesNothing", "n = 0u; $ if (t == 63u) n = 1u; SYNC o[i] = n;", "", "SYNC"},
    {"SameValueInManyGroups", "if (t == 0u) d[0] = 0u; if (i == 192u) d[0] = $;", "1u", "0u"},
    {"FarReaderIsKept",
     "if (t == 0u || g == 0u) o[i] = d[$]; barrier(); if (g == 0u) o[i] += d[0]; barrier(); if (i == 1u) d[0] = 1u;",
     "0", "g"},
    {"SumIsReadTooEarly",
     "uint was, old = f[g]; do { was = old; old = atomicCompSwap(f[g], was, was + i); } while (old != was); o[i] = $;",
     "f[g]", "was"},
    {"GuessGoesToAnOutput",
     "uint first = f[0], was, old = first; do { was = old; old = atomicCompSwap(f[0], was, was + 1u); } while (old != "
     "was); o[i] = $;",
     "first", "old"},
    {"GuessSteersAnOutput",
     "uint was, old = f[0]; $ do { was = old; old = atomicCompSwap(f[0], was, was + 1u); } while (old != was);",
     "if (old == 0u) o[i] = 1u;", "if (old > 9999u) return;"},
    {"GuessIsNeverTested",
     "uint old = f[0]; while (old < i) { uint now = atomicCompSwap(f[0], old, i); if (now == old) break; old = now; } "
     "$",
     "o[i] = old;", ""},
    {"SwapWithoutRetry", "uint old = $; atomicCompSwap(f[0], old, old + 1u);", "f[0]", "atomicOr(f[0], 0u)"},
    {"GuessAgainstAStore", "$ for (;;) { uint old = f[0]; if (atomicCompSwap(f[0], old, old + 1u) == old) break; }",
     "if (i == 0u) f[0] = 0u;", ""},
    {"SubgroupBarrier", "s[t] = i; $ o[i] = s[t ^ 1u];", "subgroupMemoryBarrierShared();", "subgroupBarrier();"},
    {"SubgroupBarrierApart",
     "s[t] = i; $ if (t % 2u == 0u) { subgroupBarrier(); } else { subgroupBarrier(); o[i] = s[t ^ 1u]; }", "",
     "subgroupBarrier();"},
    {"SmallerSubgroups", "s[t] = i; subgroupBarrier(); o[i] = s[t ^ $];", "8u", "7u",
     "subgroup-size@10: with subgroups of 8,"},
    {"LargerSubgroups", "uint a[32]; a[gl_SubgroupInvocationID $] = 1u; o[i] = a[gl_SubgroupInvocationID % 32u];", "",
     "% 32u", "with subgroups of 64, as other devices have, this fails: out-of-bounds"},
    {"OldBarrierFirst", "s[t] = i; $ o[i] = s[0];", "barrier(); memoryBarrierShared();", "SYNC", "portability@", 310},
    {"WaitForAnUnstartedGroup",
     "if (t != 0u) return; uint k = $; while (k > 0u && atomicOr(f[k], 0u) == 0u) {} atomicExchange(f[k + 1u], 1u);",
     "g", "atomicAdd(f[0], 1u)", "forward-progress@10: invocation 192 waits here for a work group"},
    {"BarrierOfAllGroups", "if (t == 0u) { atomicAdd(f[0], 1u); while (atomicOr(f[0], 0u) < $) {} }", "4u", "1u",
     "forward-progress"},
    {"WholeGroupWaits",
     "if (t == 0u) s[0] = $; SYNC uint k = s[0]; for (;;) { if (t == 0u) n = k == 0u ? 1u : atomicOr(f[k], 0u); SYNC "
     "uint ready = n; barrier(); if (ready != 0u) break; } if (t == 0u) atomicExchange(f[k + 1u], 1u);",
     "g", "atomicAdd(f[0], 1u)", "forward-progress"},
    {"WaitForALaterSubgroup",
     "if (t == 63u && $) atomicExchange(f[g], 1u); if (t == 0u) while (atomicOr(f[g], 0u) == 0u) {} "
     "if (t == 63u) atomicExchange(f[g], 1u);",
     "g > 9u", "true", "waits here for another subgroup"},
};

class Order : public testing::TestWithParam<std::size_t> {};

TEST_P(Order, OnlyTheWrongTwinHasAFinding) {
  const Twins& pair = twins[GetParam()];
  EXPECT_THAT(pair.findings_with(pair.wrong), testing::Contains(HasSubstr(pair.finding)));
  EXPECT_THAT(pair.findings_with(pair.right), IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(Kinds, Order, testing::Range(std::size_t{0}, twins.size()),
                         [](const auto& test) { return twins[test.param].name; });

TEST(Schedules, RepeatThemselves) {
  const runtime::Job job = job_of("o[atomicAdd(f[0], 1u)] = i;");
  const OrderFacts first = inspect(job).order;
  const OrderFacts second = inspect(job).order;
  ASSERT_GT(first.outcomes.size(), 8);
  ASSERT_EQ(first.outcomes.size(), second.outcomes.size());
  for (std::size_t i = 0; i < first.outcomes.size(); ++i) {
    EXPECT_TRUE(std::ranges::equal(first.outcomes[i].finished.memories[out]->read(),
                                   second.outcomes[i].finished.memories[out]->read()));
  }
}

TEST(Schedules, ShowAFenceThatIsMissingBetweenTwoAtomics) {
  const auto outcomes = [](std::string body, const char* fence) {
    return inspect(job_of(body.replace(body.find('$'), 1, fence))).order.outcomes.size();
  };
  for (const char* const body : {"if (t != 0u) return; atomicAdd(d[0], g + 1u); $ if (LAST) o[0] = atomicOr(d[0], 0u);",
                                 "atomicAdd(d[g], 1u); $ barrier(); if (t == 0u) o[g] = atomicOr(d[g], 0u);",
                                 "if (i == 0u) { atomicExchange(d[0], 7u); $ atomicExchange(f[0], 1u); } "
                                 "if (i == 63u) { while (atomicOr(f[0], 0u) == 0u) {} o[0] = atomicOr(d[0], 0u); }"}) {
    EXPECT_GT(outcomes(body, ""), 1) << body;
    EXPECT_LE(outcomes(body, "FENCE"), 1) << body;
  }
}

TEST(Schedules, AreNotRunWhereOrderCannotShow) {
  EXPECT_THAT(inspect(job_of("atomicAdd(f[t], i);")).order.outcomes, IsEmpty());
  EXPECT_THAT(inspect(job_of("o[i] = atomicExchange(f[i], 1u);")).order.outcomes, IsEmpty());
}

TEST(Schedules, KeepAnAllowedRaceAtItsLine) {
  const Leeway line_11{.allows = [](const analysis::Finding& finding) { return finding.line == 11; }};
  const Inspection inspection = inspect(job_of("if (i == 0u) d[0] = 1u;\nif (i == 64u) o[0] = d[0];"), {}, line_11);
  EXPECT_THAT(texts_of(inspection), ElementsAre(HasSubstr("race@11")));
  EXPECT_THAT(inspection.order.outcomes, testing::SizeIs(2));
}

TEST(Waits, ThatNobodyEndsAreALimitAtOnce) {
  const auto fails_with = [](const char* text) { return testing::ThrowsMessage<LimitExceeded>(HasSubstr(text)); };
  EXPECT_THAT([] { inspect(job_of("while (atomicOr(f[0], 0u) == 0u) {}")); }, fails_with("a write that never comes"));
  EXPECT_THAT([] { inspect(job_of("while (atomicCompSwap(f[0], 0u, 1u) != 0u) {} atomicExchange(f[0], 0u);")); },
              fails_with("its own subgroup"));
  EXPECT_THAT(
      [] { inspect(job_of("if (t == 0u) { atomicAdd(f[0], 1u); while (atomicOr(f[0], 0u) < 9000u) {} }", 9000)); },
      fails_with("forward-progress: 2048 work groups are waiting"));
}

TEST(Waits, ForALaterGroupEndOnCpu) {
  const runtime::Job job = job_of(
      "if (t != 0u) return; uint sum = 0u; while (g < 3u && (sum = atomicOr(f[g + 1u], 0u)) == 0u) {} "
      "atomicExchange(f[g], sum + 1u);");
  cpu::make_cpu_backend()->run(job);
  EXPECT_EQ(job.memories[flags]->read()[0], std::byte{4});
}

TEST(Marks, FollowDataAndControl) {
  const auto marked = [](const std::string& body) {
    const OrderMarks marks = inspect(job_of(body)).order.marks;
    std::string names;
    for (const auto& [name, memory, offset] : {std::tuple{"d ", data, 4},
                                               {"f0 ", flags, 0},
                                               {"f1 ", flags, 4},
                                               {"fresh ", cached, 0},
                                               {"stale ", cached, 4},
                                               {"o ", out, 4}}) {
      if (marks.contains(memory, offset)) names += name;
    }
    return names;
  };
  EXPECT_EQ(marked("o[atomicAdd(f[0], 1u)] = 1u; d[i] = i;"), "o ");
  EXPECT_EQ(marked("if (atomicAdd(f[0], 1u) > 9999u) fresh = 1u; stale = 1u;"), "fresh ");
  EXPECT_EQ(marked("s[t] = atomicAdd(f[0], 1u); SYNC o[i] = s[0] * 0u + s[1];"), "o ");
  EXPECT_EQ(marked("atomicExchange(f[1], i); atomicMax(f[0], i);"), "f1 ");
  EXPECT_EQ(marked("atomicAdd(f[0], i); atomicMax(f[0], i);"), "f0 ");
  EXPECT_EQ(marked("if (t == 0u) n = 0u; SYNC atomicAdd(n, i); SYNC o[i] = n;"), "");
}

TEST(SubgroupSizes, ThatADriverMayChooseFail) {
  const runtime::Job job = job_of("s[t] = i; subgroupBarrier(); o[i] = s[t ^ 8u];");
  EXPECT_TRUE(inspect(job).findings.at(0).warning);
  const analysis::Finding finding = inspect(job, {}, {.subgroup_size_varies = true}).findings.at(0);
  EXPECT_FALSE(finding.warning);
  EXPECT_THAT(finding.message, HasSubstr("(with subgroups of 8)"));
}

TEST(LazyClock, LosesNoTimeHoweverLongItsHistory) {
  std::vector<LazyClock> clocks;
  clocks.reserve(20000);
  for (std::uint32_t key = 0; key < 20000; ++key) {
    clocks.push_back((key == 0 ? LazyClock() : clocks.back()).join(LazyClock(VectorClock::of(key, 5))));
  }
  EXPECT_TRUE(clocks[19999].is_past(std::array<std::uint64_t, 1>{19990}, 4, false));
  for (const std::uint64_t last : {12000, 19999, 100}) {
    EXPECT_TRUE(clocks[last].is_past(std::array{last / 7}, 4, true));
    EXPECT_FALSE(clocks[last].is_past(std::array{last / 7}, 5, true));
    EXPECT_FALSE(clocks[last].is_past(std::array{last + 1}, 4, true));
  }
}

TEST(VectorClock, AgreesWithAMap) {
  std::vector<std::pair<VectorClock, std::map<std::uint64_t, std::uint32_t>>> clocks(8);
  const auto key_of = [](std::uint64_t number) { return (number % 40) << (number % 3 * 17); };
  for (std::uint64_t step = 0; step < 2000; ++step) {
    auto& [clock, times] = clocks[base::mix(step) % clocks.size()];
    const std::uint64_t key = key_of(base::mix(step + 1) % 120);
    const auto time = static_cast<std::uint32_t>(base::mix(step + 2) % (step + 1));
    const auto other = step % 4 == 0 ? clocks[base::mix(step + 3) % clocks.size()]
                                     : std::pair{VectorClock::of(key, time), std::map{std::pair{key, time}}};
    clock = clock.join(other.first);
    for (const auto& [its_key, its_time] : other.second) times[its_key] = std::max(times[its_key], its_time);
    for (std::uint64_t number = 0; number < 120; ++number) ASSERT_EQ(clock.at(key_of(number)), times[key_of(number)]);
  }
}

}  // namespace
}  // namespace glparity::findings
