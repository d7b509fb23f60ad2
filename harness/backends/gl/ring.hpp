#pragma once

#include <memory>

#include "harness/backends/gl/program.hpp"
#include "harness/runtime/stream.hpp"

namespace glparity::gl {

/// A stream whose results are read where the driver maps them, with no copy on the host.
std::unique_ptr<runtime::Stream> open_ring(const std::shared_ptr<Context>& context, ProgramCache& programs,
                                           const runtime::StreamShape& shape);

}  // namespace glparity::gl
