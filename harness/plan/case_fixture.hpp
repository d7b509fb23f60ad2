#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <string>
#include <vector>

#include "harness/base/test_support.hpp"
#include "harness/data/types.hpp"
#include "harness/plan/planner.hpp"
#include "harness/read/load.hpp"

namespace glparity::plan {

/// For the tests of this folder: case files in a scratch folder, and the numbers in their plans.
class CaseFixture : public testing::Test {
 protected:
  using Doubles = std::vector<double>;

  std::filesystem::path write(const std::string& name, const std::string& text) {
    // Some file systems flush a file that is overwritten, which thousands of mutations would wait for.
    std::filesystem::remove(folder / name);
    return scratch.write(name, text);
  }

  std::vector<read::CaseRef> find(const std::filesystem::path& path) {
    return read::find_cases(std::vector{path}, overrides);
  }
  model::Plan plan_file(const std::filesystem::path& path) {
    return make_plan(read::load_case(find(path).at(0), overrides), target);
  }
  model::Plan plan(const std::string& toml) { return plan_file(write("case.toml", toml)); }

  /// A dispatch of `kernel.comp`, which gets these declarations and this body.
  std::string dispatch(const std::string& declarations, const std::string& body = "") {
    write("kernel.comp", "layout(local_size_x = 4) in;\n" + declarations + "\nvoid main() { " + body + " }\n");
    return "\n[[dispatch]]\nkernel = 'kernel.comp'\ngroups = 1\n";
  }

  /// The message for a case, without the scratch folder.
  std::string error(const std::string& toml) {
    std::string message = base::input_error_of([&] { plan(toml); });
    for (std::size_t at = 0; (at = message.find(folder.string())) != std::string::npos;) {
      message.erase(at, folder.string().size() + 1);
    }
    return message;
  }

  static Doubles numbers(const model::Plan& plan, const model::View& view) {
    Doubles values;
    for (const numeric::Number number : data::read_scalars(view, plan.job.memories[view.memory]->read()))
      values.push_back(number.to_double());
    return values;
  }
  static Doubles buffer(const model::Plan& plan, std::size_t index = 0) {
    return numbers(plan, plan.buffers.at(index));
  }

  /// All of a memory, padding included.
  static Doubles words(const model::Plan& plan, std::size_t memory, numeric::Scalar type = numeric::Scalar::f32) {
    const std::size_t count = plan.job.memories[memory]->size() / 4;
    return numbers(
        plan, {.memory = memory, .type = shader::array_type(shader::scalar_type(type), count, shader::Layout::std430)});
  }

  static Doubles expected(const model::Plan& plan, const runtime::Job& finished, std::size_t check = 0) {
    Doubles values;
    for (const model::KnownValue& known : std::get<model::Reference>(plan.checks.at(check).expected).values(finished)) {
      values.push_back(known.number.to_double());
    }
    return values;
  }

  static const runtime::Launch& launch(const model::Plan& plan, std::size_t step = 0) {
    return std::get<runtime::Launch>(plan.job.steps.at(step));
  }

  base::ScratchFolder scratch;
  std::filesystem::path folder = scratch.path;
  model::Overrides overrides;
  shader::Target target;
};

#define EXPECT_MENTIONS(text, part) EXPECT_PRED_FORMAT2(testing::IsSubstring, part, text)

}  // namespace glparity::plan
