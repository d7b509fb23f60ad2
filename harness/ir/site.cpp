#include "harness/ir/site.hpp"

#include "references/builtins.hpp"

namespace glparity::ir {

Subject Subject::of(const references::Builtin& builtin) {
  Subject subject(builtin.name);
  if (builtin.is_sawtooth) subject.kind = Kind::sawtooth;
  return subject;
}

Subject Subject::result_of(std::string_view function) {
  Subject subject("the result of " + std::string(function) + "()");
  subject.kind = Kind::function_result;
  return subject;
}

}  // namespace glparity::ir
