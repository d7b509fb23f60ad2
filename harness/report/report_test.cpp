#include <gmock/gmock.h>

#include <cmath>
#include <pugixml.hpp>

#include "harness/base/errors.hpp"
#include "harness/base/files.hpp"
#include "harness/base/test_support.hpp"
#include "harness/report/changes.hpp"
#include "harness/report/html.hpp"
#include "harness/report/journal.hpp"
#include "harness/report/json.hpp"
#include "harness/report/junit.hpp"
#include "harness/report/merge.hpp"
#include "harness/report/summary.hpp"
#include "harness/report/text.hpp"

namespace glparity::report {

using model::Expectation;
using model::Result;
using model::Status;
using numeric::Number;

namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

const std::string hostile = "</script><img src=x onerror=alert(1)>]]>&\"\x1b[2J\xff\xed\xa0\x80 \xc3\xa9";

Result result_of(const std::string& name, Status status, const std::string& device = "GPU") {
  Result result{.case_name = name, .backend = "gl4.5", .device = device, .status = status, .judged = 100};
  if (status == Status::fail) result.cause = model::Cause::driver;
  return result;
}

Result full_result() {
  Result result = result_of("blur/odd", Status::fail);
  result.message = "two\nlines";
  result.expectation = Expectation::unexpected_pass;
  result.findings = {{.kind = analysis::FindingKind::out_of_bounds,
                      .file = "blur.comp",
                      .line = 14,
                      .line_text = "o[0] = w[i];",
                      .message = "index 4"}};
  result.mismatches = {{"y[3].x", Number::of(1.5F), Number::of(-INFINITY), "[1, 2]", "not comparable"}, {"y[4].x"}};
  result.components = {{"", Number::of(~std::uint64_t{0}), Number::of(NAN), Number::of(-0.0)}};
  result.sweep = {.inputs = 1ULL << 32, .max_ulp = INFINITY, .max_ulp_at = "0xbd8591a4", .binades = {{-0.5, 1.25, 3}}};
  result.bench = {0.25};
  return result;
}

TEST(Json, ReadsBackAllThatItWrites) {
  const Report report{
      {.cpu = "Xeon", .seed = 7, .shard = Shard{2, 3}, .backends = {{"gl4.6", "", "", false, "too old"}}},
      {full_result(), result_of("b", Status::pass)}};
  const std::string json = to_json(report);
  EXPECT_EQ(to_json(parse_report(json, "a.json")), json);
  for (const char* part : {R"("format":1)", R"("values":[18446744073709551615])", R"("allowed":[["nan",-0.0]])",
                           R"("max_ulp":"inf")", R"("kind":"out-of-bounds")", R"("expectation":"unexpected-pass")",
                           R"("dispatch_seconds":0.25)", R"("findings":[])", R"("seed":7)"}) {
    EXPECT_THAT(json, HasSubstr(part));
  }
}

TEST(Json, NamesWhatIsWrongWithAFile) {
  const auto error = [](const std::string& json) {
    return base::input_error_of([&] { parse_report(json, "a.json"); });
  };
  EXPECT_THAT(error("{\n\"format\": 1,"), testing::AllOf(HasSubstr("a.json"), HasSubstr("line 2")));
  EXPECT_THAT(error(R"({"format":2,"results":[]})"), HasSubstr("format 1"));
  EXPECT_THAT(error(R"({"format":1,"results":[{"case":"a","backend":"cpu","status":"ok"}]})"),
              HasSubstr(".results.status"));
  EXPECT_THAT(error(std::string(200000, '[') + std::string(200000, ']')), HasSubstr("must be an object"));
}

TEST(Json, DamagedFilesGiveAnErrorOrAReportThatEveryWriterTakes) {
  const int refused = base::count_refused_mutations(
      to_json(Report{{.shard = Shard{1, 2}}, {full_result()}}), [](const std::string& json) {
        const Report report = merge({{"a.json", parse_report(json, "a.json")}});
        EXPECT_TRUE(pugi::xml_document().load_string(to_junit(report).c_str()));
        EXPECT_THAT(find_changes(report, report).new_failures, IsEmpty());
      });
  EXPECT_GT(refused, 500);
}

TEST(Journal, IsAValidReportAfterEveryResult) {
  const base::ScratchFolder folder;
  const auto file = folder.path / "new folder" / "results.json";
  Journal journal(file, {});
  EXPECT_THAT(read_report(file).results, IsEmpty());
  journal.add(1, full_result());
  journal.add(0, result_of("first", Status::pass));
  EXPECT_EQ(read_report(file).results.size(), 2);
  EXPECT_FALSE(read_report(file).run.complete);
  journal.finish({});
  EXPECT_TRUE(read_report(file).run.complete);
  EXPECT_EQ(read_report(file).results.at(0).case_name, "first");
}

TEST(OutputFile, ReplacesAFileOnlyWhenItIsWhole) {
  const base::ScratchFolder folder;
  const auto file = folder.write("report", "old");
  OutputFile(file).write("half");
  EXPECT_EQ(base::read_file(file, 100), "old");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path), {}), 1);
  write_file(file, "new");
  EXPECT_EQ(base::read_file(file, 100), "new");
  EXPECT_THROW(check_writable(file / "below a file"), InputError);
  EXPECT_THROW(check_writable(folder.path), InputError);
}

TEST(Text, ShowsBothValuesInDecimalAndHex) {
  EXPECT_THAT(to_text(full_result()), HasSubstr("y[3].x: 1.5 (0x3fc00000), expected -inf (0xff800000)"));
  EXPECT_THAT(to_text(full_result()), HasSubstr("  blur.comp:14: out-of-bounds: index 4\n     14 | o[0] = w[i];\n"));
  EXPECT_THAT(printable(hostile), testing::EndsWith("\\x1b[2J\\xff\\xed\\xa0\\x80 \xc3\xa9"));
}

TEST(Junit, KeepsHostileTextAsTextAndGivesReasons) {
  Report report{{.problems = {"--require gl4.6: missing"}},
                {result_of(hostile, Status::fail), result_of("b", Status::skip), result_of("c", Status::crash),
                 result_of("d", Status::pass)}};
  report.results[0].log = hostile;
  report.results[1].message = "no doubles";
  pugi::xml_document xml;
  ASSERT_TRUE(xml.load_string(to_junit(report).c_str()));
  const auto query = [&](const char* path) { return pugi::xpath_query(path).evaluate_string(xml); };
  EXPECT_EQ(query("//testcase/@name"), printable(hostile) + "@gl4.5");
  EXPECT_EQ(query("//testcase/@classname"), "gl4.5 on GPU");
  EXPECT_THAT(query("//failure"), HasSubstr("log: " + printable(hostile)));
  EXPECT_EQ(query("concat(//skipped/@message, '|', //skipped)"), "no doubles|no doubles");
  EXPECT_EQ(query("concat(/*/@tests, /*/@failures, /*/@errors, /*/@skipped)"), "5121");
}

TEST(Html, NoResultCanAddMarkup) {
  const std::string plain = to_html({{}, {result_of("name", Status::fail)}});
  const std::string page = to_html({{}, {result_of(hostile, Status::fail)}});
  EXPECT_EQ(std::ranges::count(page, '<'), std::ranges::count(plain, '<'));
  EXPECT_THAT(page, HasSubstr("\\u003cimg src=x"));
  EXPECT_THAT(plain, Not(HasSubstr("src=")));
}

TEST(Summary, GivesTheExitCode) {
  const auto exit_code = [](const std::vector<Result>& results, const RunRecord& run = {}) {
    Summary summary;
    for (const Result& result : results) summary.add(result);
    return summary.exit_code(run);
  };
  const Result skip = result_of("a", Status::skip);
  EXPECT_EQ(exit_code({skip}), 77);
  EXPECT_EQ(exit_code({skip, {.status = Status::pass}}), 0);
  EXPECT_EQ(exit_code({skip}, {.problems = {"unmet"}}), 1);
  EXPECT_EQ(exit_code({{.status = Status::pass}}, {.complete = false}), 1);
  for (const Status status : {Status::fail, Status::inconclusive, Status::crash, Status::timeout}) {
    EXPECT_EQ(exit_code({{.status = status}}), 1);
    EXPECT_EQ(exit_code({{.status = status, .expectation = Expectation::expected}}), 0);
    EXPECT_EQ(exit_code({{.status = status, .expectation = Expectation::flake}}), 0);
  }
  EXPECT_EQ(exit_code({{.status = Status::pass, .expectation = Expectation::unexpected_pass}}), 1);
  EXPECT_EQ(exit_code({{.status = Status::fail, .bad_input = true}}), 2);
}

NamedReport shard_of(const std::string& device, Shard shard) {
  return {"a.json",
          {{.shard = shard, .backends = {{"gl4.5", device}}},
           {result_of(std::to_string(shard.index), Status::pass, device)}}};
}

TEST(Merge, NoticesAMissingShardOfEachMachine) {
  EXPECT_THAT(merge({shard_of("A", {2, 2}), shard_of("A", {1, 2})}).run.problems, IsEmpty());
  EXPECT_THAT(merge({shard_of("A", {1, 2}), shard_of("A", {1, 2})}).run.problems, ElementsAre(HasSubstr("shard 2/2")));
  const Report machines = merge({shard_of("A", {1, 2}), shard_of("A", {2, 2}), shard_of("B", {2, 2})});
  EXPECT_THAT(machines.run.problems, ElementsAre("shard 1/2 of the run on B is missing"));
  EXPECT_EQ(machines.results.size(), 3);
}

TEST(Merge, ADuplicateNeverHidesAFailure) {
  const NamedReport good{"good.json", {{}, {result_of("a", Status::pass)}}};
  const NamedReport bad{"bad.json", {{}, {result_of("a", Status::fail)}}};
  EXPECT_THAT(merge({good, bad, good}).results, ElementsAre(testing::Field(&Result::status, Status::fail)));
}

TEST(Changes, SortsEachDifferenceUnderItsHeading) {
  Report old;
  Report now;
  const auto add = [&](const std::string& name, Status before, Status after) {
    old.results.push_back(result_of(name, before, "llvmpipe (LLVM 15)"));
    now.results.push_back(result_of(name, after, "llvmpipe (LLVM 20)"));
    old.results.back().error_ulp = now.results.back().error_ulp = 2;
  };
  add("same", Status::pass, Status::pass);
  add("still", Status::fail, Status::fail);
  add("broken", Status::pass, Status::crash);
  add("fixed", Status::fail, Status::pass);
  add("skipped", Status::pass, Status::skip);
  add("vaguer", Status::pass, Status::pass);
  now.results.back().judged = 50;
  add("rougher", Status::pass, Status::pass);
  now.results.back().error_ulp = 3;
  old.results.push_back(result_of("gone", Status::pass));

  const Changes changes = find_changes(old, now);
  EXPECT_THAT(changes.new_failures, ElementsAre(HasSubstr("broken@")));
  EXPECT_THAT(changes.fixes, ElementsAre(HasSubstr("fixed@")));
  EXPECT_THAT(changes.lost_coverage, ElementsAre(HasSubstr("skipped@"), HasSubstr("vaguer@"), HasSubstr("gone@")));
  EXPECT_THAT(changes.worse_accuracy, ElementsAre(HasSubstr("rougher@")));
}

}  // namespace
}  // namespace glparity::report
