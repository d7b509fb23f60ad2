#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "harness/numeric/scalar.hpp"
#include "harness/shader/image.hpp"
#include "harness/shader/source.hpp"
#include "harness/shader/type.hpp"

namespace glparity::shader {

/// The part of a buffer that a block sees.
struct ByteRange {
  std::uint64_t offset = 0;
  std::uint64_t size = 0;

  friend bool operator==(const ByteRange&, const ByteRange&) = default;
};

/// What makes a resource an input or an output of a vertex or fragment shader.
struct Port {
  enum class Role : std::uint8_t {
    attribute,  ///< a storage block with one array, which has an element for each vertex
    varying,    ///< the same: a vertex shader writes it, and a fragment shader reads the four corners
    color,      ///< an image
    raster,     ///< a storage block that holds a Raster
  };

  Role role = Role::varying;
  int location = -1;  ///< of a member of a block, that of the block
  std::string block;  ///< the interface block that it is a member of, if any
  /// Those that the other stage must repeat, each with a space after it: "invariant flat ".
  std::string qualifiers;
  std::uint32_t channels = 4;  ///< of a color
};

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
    bool is_address = false;       ///< it stands for a buffer, and takes no value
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
  bool is_shadow = false;
  /// In Vulkan GLSL: its set, and its place in an array, whose elements all have one binding.
  std::pair<int, std::size_t> descriptor;
  std::optional<Port> port;
  /// For a buffer that the kernel reaches by its address: the block with the member that holds that.
  struct AddressHolder {
    std::size_t resource = 0;
    std::size_t member = 0;
  };
  std::optional<AddressHolder> address_in;
};

/// A specialisation constant of Vulkan GLSL, with the value that it has been given.
struct Constant {
  std::string name;  ///< empty for a local size
  std::uint32_t id = 0;
  numeric::Number value;
  std::optional<std::size_t> axis;  ///< of the local size that it is

  [[nodiscard]] std::string key() const { return name.empty() ? std::to_string(id) : name; }
  [[nodiscard]] bool has_key(std::string_view text) const { return text == key() || text == std::to_string(id); }
};

/// What a kernel does, in a form that only the front end reads. It lowers that to Code when a CPU is to run it.
class Body {
 public:
  virtual ~Body() = default;
};

/// A compiled kernel. Immutable, and shared between threads.
struct Module {
  PreparedSource source;
  /// A vertex is a group of its own, and the pixels of a 2x2 quad are one.
  std::array<std::uint32_t, 3> local_size{1, 1, 1};
  bool variable_local_size = false;  ///< ARB_compute_variable_group_size: each launch gives the size
  std::uint64_t shared_bytes = 0;
  std::vector<Resource> resources;  ///< used or not, in the order of their declarations
  std::vector<Constant> constants;

  /// Equal for modules that compute the same, such as one kernel compiled for GL 4.3 and for GL 4.5.
  std::uint64_t fingerprint = 0;
  bool uses_subgroups = false;
  bool vulkan = false;  ///< it is a SPIR-V module for Vulkan, and follows Vulkan's rules
  /// Without a fence beside it. Not so in GLSL ES 3.10, nor where a SPIR-V barrier names no memory.
  bool barrier_orders_shared = true;
  bool asks_for_lengths = false;  ///< of an array that takes its length from its buffer
  bool asks_for_image_sizes = false;
  bool samples_textures = false;  ///< through their filters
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
