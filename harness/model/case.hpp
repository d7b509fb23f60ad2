#pragma once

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
#include "harness/model/contents.hpp"
#include "harness/model/plan.hpp"
#include "harness/model/sweep.hpp"
#include "harness/model/value.hpp"
#include "harness/shader/module.hpp"

namespace glparity::model {

/// What a GL profile must offer, or the case is skipped there. `cpu` meets any requirement.
struct Requirements {
  std::optional<shader::Language> language;  ///< the same API, ES or desktop, and at least this version
  std::vector<std::string> extensions;
  std::vector<std::string> absent_extensions;
  std::vector<std::pair<std::string, std::function<bool(const shader::Limits&)>>> limits;  ///< in words, and as a test
};

/// What makes a buffer an image. Whatever is unset comes from its first binding, or from its file.
struct ImageSpec {
  const shader::ImageFormat* format = nullptr;
  std::optional<shader::ImageDimension> dimension;
  std::vector<Value> size;  ///< one to three axes
  std::uint32_t levels = 1;
  shader::SamplerState sampler;
};

/// A buffer or an image. With neither `contents` nor `bytes` it is an output.
struct BufferSpec {
  std::string name;
  std::string type;            ///< of an element, as GLSL spells it; empty: the first binding gives the type
  std::optional<Value> count;  ///< array elements
  std::vector<Contents> contents;
  /// Instead of all the above: exactly these bytes, of any size. An image holds them as ImageFormat describes.
  std::optional<std::vector<std::byte>> bytes;
  std::optional<ImageSpec> image;
  int line = 0;
  std::string counted_member;  ///< the array that `count` was written for, if not for the buffer as a whole
};

/// A buffer for a block, by the block's name, its instance name or the name of its only member; or for an image.
struct NamedBinding {
  std::string resource;
  std::string buffer;
  int line = 0;
};

/// A buffer at one of GL's numbered binding points, or an image in an image or texture unit.
struct NumberedBinding {
  shader::Resource::Kind kind = shader::Resource::Kind::storage_block;
  int number = 0;
  std::string buffer;
  std::optional<shader::SamplerState> sampler;  ///< replaces the image's own
};

/// One or more runs of a kernel.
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
  int line = 0;
};

/// One argument of a function case.
struct FunctionInput {
  std::string name;
  std::string type;  ///< "vec3", "mediump float"
  std::optional<Value> min;
  std::optional<Value> max;
  std::optional<Value> values;  ///< only these, instead of samples
  /// Samples also come from outside `min` and `max`: from every exponent, with infinities and NaN.
  bool everywhere = false;
  int line = 0;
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
  Tolerance tolerance;
  int line = 0;
};

/// Buffers, what is done to them, and what they should then hold.
struct Script {
  std::vector<BufferSpec> buffers;
  std::vector<CaseStep> steps;
  std::vector<CheckSpec> checks;
};

/// A kernel that comes without a case. Its resources get seeded random inputs, or an output, to match, and its size is
/// the parameter `invocations`.
struct BareKernel {
  Dispatch dispatch;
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
  std::optional<double> timeout;   ///< in seconds
  Requirements requirements;

  Value::Table params;                ///< with the `[matrix]` values and the command line's `--set` in place
  std::optional<std::uint64_t> seed;  ///< from the command line; it changes all random contents
  std::variant<Script, BareKernel, PiglitTest, FunctionCall, Sweep> body;
};

}  // namespace glparity::model
