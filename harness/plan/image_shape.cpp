#include "harness/plan/image_shape.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "harness/data/resources.hpp"
#include "harness/data/texels.hpp"

namespace glparity::plan {

using data::Scope;
using numeric::Scalar;
using shader::ImageShape;

namespace {

const shader::ImageFormat* widest_format(Scalar texel, std::uint32_t channels) {
  return shader::find_image_format(fmt::format("{}32{}", std::array{"r", "rg", "rgba", "rgba"}.at(channels - 1),
                                               texel == Scalar::f32   ? "f"
                                               : texel == Scalar::i32 ? "i"
                                                                      : "ui"));
}

/// What a kernel reads from an image of this format.
Scalar texel_scalar(const shader::ImageFormat& format) {
  return data::is_normalized(format) ? Scalar::f32 : format.host_scalar();
}

std::string spell_size(const std::vector<std::uint64_t>& size) {
  std::string text;
  for (const std::uint64_t extent : size) text += fmt::format("{}{}", text.empty() ? "" : " x ", extent);
  return text;
}

std::array<std::uint32_t, 3> checked_extent(const model::BufferSpec& image, const std::vector<std::uint64_t>& size,
                                            std::size_t axes, const Scope& scope) {
  const auto is_one = [](std::uint64_t extent) { return extent == 1; };
  if (size.size() < axes || size.size() > 3 ||
      !std::all_of(size.begin() + static_cast<std::ptrdiff_t>(axes), size.end(), is_one)) {
    scope.fail(image.line,
               fmt::format("the image `{}` needs a `size` with {} number{}", image.name, axes, axes == 1 ? "" : "s"));
  }
  std::array<std::uint32_t, 3> extent{1, 1, 1};
  std::uint64_t texels = 1;
  for (std::size_t axis = 0; axis < size.size(); ++axis) {
    texels *= std::min(size[axis], runtime::max_memory_bytes + 1);
    if (texels == 0 || texels > runtime::max_memory_bytes) {
      scope.fail(image.line, fmt::format("the image `{}` is {}; it must have a texel, and fit the limit of {} bytes",
                                         image.name, spell_size(size), runtime::max_memory_bytes));
    }
    extent.at(axis) = static_cast<std::uint32_t>(size[axis]);
  }
  return extent;
}

}  // namespace

ImageShape image_shape(const model::BufferSpec& image, const shader::Resource* first_binding, const Scope& scope) {
  const model::ImageSpec& spec = *image.image;
  ImageShape shape{.format = spec.format, .levels = spec.levels};
  shape.dimension =
      spec.dimension.value_or(first_binding != nullptr ? first_binding->dimension : shader::ImageDimension::d2);
  const std::size_t axes = shader::spatial_axes(shape.dimension) + (shader::is_layered(shape.dimension) ? 1 : 0);

  const auto* const file =
      image.contents.empty() ? nullptr : std::get_if<model::Contents::File>(&image.contents.front().form);
  const data::ImageFile described = file != nullptr ? data::describe_image_file(file->path, axes) : data::ImageFile{};
  std::vector<std::uint64_t> size;
  size.reserve(spec.size.size());
  for (const model::Value& extent : spec.size) size.push_back(scope.natural(extent, "an image's `size`"));
  if (size.empty()) size = described.size;
  if (shape.dimension == shader::ImageDimension::cube && size.size() == 2) size.push_back(6);
  // An array of the right length but the wrong shape would fill the image without a word.
  if (described.format == nullptr && (shape.levels == 1 || spec.mipmaps) && described.size.size() == size.size() &&
      described.size != size) {
    scope.fail(image.line,
               fmt::format("{} holds an image of {}, but `size` is {}; an array's first axis is the image's last",
                           file->path.string(), spell_size(described.size), spell_size(size)));
  }
  shape.extent = checked_extent(image, size, axes, scope);
  if (shader::is_cube(shape.dimension) &&
      (size[0] != size[1] || size[2] % 6 != 0 || (shape.dimension == shader::ImageDimension::cube && size[2] != 6))) {
    scope.fail(image.line,
               fmt::format("the image `{}` is {}, but a cube is six square layers", image.name, spell_size(size)));
  }

  const Scalar texel = first_binding != nullptr ? first_binding->type.scalar : Scalar::f32;
  if (shape.format == nullptr && first_binding != nullptr) shape.format = first_binding->format;
  if (shape.format == nullptr && texel == Scalar::f32) shape.format = described.format;
  if (shape.format == nullptr && first_binding != nullptr && first_binding->is_shadow)
    shape.format = shader::find_image_format("depth32f");
  if (shape.format == nullptr)
    shape.format =
        widest_format(texel, first_binding != nullptr && first_binding->port ? first_binding->port->channels : 4);

  const std::uint32_t longest =
      *std::max_element(shape.extent.begin(), shape.extent.begin() + shader::spatial_axes(shape.dimension));
  const bool is_flat =
      shape.dimension == shader::ImageDimension::buffer || shape.dimension == shader::ImageDimension::rectangle;
  const auto most_levels = is_flat ? 1U : static_cast<unsigned>(std::bit_width(longest));
  const auto repeats = [](shader::SamplerState::Wrap wrap) {
    return wrap == shader::SamplerState::Wrap::repeat || wrap == shader::SamplerState::Wrap::mirrored_repeat;
  };
  if (shape.dimension == shader::ImageDimension::rectangle && std::ranges::any_of(spec.sampler.wrap, repeats))
    scope.fail(image.line, "a rectangle texture cannot repeat; change its `wrap`");
  if (spec.mipmaps && shape.levels == 1) shape.levels = most_levels;
  if (shape.levels > most_levels) {
    scope.fail(image.line, fmt::format("an image of {} has at most {} `levels`", spell_size(size), most_levels));
  }
  return shape;
}

void check_image_binding(const std::string& name, const ImageShape& shape, const shader::Resource& resource,
                         const Scope& scope, int line) {
  if (shape.dimension != resource.dimension) {
    scope.fail(line, fmt::format("the image `{}` and the {} differ in their dimension; give each an image of its own",
                                 name, data::describe(resource)));
  }
  using Content = shader::ImageFormat::Content;
  const Content content = shape.format->content;
  if (resource.is_shadow ? content != Content::depth
                         : resource.kind == shader::Resource::Kind::image && content != Content::plain &&
                               (content == Content::depth || !resource.port)) {
    scope.fail(line, fmt::format("the image `{}` is {}, which the {} cannot take; {}", name, shape.format->name,
                                 data::describe(resource),
                                 resource.is_shadow ? "use depth16 or depth32f" : "change its `format`"));
  }
  if (resource.format != nullptr ? resource.format != shape.format
                                 : texel_scalar(*shape.format) != resource.type.scalar) {
    scope.fail(line, fmt::format("the image `{}` is {}, but the {} takes {}; change the image's `format`", name,
                                 shape.format->name, data::describe(resource),
                                 resource.format != nullptr ? resource.format->name : resource.type.name));
  }
}

}  // namespace glparity::plan
