#include "glparity/kernel.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/api/state.hpp"
#include "harness/base/errors.hpp"
#include "harness/base/suggest.hpp"
#include "harness/front/glsl/kernel_source.hpp"
#include "harness/runtime/plugin.hpp"
#include "harness/shader/image.hpp"
#include "harness/shader/target.hpp"

namespace glparity::inline v1 {

using api::scalars_of;
using api::type_of;
using glsl::KernelSource;
using shader::Type;

namespace {

Kernel kernel_of(runtime::NamedKernel named) {
  return Kernel({std::make_shared<KernelSource>(std::move(named.source)), std::move(named.twin), {named.owner}});
}

KernelSource& edit_source(Kernel::State& state) {
  const auto copy = std::make_shared<KernelSource>(*state.source);
  state.source = copy;
  return *copy;
}

Kernel as_stage(const Kernel& kernel, shader::Stage stage) {
  Kernel::State state = *kernel.state();
  edit_source(state).stage = stage;
  return Kernel(std::move(state));
}

}  // namespace

const glparity_argument& Arguments::find(std::string_view name, const DataType& type, bool as_array) const {
  const std::span all(launch_.arguments, launch_.argument_count);
  const auto found = std::ranges::find(all, name, &glparity_argument::name);
  if (found == all.end()) {
    std::vector<std::string> known;
    for (const glparity_argument& argument : all) known.emplace_back(argument.name);
    throw InputError(
        fmt::format("the twin asks for `{}`, which its kernel was not given; {}", name, base::suggest(name, known)));
  }
  const Type& asked = type_of(type);
  const Type* leaf = &asked;
  while (leaf->kind == Type::Kind::array) leaf = &leaf->element();
  const bool same_scalar =
      leaf->kind == Type::Kind::structure || *found->scalar == '\0' ||
      numeric::glsl_name(leaf->scalar) == found->scalar ||
      (leaf->scalar == numeric::Scalar::u32 && glsl_name(numeric::Scalar::boolean) == found->scalar);
  const std::size_t size = as_array ? found->stride : found->size;
  if (same_scalar && (size == asked.size || (as_array && (size == 0 || asked.size == 1)))) return *found;
  throw InputError(fmt::format("the twin takes `{}` as {} of {} bytes, but the kernel has {} in {} bytes", name,
                               asked.name, asked.size, *found->scalar == '\0' ? "a structure" : found->scalar, size));
}

Kernel::Kernel(State state) : state_(std::make_shared<State>(std::move(state))) {}

Kernel Kernel::from_file(const std::filesystem::path& path) {
  return kernel_of({.source = {.units = {glsl::read_source(path)}}});
}

Kernel Kernel::from_source(std::string text, const std::filesystem::path& name) {
  return kernel_of({.source = {.units = {{name, std::move(text)}}}});
}

Kernel Kernel::named(std::string_view name) {
  if (std::optional<runtime::NamedKernel> found = runtime::find_kernel(name)) return kernel_of(*std::move(found));
  const std::vector<std::string> known = runtime::kernel_names();
  throw InputError(fmt::format("no kernel is named `{}`; {}", name,
                               known.empty() ? "embed it with glparity_embed_kernels" : base::suggest(name, known)));
}

Kernel Kernel::from_plugin(const std::filesystem::path& library, std::string_view name) {
  const runtime::Plugin plugin(library);
  return kernel_of(
      plugin.create(name.empty() && plugin.names().size() == 1 ? plugin.names().front() : std::string(name)));
}

/// Stages and copies share the state, so it is replaced instead of changed.
Kernel::State& Kernel::edit() {
  const auto copy = std::make_shared<State>(*state_);
  state_ = copy;
  return *copy;
}

Kernel& Kernel::define(std::string name, std::string value) {
  auto& defines = edit_source(edit()).defines;
  std::erase_if(defines, [&](const auto& earlier) { return earlier.first == name; });
  defines.emplace_back(std::move(name), std::move(value));
  return *this;
}

Kernel& Kernel::include_directory(std::filesystem::path directory) {
  edit_source(edit()).include_directories.push_back(std::move(directory));
  return *this;
}

Kernel& Kernel::retarget() {
  edit_source(edit()).retarget = true;
  return *this;
}

Kernel& Kernel::link(const Kernel& other) {
  const std::shared_ptr<const State> added = other.state_;
  State& state = edit();
  KernelSource& source = edit_source(state);
  std::ranges::copy(added->source->units, std::back_inserter(source.units));
  if (!source.embedded) source.embedded = added->source->embedded;
  std::ranges::copy(added->plugins, std::back_inserter(state.plugins));
  return *this;
}

Kernel& Kernel::bind(std::string name, const AnyBuffer& buffer, const Sampler& sampler) {
  auto& bindings = edit().bindings;
  std::erase_if(bindings, [&](const State::Bound& earlier) { return earlier.name == name; });
  bindings.push_back({std::move(name), buffer, sampler});
  return *this;
}

Kernel& Kernel::bind_level(std::string name, const AnyBuffer& image, std::uint32_t level, const Sampler& sampler) {
  const std::optional<shader::ImageShape>& shape = image.state()->image;
  if (!shape || level >= shape->levels)
    throw InputError(fmt::format("cannot bind `{}`: it is no image with a level {}", name, level));
  bind(std::move(name), image, sampler);
  if (shape->levels > 1) edit().bindings.back().level = level;
  return *this;
}

Kernel& Kernel::bind_range(std::string name, const AnyBuffer& buffer, std::size_t offset, std::size_t size) {
  const std::size_t bytes = buffer.state()->image ? 0 : buffer.state()->memory->size();
  if (offset % 4 != 0 || size % 4 != 0 || offset >= bytes || size > bytes - offset)
    throw InputError(
        fmt::format("cannot bind `{}`: {} bytes at offset {} are not whole words inside a buffer", name, size, offset));
  bind(std::move(name), buffer).edit().bindings.back().range = {offset, size};
  return *this;
}

Kernel& Kernel::varying(std::string name, const std::vector<Data>& values) {
  if (values.size() != 1 && values.size() != 2 && values.size() != 4)
    throw InputError(fmt::format("the input `{}` takes one, two or four values", name));
  edit().varyings.insert_or_assign(std::move(name), values);
  return *this;
}

Kernel& Kernel::set(std::string name, Data value) {
  auto& values = edit().values;
  std::erase_if(values, [&](const auto& earlier) { return earlier.first == name; });
  values.emplace_back(std::move(name), std::move(value));
  return *this;
}

Kernel& Kernel::constant(std::string name, const Data& value) {
  const std::vector<numeric::Number> scalars = scalars_of(value);
  if (scalars.size() != 1) throw InputError(fmt::format("the constant `{}` takes one number", name));
  edit_source(edit()).constants.emplace_back(std::move(name), scalars.front().decimal());
  return *this;
}

Kernel& Kernel::local_size(std::uint32_t x, std::uint32_t y, std::uint32_t z) {
  if (x == 0 || y == 0 || z == 0) throw InputError("a local size is 1 or more on each axis");
  edit().local_size = {x, y, z};
  return *this;
}

Kernel& Kernel::twin(std::function<void(const Arguments&)> whole) {
  edit().twin = std::make_shared<runtime::Twin>(
      runtime::Twin{[whole = std::move(whole)](const glparity_launch& launch) { whole(Arguments(launch)); }});
  return *this;
}

Kernel& Kernel::twin(std::function<void(const Arguments&, glm::uvec3)> per_invocation) {
  return twin([per_invocation = std::move(per_invocation)](const Arguments& arguments) {
    const glm::uvec3 end = arguments.groups() * arguments.local_size();
    for (glm::uint z = 0; z < end.z; ++z) {
      for (glm::uint y = 0; y < end.y; ++y) {
        for (glm::uint x = 0; x < end.x; ++x) per_invocation(arguments, {x, y, z});
      }
    }
  });
}

Pipeline draw(const Kernel& fragment, Pixels size) {
  return dispatch(as_stage(fragment, shader::Stage::fragment), Invocations(size.axes[0], size.axes[1]));
}

Pipeline draw(const Kernel& vertex, const Kernel& fragment, Pixels size) {
  if (!fragment.state()->varyings.empty()) throw InputError("a vertex shader gives all inputs; do not call `varying`");
  Pipeline::Stage stage = draw(fragment, size).stages().front();
  stage.vertex = as_stage(vertex, shader::Stage::vertex);
  return Pipeline(std::move(stage));
}

Pipeline draw(const Kernel& vertex, Vertices count) {
  return dispatch(as_stage(vertex, shader::Stage::vertex), Invocations(count.axes[0]));
}

void load_plugin(const std::filesystem::path& library) { runtime::Plugin(library).register_kernels(); }

void register_kernels(std::span<const std::pair<std::string_view, std::string_view>> files) {
  const auto embedded = std::make_shared<glsl::EmbeddedFiles>();
  for (const auto& [name, text] : files) embedded->emplace(name, text);
  for (const auto& [name, text] : files) {
    runtime::register_kernel({std::string(name), {.units = {{name, std::string(text)}}, .embedded = embedded}});
  }
}

}  // namespace glparity::inline v1
