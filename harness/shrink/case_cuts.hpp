#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "harness/model/overrides.hpp"
#include "harness/model/value.hpp"
#include "harness/read/load.hpp"

namespace glparity::shrink {

using Document = model::Value::Table;

/// The case, for the folder `to`, with the command line's settings in place, and its shaders and their includes as
/// `source` without comments. Throws as explore::Subject does.
Document with_its_sources(const read::CaseRef& ref, const model::Overrides& overrides, const std::filesystem::path& to);

/// The GLSL in it.
std::vector<std::string*> sources_in(Document& document);

/// The document without one of its steps, checks, buffers, settings or other keys.
std::vector<Document> with_fewer_parts(const Document& document);

/// The document with half of each size that has one value, and the first or the second half of the values of that
/// length.
std::vector<Document> with_fewer_inputs(const Document& document);

}  // namespace glparity::shrink
