#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "harness/front/glsl/kernel_source.hpp"
#include "harness/model/buffer_spec.hpp"
#include "harness/model/contents.hpp"
#include "harness/model/plan.hpp"
#include "harness/model/sweep.hpp"
#include "harness/model/value.hpp"
#include "harness/runtime/memory.hpp"
#include "harness/shader/module.hpp"

namespace glparity::model {

/// What a GL profile must offer, or the case is skipped there. `cpu` meets any requirement.
struct Requirements {
  std::optional<shader::Language> language;  ///< the same API, ES or desktop, and at least this version
  std::vector<std::string> extensions;
  std::vector<std::string> absent_extensions;
  std::vector<std::pair<std::string, std::function<bool(const shader::Limits&)>>> limits;  ///< in words, and as a test
};

/// One level of an image, or some bytes of a buffer. With nothing set, all of it.
struct BoundPart {
  std::optional<Value> level;
  std::optional<Value> offset;
  std::optional<Value> size;
};

/// A buffer for a block, by the block's name, its instance name or the name of its only member; or for an image.
struct NamedBinding {
  std::string resource;
  std::string buffer;
  int line = 0;
  BoundPart part;
};

/// A buffer at one of GL's numbered binding points, or an image in an image or texture unit.
struct NumberedBinding {
  shader::Resource::Kind kind = shader::Resource::Kind::storage_block;
  int number = 0;
  std::string buffer;
  std::optional<shader::SamplerState> sampler;  ///< replaces the image's own
};

/// An attribute that goes from one corner of a rectangle to the opposite one, as piglit's do.
struct FixedAttribute {
  std::string name;  ///< empty: whichever has location 0
  std::array<double, 4> from{};
  std::array<double, 4> to{};
};

/// What a fragment shader is drawn with.
struct Draw {
  std::shared_ptr<const glsl::KernelSource> vertex;  ///< may be null
  /// Without `vertex`, the inputs of the fragment shader. Each is one value, or has `from` and `to`, or `corners`.
  Value::Table varyings;
  std::vector<FixedAttribute> attributes;  ///< if there are any, `vertex` gets no others
  std::vector<Value> size;                 ///< of a shader without outputs
  std::string target;                      ///< the image for the first output, whatever its name
};

/// One or more runs of a kernel, a vertex shader or a fragment shader.
struct Dispatch {
  std::shared_ptr<const glsl::KernelSource> kernel;  ///< the value of a define may be the name of a parameter
  std::shared_ptr<const runtime::Twin> twin;         ///< of a kernel from a plugin

  /// One of these three gives the size. The first two have one to three axes.
  std::vector<Value> groups;
  std::vector<Value> invocations;
  std::string indirect;  ///< the buffer that holds the group counts
  Value indirect_offset;
  std::vector<Value> local_size;  ///< for a kernel with a variable one

  /// A resource takes the buffer that `bind` gives for its name, else the one that `numbered` gives for its binding,
  /// else the buffer of its own name.
  std::vector<NamedBinding> bind;
  std::vector<NumberedBinding> numbered;  ///< a later entry replaces an earlier one
  /// Uniforms by their GL names ("a[2]", "s.f") or, for a name of digits, by location. Setting an image or a sampler
  /// to a number selects its unit.
  Value::Table set;

  std::optional<Value> repeat;
  std::vector<Value::Table> each;  ///< one run for each entry, with these uniforms on top of `set`
  /// Two resources that exchange their buffers after each run.
  std::optional<std::pair<std::string, std::string>> swap;
  int line = 0;
  Draw draw;               ///< of a fragment shader, which needs no other size
  Value::Table constants;  ///< specialisation constants, by name or id
};

/// Stores whole 32-bit words in a buffer, between dispatches.
struct Write {
  std::string buffer;
  std::uint64_t offset = 0;
  std::vector<std::byte> bytes;
  int line = 0;
};

/// Checks a part of a buffer as it is at this point among the steps.
struct Probe {
  std::string name;  ///< for messages
  std::string buffer;
  std::uint64_t offset = 0;
  shader::Type type;                      ///< never unsized; strides may leave channels or rows out
  std::vector<numeric::Number> expected;  ///< repeated until `type` is covered
  Tolerance tolerance;
  /// For one scalar and a relation other than equality: the value to expect, which is the observed one if that passes.
  std::function<numeric::Number(numeric::Number observed)> nearest_passing;
  int line = 0;
};

using CaseStep = std::variant<Dispatch, Write, Probe>;

/// A host algorithm of `references/`.
struct Algorithm {
  std::string name;
  std::vector<std::string> of;
  bool exclusive = false;  ///< for a scan
  std::string operation;   ///< for a scan: "sum" (also if empty), "min" or "max"
};

/// Checks a buffer, or "buffer.member", after the last step.
struct CheckSpec {
  struct OtherBuffer {
    std::string name;
  };

  std::string buffer;
  std::variant<NoReference, Contents, OtherBuffer, Algorithm> equals;
  /// `equals` reads buffers as they were before the first step, not as the backend left them. It always reads the
  /// checked values themselves that way.
  bool initial = false;
  Tolerance tolerance;
  bool unordered = false;
  bool ideal = false;  ///< `equals` is the true result; an algorithm always is
  int line = 0;
};

/// A predicate that must be true of the buffers after the last step.
struct PropertySpec {
  std::string holds;           ///< GLSL
  std::optional<Value> over;   ///< `i` counts from 0 to below this
  glsl::KernelSource options;  ///< the case's defines, and no units
  int line = 0;
};

/// One argument of a function case, or a member of one that is a structure.
struct FunctionInput {
  std::string name;
  std::string type;  ///< "vec3", "mediump float", or a structure of the library; empty for a member
  std::optional<Value> min;
  std::optional<Value> max;
  std::optional<Value> values;  ///< only these, instead of samples
  /// Samples also come from outside `min` and `max`: from every exponent, with infinities and NaN.
  bool everywhere = false;
  int line = 0;
  bool unit = false;                   ///< a vector of length 1
  std::vector<FunctionInput> members;  ///< those of a structure that have values of their own
};

/// An expression to evaluate on many inputs. The harness writes the kernel and the buffers. Inputs outside a
/// builtin's domain raise no finding.
struct FunctionCall {
  std::string call;
  std::vector<FunctionInput> inputs;
  glsl::KernelSource library;  ///< its units are the included files, if any
  std::optional<Value> count;  ///< of samples
  std::string against;         ///< an expression of the same inputs, evaluated as real numbers
  std::optional<Contents> equals;
  bool ideal = false;  ///< of `equals`; `against` always is
  Tolerance tolerance;
  int line = 0;
  Globals globals;
};

/// Dispatches that run in turn, round after round.
struct Sequence {
  std::size_t first = 0;  ///< among the steps of its script
  std::size_t count = 0;
  Value repeat;
  std::string counter;  ///< the name under which its dispatches see the number of the round, from 0
  /// Pairs of buffers or images that take each other's place after each round.
  std::vector<std::pair<std::string, std::string>> swaps;
  int line = 0;
};

/// Buffers, what is done to them, and what they should then hold.
struct Script {
  std::vector<BufferSpec> buffers;
  std::vector<CaseStep> steps;
  std::vector<CheckSpec> checks;
  std::vector<Sequence> sequences;
  std::vector<PropertySpec> properties;
};

/// A kernel that comes without a case. Its resources get seeded random inputs, or an output, to match, and its size is
/// the parameter `invocations`.
struct BareKernel {
  Dispatch dispatch;
  bool guesses = false;                              ///< uniforms that nothing sets get a guess
  std::optional<std::array<std::uint64_t, 2>> size;  ///< of a fragment shader
};

enum class Expect : std::uint8_t {
  results,
  compiles,    ///< passes if its dispatches, which may have no groups, run without an error
  link_error,  ///< passes only on a CompileError
};

/// A script under piglit's rules. Uniforms start at zero or their initializer, and keep their values from dispatch to
/// dispatch. Findings are warnings, and what no probe covers is not judged.
struct PiglitTest {
  std::shared_ptr<const glsl::KernelSource> kernel;  ///< is linked even if the script has no dispatch
  Script script;
  Expect expect = Expect::results;
};

/// What every reader makes: a test, before a backend is chosen. `make_plan` makes it concrete, unless it is a sweep.
struct Case {
  std::string name;
  std::filesystem::path file;  ///< for messages; all lines in the case are lines of this file
  std::string description;
  std::vector<std::string> labels;
  std::vector<std::string> on;     ///< the backends that it is meant for; empty: all
  std::vector<std::string> allow;  ///< as written: "race", "domain:smoothstep", "out-of-bounds@life.glsl:47"
  std::vector<std::string> deny;   ///< in the same form
  std::optional<double> timeout;   ///< in seconds
  Requirements requirements;

  Value::Table params;                ///< with the `[matrix]` values and the command line's `--set` in place
  std::optional<std::uint64_t> seed;  ///< from the command line; it changes all random contents
  std::variant<Script, BareKernel, PiglitTest, FunctionCall, Sweep> body;
  std::filesystem::path snapshots;  ///< the folder of its snapshots
};

}  // namespace glparity::model
