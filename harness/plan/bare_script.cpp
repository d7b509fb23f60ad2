#include "harness/plan/bare_script.hpp"

#include <algorithm>

#include "harness/data/uniforms.hpp"
#include "harness/data/values.hpp"
#include "harness/front/glsl/compile.hpp"
#include "harness/read/draft.hpp"
#include "harness/runtime/resources.hpp"

namespace glparity::plan {

using model::BufferSpec;
using model::Contents;
using read::Draft;

namespace {

model::Value whole(std::uint64_t number) { return {numeric::Number::of(number)}; }

BufferSpec spec_of(const Draft::Buffer& buffer, std::uint64_t length) {
  BufferSpec spec{.name = buffer.name};
  if (runtime::is_image(*buffer.resource)) {
    spec.image.emplace();
    std::ranges::transform(buffer.image_size, std::back_inserter(spec.image->size), whole);
  } else if (buffer.resource->type.is_unsized()) {
    spec.count = whole(length);
  }
  if (buffer.start == Draft::Buffer::Start::random) spec.contents.push_back({Contents::Random{}});
  if (buffer.start == Draft::Buffer::Start::zero) spec.contents.push_back({Contents::Fill{}});
  return spec;
}

/// Lets `--set` fill a storage block or one of its members, such as the count before an array.
bool fill_storage(const model::Field& field, const Draft& draft, std::vector<BufferSpec>& specs) {
  for (std::size_t i = 0; i < draft.buffers.size(); ++i) {
    const shader::Resource& resource = *draft.buffers[i].resource;
    const bool is_whole = std::ranges::count(runtime::names_of(resource), field.name) != 0;
    if (!is_whole && std::ranges::count(resource.type.members, field.name, &shader::Member::name) == 0) continue;
    Contents& contents = specs[i].contents.emplace_back(Contents{Contents::Fill{field.value}});
    if (data::is_composite(field.value)) contents.form = Contents::Values{field.value};
    if (!is_whole) contents.member = field.name;
    return true;
  }
  return false;
}

}  // namespace

model::Script with_bare_buffers(model::Script script, const model::Value& invocations, const data::Scope& scope,
                                const shader::Target& target) {
  auto& dispatch = std::get<model::Dispatch>(script.steps.front());
  const std::shared_ptr<const shader::Module> module = glsl::compile(*dispatch.kernel, target);
  const Draft draft(*module, scope.natural(invocations, "--invocations", runtime::max_memory_bytes));
  if (dispatch.groups.empty()) std::ranges::transform(draft.extent, std::back_inserter(dispatch.invocations), whole);
  if (module->variable_local_size) dispatch.local_size = {whole(1)};
  for (const Draft::Buffer& buffer : draft.buffers) script.buffers.push_back(spec_of(buffer, draft.length));
  const data::Uniforms uniforms(module, scope, false);
  std::erase_if(dispatch.set, [&](const model::Field& field) {
    return !uniforms.knows(field.name) && fill_storage(field, draft, script.buffers);
  });
  return script;
}

}  // namespace glparity::plan
