#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "harness/ir/code_builder.hpp"

namespace glparity::ir {

/// A variable or a part of one: something that can be read, and perhaps written.
class Place {
 public:
  /// A variable in slots, one for each 4 bytes of `type`, which must outlive the place.
  static Place in_slots(CodeBuilder& builder, const shader::Type& type, CodeBuilder::Slot first, Subject name);
  /// A variable at a byte offset in a space, or an array of blocks or images in `count` consecutive spaces.
  static Place in_spaces(CodeBuilder& builder, const shader::Type& type, std::uint32_t first, std::uint32_t count,
                         std::uint64_t offset, Subject name);

  [[nodiscard]] const shader::Type& type() const { return *type_; }
  [[nodiscard]] bool is_in_slots() const { return space_count_ == 0; }

  [[nodiscard]] Place member(std::size_t index) const;
  [[nodiscard]] Place element(references::Term index) const;
  /// One of `length` equal groups of the place's spaces.
  [[nodiscard]] Place space_element(references::Term index, std::uint32_t length) const;

  /// The same type, `bytes` further on in its space. `is_there` tells whether the address lies in that space at all.
  [[nodiscard]] Place moved_by(references::Term bytes, references::Term is_there) const;
  /// The number of elements of an array, as a uint.
  [[nodiscard]] references::Term length() const;
  [[nodiscard]] references::Terms read() const;
  /// Gives what was stored. A temporary that only hands a value on does not narrow it to the precision of its type.
  references::Terms write(references::Terms terms, bool narrows = true) const;
  /// Gives the old value. `expected` is for Atomic::compare_exchange only.
  references::Term atomic(Atomic atomic, references::Op op, references::Term data,
                          references::Term expected = {}) const;

  /// Takes away the value of a whole variable of one invocation.
  void forget() const;
  /// The slots of a whole variable, with their types.
  [[nodiscard]] std::vector<std::pair<CodeBuilder::Slot, numeric::Scalar>> slots() const;

  /// The results of `access(space, enabled)` for the space that the place is in. Where an index chooses among
  /// several, each one is accessed with the others disabled.
  references::Terms in_its_space(
      const std::function<references::Terms(std::uint32_t space, references::Term enabled)>& access) const;

 private:
  struct Component {
    const shader::Type* type;
    std::uint64_t start;
  };

  Place(CodeBuilder& builder, const shader::Type& type, Subject name);
  [[nodiscard]] std::vector<Component> components() const;
  [[nodiscard]] references::Term checked_index(references::Term index, references::Term length, InBounds of = {});
  [[nodiscard]] references::Term size_in(std::uint32_t space) const;
  [[nodiscard]] references::Term read_slot(Component component) const;
  void write_slot(Component component, references::Term term) const;
  /// Calls `emit(address, enabled)` for the space of a component, and gives its result, if any, in the component's
  /// type.
  references::Term access(Component component,
                          const std::function<references::Term(Address, references::Term enabled)>& emit) const;
  /// A distance in bytes, as `start_` and `scale_` count it.
  [[nodiscard]] std::uint64_t units(std::uint64_t bytes) const { return is_in_slots() ? bytes / 4 : bytes; }

  CodeBuilder* builder_;
  const shader::Type* type_;
  Subject name_;
  std::uint64_t start_ = 0;  ///< the slot, or the byte in the space, when `index_` is 0
  references::Term index_;   ///< the address is `index_ * scale_ + start_`
  references::Term moved_;   ///< by `moved_by`; else empty
  std::uint32_t scale_ = 0;
  std::vector<std::uint32_t> choices_{0};  ///< in slots: what `index_ * scale_` may be
  references::Term in_bounds_;
  std::uint32_t first_space_ = 0;
  std::uint32_t space_count_ = 0;
  std::uint32_t spaces_left_ = 0;  ///< in the part of an array of blocks that has been selected so far
  references::Term space_index_;
};

}  // namespace glparity::ir
