#pragma once

#define SPV_ENABLE_UTILITY_CODE
#include <spirv/unified1/spirv.hpp11>

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "harness/shader/module.hpp"

namespace glparity::spirv {

using Id = std::uint32_t;

/// The operands of OpLine. `line` is 0 where there is none.
struct Location {
  Id file = 0;
  int line = 0;
};

struct Instruction {
  spv::Op op = spv::Op::OpNop;
  Id type = 0;
  Id result = 0;
  std::span<const std::uint32_t> operands;  ///< those after the type and the result
  Location location;
};

struct Block {
  Id label = 0;
  std::span<const Instruction> instructions;  ///< up to the merge instruction, or else the terminator
  const Instruction* merge = nullptr;
  const Instruction* terminator = nullptr;
};

struct Function {
  Id id = 0;
  std::vector<Id> parameters;
  std::vector<Block> blocks;
  std::span<const Instruction> body;  ///< all instructions of all blocks
};

/// What is declared of an id, or of a member of a structure.
struct Traits {
  std::string name;
  std::map<spv::Decoration, std::uint32_t> decorations;  ///< with the first operand, if there is one

  // SPIR-V has no words for the rest. A front end that knows the source fills it in.
  bool is_lowp = false;
  bool is_bool = false;                            ///< a member of a block that is declared as a uint, or as several
  shader::Layout layout = shader::Layout::std430;  ///< of a block
  /// A variable that the compiler made to hand on one value: each value is read once, before the next is written.
  /// Without a name it has the precision of that value.
  bool is_temporary = false;
  bool is_table = false;  ///< a temporary that only ever holds one constant array, so that it can be indexed

  [[nodiscard]] bool has(spv::Decoration decoration) const { return decorations.contains(decoration); }
  [[nodiscard]] int number(spv::Decoration decoration, int otherwise) const;
  [[nodiscard]] numeric::Precision precision() const;
};

/// Where a resource's variable lives.
struct ResourcePlace {
  std::size_t resource = 0;
  std::size_t count = 1;              ///< of resources, for an array of blocks, images or samplers
  std::optional<std::size_t> member;  ///< for a loose uniform or an atomic counter
};

/// A SPIR-V module with one compute entry point, decoded. It must be as glslang writes it without optimising: values
/// cross from one turn of a loop to the next, and out of it, only in variables.
class Program final : public shader::Body {
 public:
  explicit Program(std::vector<std::uint32_t> words);
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;

  /// One more than the highest id.
  [[nodiscard]] std::size_t bound() const { return ids_.size(); }
  /// Everything but names, decorations and lines, in order.
  [[nodiscard]] std::span<const Instruction> instructions() const { return instructions_; }
  [[nodiscard]] const Instruction& operator[](Id id) const { return instructions_.at(ids_.at(id).definition); }
  [[nodiscard]] const std::map<Id, Function>& functions() const { return functions_; }
  [[nodiscard]] const Function& entry_point() const { return functions_.at(entry_point_); }
  [[nodiscard]] const std::array<std::uint32_t, 3>& local_size() const { return local_size_; }

  /// The text of an OpString or an OpExtInstImport is its name.
  [[nodiscard]] const Traits& traits(Id id) const { return ids_.at(id).traits; }
  Traits& traits(Id id) { return ids_.at(id).traits; }
  [[nodiscard]] const std::vector<Traits>& members(Id structure) const { return ids_.at(structure).members; }
  std::vector<Traits>& members(Id structure) { return ids_.at(structure).members; }

  [[nodiscard]] bool is_constant(Id id) const;
  /// The low word of a scalar constant.
  [[nodiscard]] std::uint32_t literal(Id constant) const { return (*this)[constant].operands[0]; }
  /// The type that a variable or another pointer points to, and where that is.
  [[nodiscard]] Id pointee(Id pointer) const { return (*this)[(*this)[pointer].type].operands[1]; }
  [[nodiscard]] spv::StorageClass storage(Id pointer) const {
    return spv::StorageClass{(*this)[(*this)[pointer].type].operands[0]};
  }

  /// Those outside functions. Resources are listed in this order.
  std::vector<Id> variables;
  /// By variable; `reflect` fills it in.
  std::map<Id, ResourcePlace> places;
  /// GLSL ES's rules hold, among them that of precisions.
  bool es = false;
  /// The user's line for an instruction. `spelling` is a token that stands for it in the source, or empty.
  std::function<shader::PreparedSource::Origin(Location, std::string_view spelling)> origin;
  /// Why no CPU can run it, if that is known before it is lowered.
  std::string obstacle;

 private:
  struct Entry {
    std::size_t definition = SIZE_MAX;
    Traits traits;
    std::vector<Traits> members;
  };

  /// The words of the instruction with which these start.
  [[nodiscard]] std::size_t size_of_first(std::span<const std::uint32_t> words) const;
  /// Notes what an instruction says of others. False if it says nothing else.
  bool read(const Instruction& instruction);
  void find_functions();

  std::vector<std::uint32_t> words_;
  std::vector<Instruction> instructions_;
  std::vector<Entry> ids_;
  std::map<Id, Function> functions_;
  Id entry_point_ = 0;
  std::array<std::uint32_t, 3> local_size_{1, 1, 1};
};

}  // namespace glparity::spirv
