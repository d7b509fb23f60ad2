// A target for libFuzzer. The first line of an input is the extension of a file, and the rest its contents.
#include <unistd.h>

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

#include "harness/base/errors.hpp"
#include "harness/front/spirv/for_driver.hpp"
#include "harness/front/spirv/lower.hpp"
#include "harness/plan/planner.hpp"
#include "harness/read/load.hpp"
#include "harness/report/json.hpp"
#include "harness/report/text.hpp"
#include "harness/run/baseline.hpp"

namespace glparity::fuzz {
namespace {

namespace fs = std::filesystem;

fs::path write(const std::string& name, std::string_view bytes) {
  static const fs::path folder = fs::temp_directory_path() / ("glparity-fuzz-" + std::to_string(getpid()));
  fs::create_directories(folder);
  std::ofstream(folder / name, std::ios::binary) << bytes;
  return folder / name;
}

void plan_file(const fs::path& file) {
  for (const read::CaseRef& ref : read::find_cases(std::span(&file, 1))) {
    plan::make_plan(read::load_case(ref), {});
    return;
  }
}

/// Makes a data file the contents of a buffer or an image, of a type that its size picks.
void plan_with_data(const std::string& name, std::string_view bytes) {
  write(name, bytes);
  const std::string source =
      "source = '''layout(local_size_x = 1) in; struct S { vec3 a; int b; };\n"
      "layout(std430, binding = 0) buffer B { T x[]; }; void main() { x[0] = x[1]; }'''\n";
  const std::string type = bytes.size() % 3 == 0 ? "float" : bytes.size() % 3 == 1 ? "uvec3" : "S";
  const std::string contents = name.ends_with(".png") || bytes.size() % 5 == 0
                                   ? "[buffer.x]\ncount = 2\n[image.picture]\nformat = 'rgba8'\n"
                                   : "[buffer.x]\n";
  plan_file(write("data.toml", contents + "file = '" + name + "'\n[[dispatch]]\ngroups = 1\ndefines = { T = '" + type +
                                   "' }\n" + source));
}

/// All that is made of a SPIR-V module before it runs.
void lower_module(const fs::path& file) {
  const read::CaseRef ref = read::find_cases(std::span(&file, 1)).at(0);
  const model::Plan plan = plan::make_plan(read::load_case(ref, {.guess = true}), {});
  for (const runtime::Step& step : plan.job.steps) {
    const auto& launch = std::get<runtime::Launch>(step);
    spirv::Specialization specialization;
    for (const runtime::Binding& binding : launch.bindings) specialization.images.push_back(binding.image);
    spirv::lower(*launch.module, specialization);
    spirv::for_driver(*launch.module, {});
  }
}

void read_input(const std::string& extension, std::string_view bytes) {
  if (extension == "toml" || extension == "shader_test" || extension == "comp") {
    plan_file(write("input." + extension, bytes));
  } else if (extension == "spv") {
    lower_module(write("input.spv", bytes));
  } else if (extension == "npy" || extension == "png" || extension == "bin") {
    plan_with_data("input." + extension, bytes);
  } else if (extension == "json") {
    for (const model::Result& result : report::parse_report(bytes, "input.json").results) report::to_text(result);
  } else if (extension == "txt") {
    static_cast<void>(run::parse_baseline(bytes, "input.txt").text());
  }
}

}  // namespace
}  // namespace glparity::fuzz

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace glparity;
  const std::string_view input(reinterpret_cast<const char*>(data), size);
  const std::size_t end = input.find('\n');
  if (end == std::string_view::npos) return -1;
  try {
    fuzz::read_input(std::string(input.substr(0, end)), input.substr(end + 1));
  } catch (const InputError&) {   // NOLINT(bugprone-empty-catch): these three are answers, and any other is a fault
  } catch (const Unsupported&) {  // NOLINT(bugprone-empty-catch)
  } catch (const shader::CompileError&) {  // NOLINT(bugprone-empty-catch)
  }
  return 0;
}
