#include "harness/front/glsl/outline.hpp"

#include <gmock/gmock.h>

#include "harness/front/glsl/rewrite.hpp"

namespace glparity::glsl {
namespace {

using testing::ElementsAre;

std::vector<std::string> names_in(const Outline& outline, const std::vector<Declaration>& declarations) {
  std::vector<std::string> names;
  for (const Declaration& declaration : declarations) {
    for (const Declarator& declarator : declaration.declarators) {
      names.push_back(std::string(declaration.type_name) + " " + std::string(outline.at(declarator.name)));
    }
  }
  return names;
}

TEST(Outline, FindsDeclarationsAndNoOtherStatements) {
  const Outline outline(R"(#version 310 es
    precision highp float; struct S { int m; } s; layout(std430) buffer B { S inner[2]; } b[2];
    float[2] f(in float[2] a, int, out S r[1]);
    void main() {
      float precise = 1.0, t[2] = {precise, 2.0}; precise = t[0]; t[1] = 2.0;
      for (int i = 0; i < 2; ++i) if (i > 0) return; else precise += 1.0;
      switch (s.m) { case 1: S[1] u; default: ; }
      while (bool go = false) { int deep; }
    })");
  EXPECT_THAT(names_in(outline, outline.declarations()),
              ElementsAre("S s", "B b", "float precise", "float t", "int i", "S u", "bool go", "int deep"));
  EXPECT_THAT(names_in(outline, outline.declarations()[1].members), ElementsAre("S inner"));
  EXPECT_THAT(outline.layout_ids(outline.declarations()[1]), ElementsAre("std430"));
  ASSERT_EQ(outline.functions().size(), 2);
  EXPECT_EQ(outline.functions()[0].parameters.size(), 3);
  EXPECT_THAT(names_in(outline, outline.functions()[0].parameters), ElementsAre("float a", "S r"));
  EXPECT_TRUE(!outline.functions()[0].body && outline.functions()[1].body);
}

TEST(Rewrite, PassesInputsByValue) {
  EXPECT_EQ(rewrite_for_spirv("void f(lowp int a[2], out int b, sampler2D s) {}", {false, 450}, Parameters::by_value),
            "void f(const lowp int glparity_copy_a[2], out int b, sampler2D s) { lowp int a[2] = glparity_copy_a;}");
}

TEST(Rewrite, LeavesConstantExpressionsAlone) {
  const std::string code =
      "const int n = true ? 1 : 2; layout(local_size_x = n) in; shared int s[n > 0 ? n : 1];"
      "void main() { s[n - 1] = textureOffset(t, p, ivec2(n)).x; { case n: ; } }";
  EXPECT_EQ(rewrite_for_spirv(code, {true, 310}, Parameters::by_value), code);
}

}  // namespace
}  // namespace glparity::glsl
