#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "harness/runtime/executor.hpp"
#include "harness/sweep/grid.hpp"
#include "harness/sweep/question.hpp"

namespace glparity::sweeps {

/// The default is the fastest on llvmpipe; the benchmark tries others.
struct KernelShape {
  std::uint32_t inputs = 16;  ///< of one invocation: a power of two up to 32
  std::uint32_t local_size = 128;
};

/// The results of an expression on the parts of a grid, as words. The kernel makes its own inputs.
class PartStream {
 public:
  /// `subject` was compiled for `backend`. Throws as `Executor::run` does.
  PartStream(runtime::Executor& backend, const Subject& subject, const Grid& grid, std::size_t slots,
             KernelShape shape = {});

  void submit(std::size_t slot, std::size_t part);
  /// `Subject::components` words for each input; those of an input out of range mean nothing. See Stream.
  std::span<const std::uint32_t> wait(std::size_t slot);

 private:
  const Grid& grid_;
  std::uint32_t inputs_;  ///< of one invocation
  std::vector<std::byte> uniforms_;
  std::uint64_t first_offset_ = 0;
  std::uint64_t wanted_offset_ = 0;
  std::unique_ptr<runtime::Stream> stream_;
};

}  // namespace glparity::sweeps
