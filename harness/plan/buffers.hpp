#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "harness/data/scalar_source.hpp"
#include "harness/data/scope.hpp"
#include "harness/model/plan.hpp"

namespace glparity::plan {

/// The buffers and images of a case, typed and filled. The one at index i of the case is memory i of the job.
class Buffers {
 public:
  /// `first_bindings` has for each buffer the first resource that it backs, or null. Sizes are settled before any
  /// memory is filled, so a case past a limit is refused at once.
  Buffers(const model::Script& script, const std::vector<const shader::Resource*>& first_bindings,
          const data::Scope& scope, std::optional<std::uint64_t> seed);

  [[nodiscard]] std::shared_ptr<runtime::Memory> make_memory(std::size_t index) const;
  [[nodiscard]] std::vector<model::Filling> fillings() const;

  [[nodiscard]] const model::View& whole(std::size_t index) const { return buffers_[index].view; }
  [[nodiscard]] std::uint64_t bytes(std::size_t index) const { return buffers_[index].bytes; }
  /// A buffer or a part of one: "bodies", "bodies.velocity", "bodies[3]".
  [[nodiscard]] model::View find(const std::string& name, int line) const;

 private:
  struct Buffer {
    model::View view;
    std::uint64_t length = 0;
    std::uint64_t bytes = 0;
    std::string only_member;  ///< of the block, which `view` has stepped into
    std::vector<data::ScalarSource> sources;
  };

  [[nodiscard]] Buffer typed(const model::BufferSpec& spec, const shader::Resource* binding) const;
  void settle_length(const model::BufferSpec& spec, Buffer& buffer) const;
  [[nodiscard]] model::View part(const Buffer& buffer, std::string_view path, int line) const;

  const model::Script& script_;
  const data::Scope& scope_;
  std::vector<Buffer> buffers_;
};

/// The index of a buffer in its case. Throws InputError.
std::size_t buffer_named(const model::Script& script, const std::string& name, const data::Scope& scope, int line);

}  // namespace glparity::plan
