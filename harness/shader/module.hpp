#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "harness/shader/image.hpp"
#include "harness/shader/source.hpp"
#include "harness/shader/type.hpp"

namespace glparity::shader {

/// Something that a kernel reads or writes. Each one is backed by a memory with the layout of `type`.
struct Resource {
  enum class Kind : std::uint8_t {
    storage_block,
    uniform_block,
    loose_uniforms,   ///< all uniforms outside blocks, as the members of one std430 structure
    atomic_counters,  ///< all counters of one binding, as the members of one structure
    image,
    sampler,
  };

  /// What the kernel does with a member of `type`.
  struct Use {
    bool read = false;
    bool written = false;
    bool has_initializer = false;  ///< a loose uniform whose value is in `initial_bytes`
    int location = -1;             ///< a loose uniform's explicit location
  };

  Kind kind = Kind::storage_block;
  /// The block's or the variable's name. Each element of an array of blocks, images or samplers is a resource of its
  /// own, named as GL names it: "Lights[2]". Counters take the name of their first member; loose uniforms have none.
  std::string name;
  std::string instance;  ///< a block's instance name, indexed like `name`; may be empty
  int binding = -1;      ///< -1 where the kernel gives none, which GL takes as 0
  bool read = false;     ///< by code that `main` reaches
  bool written = false;

  Type type;              ///< a structure; for images and samplers the vec4, ivec4 or uvec4 of a texel
  std::vector<Use> uses;  ///< one for each member of `type`
  /// The block is `shared` or `packed`. `type` then has std140 offsets, and a driver may have others.
  bool driver_layout = false;
  std::vector<std::byte> initial_bytes;  ///< loose uniforms: zero, or their initializers

  ImageDimension dimension = ImageDimension::d2;
  const ImageFormat* format = nullptr;  ///< null for a sampler, and for an image declared without one
};

/// What a kernel does, in a form that only the front end reads. It lowers that to Code when a CPU is to run it.
class Body {
 public:
  virtual ~Body() = default;
};

/// A compiled kernel. Immutable, and shared between threads.
struct Module {
  PreparedSource source;
  std::array<std::uint32_t, 3> local_size{1, 1, 1};
  bool variable_local_size = false;  ///< ARB_compute_variable_group_size: each launch gives the size
  std::uint64_t shared_bytes = 0;
  std::vector<Resource> resources;  ///< used or not, in the order of their declarations

  /// Equal for modules that compute the same, such as one kernel compiled for GL 4.3 and for GL 4.5.
  std::uint64_t fingerprint = 0;
  bool uses_subgroups = false;
  bool asks_for_lengths = false;  ///< of an array that takes its length from its buffer
  /// The front end needed a float constant for an array size or the like, and so folded constants in double. A driver
  /// may fold them otherwise: never blame it for a difference.
  bool folds_in_double = false;
  std::shared_ptr<const Body> body;
};

/// The kernel does not compile or link. `what()` is the log, in the user's own files and lines.
class CompileError : public std::runtime_error {
 public:
  enum class Compiler : std::uint8_t { glslang, driver };

  CompileError(const std::string& log, Compiler refusing, PreparedSource refused, bool at_link = false)
      : std::runtime_error(log),
        compiler(refusing),
        linking(at_link),
        source(std::make_shared<PreparedSource>(std::move(refused))) {}

  Compiler compiler;
  bool linking;  ///< each unit compiles, but together they do not link
  std::shared_ptr<const PreparedSource> source;
};

}  // namespace glparity::shader
