#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "harness/runtime/memory.hpp"
#include "harness/shader/module.hpp"
#include "harness/shader/raster.hpp"

namespace glparity::runtime {

struct Twin;

/// What backs one resource of a kernel.
struct Binding {
  std::optional<std::size_t>
      memory;               ///< index into Job::memories; only an unused resource or a stage's output may lack one
  shader::ImageView image;  ///< for images and samplers
  std::optional<shader::ByteRange> range;
};

/// Where an indirect dispatch finds its three group counts.
struct IndirectGroups {
  std::size_t memory = 0;
  std::uint64_t offset = 0;
};

/// The rectangle that a fragment shader fills. The launch's groups are the 2x2 quads that touch it.
struct Drawing {
  std::array<std::uint32_t, 2> size{};  ///< of the target
  shader::PixelBox pixels;

  /// That of the invocation with this global id.
  [[nodiscard]] std::array<std::uint32_t, 2> pixel_of(const std::array<std::uint32_t, 3>& id) const {
    return {(pixels.x & ~1U) + id[0], (pixels.y & ~1U) + id[1]};
  }
};

/// One dispatch, or one stage of a draw. It sees all that earlier steps wrote.
struct Launch {
  std::shared_ptr<const shader::Module> module;
  std::vector<Binding> bindings;  ///< one for each of the module's resources
  std::array<std::uint32_t, 3> groups{1, 1, 1};
  std::optional<IndirectGroups> indirect;                  ///< replaces `groups`
  std::optional<std::array<std::uint32_t, 3>> local_size;  ///< for a module with a variable one
  std::shared_ptr<const Twin> twin;                        ///< only the backend `twin` runs it
  bool on_cpu = false;  ///< pinned by the C++ API, whose GL backends leave it to `cpu`
  /// A vertex shader on the four corners of the next step, which is its fragment shader. To a driver they are one draw.
  bool feeds_next = false;
  std::optional<Drawing> drawing;  ///< of a fragment shader
};

/// Copies whole 32-bit words between two memories: a write or a probe between dispatches.
struct Transfer {
  std::size_t from = 0;
  std::size_t to = 0;
  std::uint64_t from_offset = 0;
  std::uint64_t to_offset = 0;
  std::uint64_t size = 0;
};

using Step = std::variant<Launch, Transfer>;

/// All that a backend is asked to do: steps in order, on memories.
struct Job {
  std::vector<std::shared_ptr<Memory>> memories;
  std::vector<Step> steps;

  /// True if some step may change that memory.
  [[nodiscard]] bool writes(std::size_t memory) const;
  /// True if some kernel may read it.
  [[nodiscard]] bool reads(std::size_t memory) const;
  /// By memory: the bytes of the smallest piece of it that is written by itself. 4, unless it holds small types.
  [[nodiscard]] std::vector<std::uint32_t> granules() const;
  /// The same steps on their own copies of the memories that they change.
  [[nodiscard]] Job clone() const;
};

/// Carries out a transfer on the host.
void run_transfer(const Job& job, const Transfer& transfer);

}  // namespace glparity::runtime
