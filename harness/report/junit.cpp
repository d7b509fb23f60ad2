#include "harness/report/junit.hpp"
#include "harness/report/coverage_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <pugixml.hpp>
#include <sstream>

#include "harness/report/text.hpp"

namespace glparity::report {

using model::Result;
using model::Status;

namespace {

void set(pugi::xml_node node, const char* attribute, std::string_view text) {
  node.append_attribute(attribute) = printable(text).c_str();
}

/// Readers differ in whether they show the attribute or the text, so the reason stands in both.
pugi::xml_node add_reason(pugi::xml_node test, const char* element, std::string_view message, std::string_view text) {
  pugi::xml_node node = test.append_child(element);
  set(node, "message", message.substr(0, message.find('\n')));
  node.text() = printable(text).c_str();
  return node;
}

void add_outcome(pugi::xml_node test, const Result& result) {
  if (result.fails_run()) {
    const bool broke = result.status == Status::crash || result.status == Status::timeout || result.bad_input;
    const std::string_view type = result.expectation ? name_of(*result.expectation)
                                  : result.cause     ? name_of(*result.cause)
                                                     : name_of(result.status);
    const std::string message =
        fmt::format("{}: {}", type, result.expectation ? "the baseline expects a failure" : result.message);
    set(add_reason(test, broke ? "error" : "failure", message, to_text(result)), "type", type);
  } else if (result.status == Status::skip) {
    add_reason(test, "skipped", result.message, result.message);
  } else if (result.expectation == model::Expectation::expected) {
    add_reason(test, "skipped", "expected failure: " + result.message, to_text(result));
  } else if (result.expectation || !details(result).empty() || !unreached_lines(result).empty()) {
    test.append_child("system-out").text() = to_text(result).c_str();
  }
}

void add_test(pugi::xml_node suite, const Result& result) {
  pugi::xml_node test = suite.append_child("testcase");
  test.append_attribute("classname") = suite.attribute("name").value();
  set(test, "name", result.name());
  const auto finding = std::ranges::find(result.findings, false, &analysis::Finding::warning);
  const bool at_finding = finding != result.findings.end();
  set(test, "file", at_finding ? finding->file : result.file);
  test.append_attribute("line") = at_finding ? finding->line : 1;
  set(test, "time", fmt::format("{:.3f}", result.seconds));
  add_outcome(test, result);
}

/// Without these, a CI page would show a run that lost its GPU, or half of its cases, as green.
void add_problems(pugi::xml_node root, const RunRecord& run) {
  std::vector<std::string> problems = run.problems;
  if (!run.complete) problems.emplace_back("the run is incomplete");
  if (problems.empty()) return;
  pugi::xml_node suite = root.append_child("testsuite");
  set(suite, "name", "glparity");
  for (const std::string& problem : problems) {
    pugi::xml_node test = suite.append_child("testcase");
    set(test, "classname", "glparity");
    set(test, "name", problem);
    set(test, "time", "0");
    add_reason(test, "error", problem, problem);
  }
}

void add_counts(pugi::xml_node node) {
  for (const auto& [attribute, path] : {std::pair{"tests", ".//testcase"},
                                        {"failures", ".//failure"},
                                        {"errors", ".//error"},
                                        {"skipped", ".//skipped"}}) {
    node.append_attribute(attribute) = node.select_nodes(path).size();
  }
  set(node, "time", fmt::format("{:.3f}", pugi::xpath_query("sum(.//testcase/@time)").evaluate_number(node)));
}

}  // namespace

std::string to_junit(const Report& report) {
  pugi::xml_document document;
  pugi::xml_node root = document.append_child("testsuites");
  set(root, "name", "glparity");
  std::map<std::string, pugi::xml_node> suites;
  for (const Result& result : report.results) {
    const std::string name = result.device.empty() ? result.backend : result.backend + " on " + result.device;
    pugi::xml_node& suite = suites[name];
    if (suite.empty()) set(suite = root.append_child("testsuite"), "name", name);
    add_test(suite, result);
  }
  add_problems(root, report.run);
  for (const pugi::xml_node suite : root.children()) add_counts(suite);
  add_counts(root);
  std::ostringstream text;
  document.save(text, "  ");
  return std::move(text).str();
}

}  // namespace glparity::report
