#include "harness/backends/registry.hpp"

#include <gtest/gtest.h>

#include "harness/base/errors.hpp"

namespace glparity::backends {
namespace {

using Names = std::vector<std::string>;

TEST(Registry, EachBackendIsWhatItsEntrySays) {
  std::size_t opened = 0;
  for (const Entry& entry : entries()) {
    try {
      const runtime::BackendInfo info = open(entry.name)->info();
      EXPECT_EQ(info.name, entry.name);
      EXPECT_EQ(info.target.language, entry.abilities.language.value_or(shader::Language{})) << entry.name;
      ++opened;
    } catch (const Unsupported&) {
      EXPECT_NE(entry.abilities.api, nullptr) << entry.name << " needs no driver, so it must open";
    }
  }
  EXPECT_GE(opened, 2);
}

TEST(Registry, RunsTwinsOnlyOnRequest) {
  EXPECT_EQ(default_names(), (Names{"cpu", "gles3.1", "gles3.2", "gl4.3", "gl4.4", "gl4.5", "gl4.6"}));
  Names names{"cpu"};
  add_twin_runners(names);
  add_twin_runners(names);
  EXPECT_EQ(names, (Names{"cpu", "twin"}));
}

TEST(Registry, PicksADeviceOnlyForADriver) {
  EXPECT_EQ(open("cpu", "no such device")->info().name, "cpu");
  EXPECT_THROW(open("gl4.5", "no such device"), runtime::NoSuchDevice);
}

}  // namespace
}  // namespace glparity::backends
