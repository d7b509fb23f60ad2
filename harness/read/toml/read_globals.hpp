#pragma once

#include <string_view>

#include "harness/model/buffer_spec.hpp"
#include "harness/model/overrides.hpp"
#include "harness/read/toml/table_reader.hpp"

namespace glparity::toml {

/// The buffers and images of a case, and the `set` of its table `body`: "function" or "sweep". `--set` replaces an
/// entry of that which is no parameter.
model::Globals read_globals(const TableReader& document, std::string_view body, const model::Overrides& overrides);

/// From the `--set` of `eval` and `sweep`. A name that starts with "buffer." or "image." is that key of a case file.
model::Globals globals_from_arguments(const model::Overrides& overrides);

}  // namespace glparity::toml
