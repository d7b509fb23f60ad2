#pragma once

#define SPV_ENABLE_UTILITY_CODE
#include <spirv/unified1/spirv.hpp11>

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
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
  /// A variable that never has a value. To assign it to another is to declare that one anew, without a value.
  bool is_nothing = false;
  /// A parameter whose argument is computed just where the one before it has been evaluated.
  bool is_mark = false;
  bool is_table = false;  ///< a temporary that only ever holds one constant array, so that it can be indexed

  [[nodiscard]] bool has(spv::Decoration decoration) const { return decorations.contains(decoration); }
  [[nodiscard]] int number(spv::Decoration decoration, int otherwise) const;
  [[nodiscard]] numeric::Precision precision() const;
};

/// The text with which these words start.
std::string string_in(std::span<const std::uint32_t> words);

/// Where a resource's variable lives.
struct ResourcePlace {
  std::size_t resource = 0;
  std::size_t count = 1;              ///< of resources, for an array of blocks, images or samplers
  std::optional<std::size_t> member;  ///< for a loose uniform or an atomic counter
};

/// The variable behind a resource that is an input or an output of a vertex or fragment shader.
struct PortPlace {
  std::size_t resource = 0;
  Id variable = 0;
  std::optional<std::uint32_t> part;  ///< a member of a block, or an element of an array of colours
  const Instruction* use = nullptr;   ///< the first that reads an input, or the last that writes an output
};

/// A SPIR-V module with one entry point, decoded. It comes from glslang, or has been validated.
class Program final : public shader::Body {
 public:
  explicit Program(std::vector<std::uint32_t> words);
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;

  [[nodiscard]] std::span<const std::uint32_t> words() const { return words_; }
  /// One more than the highest id.
  [[nodiscard]] std::size_t bound() const { return ids_.size(); }
  /// Everything but names, decorations and lines, in order.
  [[nodiscard]] std::span<const Instruction> instructions() const { return instructions_; }
  [[nodiscard]] const Instruction& operator[](Id id) const { return instructions_.at(ids_.at(id).definition); }
  [[nodiscard]] const std::map<Id, Function>& functions() const { return functions_; }
  [[nodiscard]] const Function& entry_point() const { return functions_.at(entry_point_); }
  [[nodiscard]] const std::array<std::uint32_t, 3>& local_size() const { return local_size_; }
  [[nodiscard]] shader::Stage stage() const { return stage_; }
  [[nodiscard]] bool has_mode(spv::ExecutionMode mode) const { return modes_.contains(mode); }

  [[nodiscard]] const std::string& entry_name() const { return entry_name_; }
  /// The source that its debug information holds, by the OpString that names the file.
  [[nodiscard]] const std::map<Id, std::string>& texts() const { return texts_; }
  /// How often an id is an operand, at most: a literal with its number counts too.
  [[nodiscard]] std::uint32_t uses_of(Id id) const { return ids_.at(id).uses; }

  /// The text of an OpString or an OpExtInstImport is its name.
  [[nodiscard]] const Traits& traits(Id id) const { return ids_.at(id).traits; }
  Traits& traits(Id id) { return ids_.at(id).traits; }
  [[nodiscard]] const std::vector<Traits>& members(Id structure) const { return ids_.at(structure).members; }
  std::vector<Traits>& members(Id structure) { return ids_.at(structure).members; }

  [[nodiscard]] bool is_constant(Id id) const;
  /// The low word of a scalar constant.
  [[nodiscard]] std::uint32_t literal(Id constant) const {
    return (*this)[constant].operands.empty() ? 0 : (*this)[constant].operands[0];
  }
  /// The type that a variable or another pointer points to, and where that is.
  [[nodiscard]] Id pointee(Id pointer) const { return (*this)[(*this)[pointer].type].operands[1]; }
  /// Every block is `Uniform` here, as in SPIR-V 1.0; a storage block has the decoration BufferBlock.
  [[nodiscard]] spv::StorageClass storage(Id pointer) const {
    const spv::StorageClass named{(*this)[(*this)[pointer].type].operands[0]};
    return named == spv::StorageClass::StorageBuffer || named == spv::StorageClass::PushConstant
               ? spv::StorageClass::Uniform
               : named;
  }

  /// A value of that type is an address.
  [[nodiscard]] bool is_reference(Id type) const {
    return (*this)[type].op == spv::Op::OpTypePointer &&
           spv::StorageClass{(*this)[type].operands[0]} == spv::StorageClass::PhysicalStorageBuffer;
  }
  /// A pointer that is no address.
  [[nodiscard]] bool is_logical(Id type) const {
    return (*this)[type].op == spv::Op::OpTypePointer && !is_reference(type);
  }

  /// Those outside functions. Resources are listed in this order.
  std::vector<Id> variables;
  /// By variable, and by each OpAccessChain that leads to a sampler in a structure; `reflect` fills it in.
  std::map<Id, ResourcePlace> places;
  /// The same for the inputs and outputs that are used.
  std::vector<PortPlace> ports;
  /// By a sampler of its own: the variables of the textures that it meets.
  std::map<Id, std::set<Id>> textures_of;
  /// By an address that is followed: the resources that it may lead into.
  std::map<Id, std::vector<std::size_t>> referents;
  /// It comes from a file, so none of glslang's habits can be relied on.
  bool is_foreign = false;
  /// GLSL ES's rules hold, among them that of precisions.
  bool es = false;
  bool vulkan = false;
  /// The user's line for an instruction. `spelling` is a token that stands for it in the source, or empty.
  std::function<shader::PreparedSource::Origin(Location, std::string_view spelling)> origin;
  /// Why no CPU can run it, if that is known before it is lowered.
  std::string obstacle;

 private:
  struct Entry {
    std::size_t definition = SIZE_MAX;
    std::uint32_t uses = 0;
    Traits traits;
    std::vector<Traits> members;
  };

  /// The words of the instruction with which these start.
  [[nodiscard]] std::size_t size_of_first(std::span<const std::uint32_t> words) const;
  /// Notes what an instruction says of others. False if it says nothing else.
  bool read(const Instruction& instruction);
  void read_debug_information(const Instruction& instruction, Location& location);
  void find_functions();
  void find_local_size();

  std::vector<std::uint32_t> words_;
  std::vector<Instruction> instructions_;
  std::vector<Entry> ids_;
  std::map<Id, Function> functions_;
  Id entry_point_ = 0;
  std::string entry_name_;
  std::map<Id, std::string> texts_;
  Id last_file_ = 0;  ///< whose text may be continued
  std::array<Id, 3> local_size_ids_{};
  std::array<std::uint32_t, 3> local_size_{1, 1, 1};
  shader::Stage stage_ = shader::Stage::compute;
  std::set<spv::ExecutionMode> modes_;
};

}  // namespace glparity::spirv
