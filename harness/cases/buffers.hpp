#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "harness/cases/scalar_source.hpp"
#include "harness/cases/scope.hpp"
#include "harness/model/plan.hpp"

namespace glparity {

/// The buffers and images of a case, typed and filled. The one at index i of the case is memory i of the job.
class Buffers {
 public:
  /// `first_bindings` has for each buffer the first resource that it backs, or null. Sizes are settled before any
  /// memory is filled, so a case past a limit is refused at once.
  Buffers(const Case& test, const std::vector<const Resource*>& first_bindings, const Scope& scope);

  [[nodiscard]] std::shared_ptr<Memory> make_memory(std::size_t index) const;

  [[nodiscard]] const View& whole(std::size_t index) const { return buffers_[index].view; }
  [[nodiscard]] std::uint64_t bytes(std::size_t index) const { return buffers_[index].bytes; }
  /// A buffer or a part of one: "bodies", "bodies.velocity", "bodies[3]".
  [[nodiscard]] View find(const std::string& name, int line) const;

 private:
  struct Buffer {
    View view;
    std::uint64_t length = 0;
    std::uint64_t bytes = 0;
    std::string only_member;  ///< of the block, which `view` has stepped into
    std::vector<ScalarSource> sources;
  };

  [[nodiscard]] Buffer typed(const BufferSpec& spec, const Resource* binding) const;
  void settle_length(const BufferSpec& spec, Buffer& buffer) const;
  [[nodiscard]] View part(const Buffer& buffer, std::string_view path, int line) const;

  const Case& test_;
  const Scope& scope_;
  std::vector<Buffer> buffers_;
};

/// The index of a buffer in its case. Throws InputError.
std::size_t buffer_named(const Case& test, const std::string& name, const Scope& scope, int line);

}  // namespace glparity
