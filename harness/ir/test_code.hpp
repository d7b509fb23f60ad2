#pragma once

#include <string>
#include <utility>

#include "harness/ir/code_builder.hpp"
#include "harness/ir/print.hpp"
#include "harness/ir/simplify.hpp"

namespace glparity::ir {

/// For tests: builds small kernels over one buffer, whose scalars are numbered.
class TestCode {
 public:
  explicit TestCode(bool es = false) : builder(es) { builder.code().spaces.push_back({.name = "data"}); }

  references::Term load(numeric::Scalar type, std::uint32_t scalar) {
    return builder.load(type, {.offset = std::uint64_t{4} * scalar}, builder.word(0), {});
  }
  void store(std::uint32_t scalar, references::Term data) {
    builder.store({.offset = std::uint64_t{4} * scalar}, builder.word(0), {}, data);
  }

  /// `int x = data[0]; if (x < 5) x = x + 1; data[1] = x;`
  static Code branch() {
    TestCode test;
    CodeBuilder& builder = test.builder;
    const CodeBuilder::Slot x = builder.add_slots(1);
    builder.write(x, test.load(numeric::Scalar::i32, 0));
    CodeBuilder::Label end;
    builder.continue_if(builder.read(x, numeric::Scalar::i32) < 5, true, end);
    builder.write(x, builder.read(x, numeric::Scalar::i32) + 1);
    builder.enter(end);
    test.store(1, builder.read(x, numeric::Scalar::i32));
    return test.simplified();
  }

  /// `uint i = 0u; while (i < data[0]) ++i; data[1] = i;`
  static Code loop() {
    TestCode test;
    CodeBuilder& builder = test.builder;
    const CodeBuilder::Slot i = builder.add_slots(1);
    builder.write(i, builder.word(0));
    CodeBuilder::Label end;
    builder.begin_loop(std::array{std::pair{i, numeric::Scalar::u32}});
    const references::Term count = test.load(numeric::Scalar::u32, 0);
    builder.continue_if(builder.read(i, numeric::Scalar::u32) < count, true, end);
    builder.write(i, builder.read(i, numeric::Scalar::u32) + 1);
    builder.end_loop();
    builder.enter(end);
    test.store(1, builder.read(i, numeric::Scalar::u32));
    return test.simplified();
  }

  /// These two end the builder's work.
  Code finished() { return std::move(builder).finish(); }
  Code simplified() {
    Code code = finished();
    simplify(code);
    return code;
  }

  CodeBuilder builder;
};

/// The printed code from its first block on, after a line break, so that a test can start its text on a new line.
inline std::string printed_blocks(const Code& code) {
  const std::string text = "\n" + print(code);
  return text.substr(text.find("\nb0:"));
}

}  // namespace glparity::ir
