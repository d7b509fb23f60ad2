#include "tools/tests/program.hpp"

namespace glparity::cli {
namespace {

using testing::HasSubstr;

/// The check of the layout, on a tree that has the project's list of folders and one file.
class Layout : public ProgramTest {
 protected:
  /// What it prints, which is nothing exactly if it passes.
  std::string complaints(const std::string& file, const std::string& text) {
    const std::filesystem::path source = GLPARITY_SOURCE_DIR;
    std::filesystem::remove_all(folder.path / "tree");
    std::filesystem::create_directories((folder.path / "tree" / file).parent_path());
    std::filesystem::create_directories(folder.path / "tree/cmake");
    std::filesystem::copy(source / "cmake/folders.txt", folder.path / "tree/cmake");
    static_cast<void>(folder.write("tree/" + file, text + "\n"));
    const Run run = shell("'" + (source / "tools/tests/layout").string() + "' tree");
    EXPECT_EQ(run.exit_code, run.out.empty() ? 0 : 1) << run.errors;
    return run.out;
  }
};

TEST_F(Layout, OnlyATestMayUseALaterFolder) {
  const std::string include = "#include \"harness/run/trial.hpp\"";
  EXPECT_EQ(complaints("harness/judge/a.cpp", include),
            "harness/judge/a.cpp:1: harness/judge may not use harness/run, which comes later\n");
  EXPECT_EQ(complaints("harness/judge/a_test.cpp", include), "");
  EXPECT_EQ(complaints("harness/reduce/a.cpp", include), "");
  EXPECT_THAT(complaints("harness/read/toml/a.cpp", "#include <harness/read/load.hpp>"), HasSubstr("comes later"));
  EXPECT_THAT(complaints("harness/judge/a.cpp", "#include \"../run/trial.hpp\""), HasSubstr("from the root"));
  EXPECT_THAT(complaints("harness/other/a.cpp", ""), HasSubstr("not in cmake/folders.txt"));
}

TEST_F(Layout, KeepsGlslangAndGlInTheirFolders) {
  const std::string glslang = "#include <glslang/Public/ShaderLang.h>";
  EXPECT_EQ(complaints("harness/front/glsl/a.cpp", glslang), "");
  EXPECT_THAT(complaints("harness/judge/a_test.cpp", glslang), HasSubstr("only harness/front/glsl"));
  EXPECT_THAT(complaints("tools/a.cpp", "#include <epoxy/egl.h>"), HasSubstr("only harness/backends/gl"));
  const std::string gl = "#include \"harness/backends/gl/gl_backend.hpp\"";
  EXPECT_EQ(complaints("harness/backends/a.cpp", gl), "");
  EXPECT_THAT(complaints("harness/run/a.cpp", gl), HasSubstr("only harness/backends may"));
}

TEST_F(Layout, KeepsThePublicHeadersApart) {
  EXPECT_THAT(complaints("include/glparity/a.hpp", "#include \"harness/base/files.hpp\""), HasSubstr("public header"));
  EXPECT_THAT(complaints("harness/run/a.cpp", "#include \"glparity/kernel.hpp\""), HasSubstr("only the library"));
}

TEST_F(Layout, GivesEachFolderItsNamespace) {
  EXPECT_EQ(complaints("harness/run/a.hpp", "namespace glparity::run::detail {"), "");
  EXPECT_EQ(complaints("harness/run/a.hpp", "namespace glparity::judge {\nstruct Verdict;\n}"), "");
  EXPECT_THAT(complaints("harness/judge/a.hpp", "namespace glparity::run {\nclass Trial;\n}"),
              HasSubstr("comes later"));
  EXPECT_THAT(complaints("harness/run/a.hpp", "namespace glparity::judge {\nint f();"),
              HasSubstr("is not glparity::run"));
  EXPECT_THAT(complaints("harness/run/a.cpp", "namespace glparity {\nint f();"), HasSubstr("is not glparity::run"));
  EXPECT_THAT(complaints("harness/run/a.hpp", "struct Loose {};"), HasSubstr("has no namespace"));
}

}  // namespace
}  // namespace glparity::cli
