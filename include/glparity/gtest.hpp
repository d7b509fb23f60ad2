// The GoogleTest front. It is all inline, so that it is built with whichever GoogleTest the program uses.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cctype>
#include <functional>
#include <iostream>
#include <map>
#include <optional>
#include <set>
#include <sstream>
#include <string>
#include <utility>

#include "glparity/glparity.hpp"

/// Defines one test for each backend, named `Suite.Name/gles3_1`. In its body `backend` is that Backend.
///
/// An unavailable backend is a skip with its reason, and so is an Unsupported that the body throws.
#define GLPARITY_TEST(Suite, Name)                                                                   \
  static void glparity_test_##Suite##_##Name(::glparity::Backend&);                                  \
  [[maybe_unused]] static const bool glparity_registered_##Suite##_##Name =                          \
      ::glparity::register_test(#Suite, #Name, __FILE__, __LINE__, &glparity_test_##Suite##_##Name); \
  static void glparity_test_##Suite##_##Name([[maybe_unused]] ::glparity::Backend& backend)

/// Defines one test for each backend and each case in a file or folder.
#define GLPARITY_CASES(Suite, path) \
  [[maybe_unused]] static const bool glparity_registered_cases_##Suite = ::glparity::register_cases(#Suite, path)

namespace glparity::inline v1 {
namespace gtest_detail {

struct Session {
  std::optional<BackendChoice> choice;
  std::map<std::string, Backend> opened;
  std::set<std::string> ran;
};

inline Session& session() {
  static Session state;
  return state;
}

/// Readers of GoogleTest's output take a dot in a name for the end of a suite, and `[word] ` for a status.
inline std::string test_name(std::string name) {
  std::ranges::replace_if(name, [](unsigned char c) { return c != '/' && std::isalnum(c) == 0; }, '_');
  return name;
}

inline std::string test_output(std::string text) {
  for (std::size_t at = 0; (at = text.find("] ", at)) != std::string::npos;) text[++at] = '\t';
  return text;
}

class Test : public ::testing::Test {
 public:
  explicit Test(std::function<void()> body) : body_(std::move(body)) {}

 private:
  void TestBody() override { body_(); }

  std::function<void()> body_;
};

inline void add_test(const std::string& suite, const std::string& name, const char* file, int line,
                     const std::function<void()>& body) {
  // As a plain Test, so that TEST() can share the suite.
  ::testing::RegisterTest(suite.c_str(), test_name(name).c_str(), nullptr, nullptr, file, line,
                          [body]() -> ::testing::Test* { return new Test(body); });
}

inline void run_on(const std::string& name, const std::function<void(Backend&)>& body) {
  Session& state = session();
  try {
    if (!state.choice) state.choice.emplace();
    if (std::ranges::count(state.choice->on, name) == 0) GTEST_SKIP() << name << " is not selected";
    if (!state.opened.contains(name)) state.opened.emplace(name, state.choice->open(name));
    body(state.opened.at(name));
    if (!::testing::Test::IsSkipped()) state.ran.insert(name);
  } catch (const Unsupported& reason) {
    GTEST_SKIP() << test_output(reason.what());  // an earlier failure of the test still counts
  } catch (const std::exception& error) {
    FAIL() << test_output(error.what());
  }
}

/// Matches a Buffer, a contiguous range or one value.
class ValuesMatcher {
 public:
  using is_gtest_matcher = void;
  using Find = std::function<std::optional<std::string>(const Data&)>;

  ValuesMatcher(std::string description, Find find) : description_(std::move(description)), find_(std::move(find)) {}

  template <class Values>
  bool MatchAndExplain(const Values& actual, std::ostream* out) const {
    const std::optional<std::string> mismatch = find_(actual);
    if (mismatch && out != nullptr) *out << test_output(*mismatch);
    return !mismatch;
  }
  void DescribeTo(std::ostream* out) const { *out << "is " << description_; }
  void DescribeNegationTo(std::ostream* out) const { *out << "is not " << description_; }

 private:
  std::string description_;
  Find find_;
};

template <class... Words>
ValuesMatcher matcher(Data expected, const Within& tolerance, const Words&... words) {
  std::ostringstream description;
  (description << ... << words) << " the expected values";
  return {description.str(), [expected = std::move(expected), tolerance](const Data& actual) {
            return find_mismatch(actual, expected, tolerance);
          }};
}

class PassesMatcher {
 public:
  using is_gtest_matcher = void;

  static bool MatchAndExplain(const RunResult& result, std::ostream* /*out*/) {
    if (result.skipped()) throw Unsupported(result.message);
    return result.passed();
  }
  static bool MatchAndExplain(const std::vector<RunResult>& results, std::ostream* /*out*/) {
    return exit_code(results) == 0;
  }
  static void DescribeTo(std::ostream* out) { *out << "passes"; }
  static void DescribeNegationTo(std::ostream* out) { *out << "does not pass"; }
};

}  // namespace gtest_detail

inline void PrintTo(const RunResult& result, std::ostream* out) { *out << gtest_detail::test_output(result.text); }

/// NaN matches only NaN, an infinity only itself, and an element that no kernel wrote matches nothing.
inline auto WithinUlp(Data expected, double ulp) {
  return gtest_detail::matcher(std::move(expected), {.ulp = ulp}, "within ", ulp, " ULP of");
}
inline auto WithinAbs(Data expected, double abs) {
  return gtest_detail::matcher(std::move(expected), {.abs = abs}, "within ", abs, " of");
}
/// Meeting either is enough; `abs` is for values near zero.
inline auto WithinRel(Data expected, double rel, double abs = 0) {
  return gtest_detail::matcher(std::move(expected), {.abs = abs, .rel = rel}, "within a relative ", rel, " of");
}
/// Also tells -0 from 0, and one NaN from another.
inline auto BitExact(Data expected) {
  return gtest_detail::matcher(std::move(expected), {.exact = true}, "bit for bit");
}
inline auto WithinAllowedRange(const Bounds& bounds) {
  return gtest_detail::ValuesMatcher("within the range that GLSL allows",
                                     [bounds](const Data& actual) { return bounds.find_mismatch(actual); });
}
/// For the result of `verify`, where a skip ends a GLPARITY_TEST as skipped, or for those of `verify_everywhere`, of
/// which one must have run.
inline auto Passes() { return gtest_detail::PassesMatcher(); }

/// What GLPARITY_TEST does, for tests that are made in a loop. Call it before `run_all_tests`.
inline bool register_test(const std::string& suite, const std::string& name, const char* file, int line,
                          const std::function<void(Backend&)>& body) {
  const std::string prefix = name + "/";
  for (const std::string& backend : Backend::names()) {
    gtest_detail::add_test(suite, prefix + backend, file, line, [=] { gtest_detail::run_on(backend, body); });
  }
  return true;
}

/// What GLPARITY_CASES does. A path without a readable case becomes a test that fails.
inline bool register_cases(const std::string& suite, const std::filesystem::path& path) {
  try {
    std::map<std::string, int> uses;
    for (const FileCase& test : FileCase::find(path)) {
      std::string name = gtest_detail::test_name(test.name);
      if (const int earlier = uses[name]++; earlier > 0) name += "_" + std::to_string(earlier + 1);
      register_test(suite, name, test.file.c_str(), 1,
                    [test](Backend& backend) { EXPECT_THAT(backend.verify(test), Passes()); });
    }
  } catch (const InputError& error) {
    gtest_detail::add_test(suite, "CanBeRead", path.c_str(), 1, [why = std::string(error.what())] { FAIL() << why; });
  }
  return true;
}

/// A whole `main`. Takes GoogleTest's options, `--on`, `--require`, `--device` and `--update-snapshots`.
///
/// A run in which every test skips exits with 0, as GoogleTest does and deqp-runner needs, but with 77 after
/// `--skip-exits-77`. That option is for one test of many, so a required backend need not be the one that ran it.
inline int run_all_tests(int argc, char** argv) {
  gtest_detail::Session& session = gtest_detail::session();
  try {
    session.choice.emplace(argc, argv);
  } catch (const InputError& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
  const bool single = std::count(argv, argv + argc, std::string_view("--skip-exits-77")) > 0;
  ::testing::InitGoogleMock(&argc, argv);
  int code = RUN_ALL_TESTS();
  session.opened.clear();
  const ::testing::UnitTest& tests = *::testing::UnitTest::GetInstance();
  if (code != 0 || tests.start_timestamp() == 0) return code;  // or the tests were only listed
  if (single) return tests.test_to_run_count() == 0 ? 2 : (tests.successful_test_count() == 0 ? 77 : 0);
  for (const std::string& name : session.choice->required) {
    if (session.ran.contains(name)) continue;
    std::cerr << name << " is required, but ran no test\n";
    code = 1;
  }
  return code;
}

}  // namespace glparity::inline v1
