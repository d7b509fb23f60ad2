#include "glparity/data.hpp"

#include <fmt/format.h>

#include <bit>

#include "harness/api/state.hpp"
#include "harness/base/errors.hpp"
#include "harness/base/suggest.hpp"
#include "harness/data/mipmaps.hpp"

namespace glparity::inline v1 {

using api::type_of;
using numeric::Scalar;
using runtime::Memory;
using shader::ImageShape;
using shader::Type;

namespace {

/// `type` with its elements one after another, as C++ has them.
Type packed(Type type, const Type& element) {
  type.members.front().type = element;
  type.stride = element.size;
  type.size = type.count * element.size;
  return type;
}

std::uint64_t checked_size(std::uint64_t count, std::uint64_t each) {
  if (count <= runtime::max_memory_bytes / each) return count * each;
  throw InputError(
      fmt::format("{} elements of {} bytes pass the limit of {} bytes", count, each, runtime::max_memory_bytes));
}

ImageShape shape_of(const ImageLayout& layout) {
  const ImageShape shape{shader::find_image_format(layout.format),
                         static_cast<shader::ImageDimension>(layout.dimension),
                         {layout.width, layout.height, layout.depth},
                         layout.levels};
  if (shape.format == nullptr) {
    std::vector<std::string> known;
    for (const shader::ImageFormat& format : shader::texture_formats()) known.emplace_back(format.name);
    throw InputError(
        fmt::format("there is no image format `{}`; {}", layout.format, base::suggest(layout.format, known)));
  }
  const std::uint32_t spatial = shader::spatial_axes(shape.dimension);
  std::uint64_t bytes = std::uint64_t{4} * shape.format->channels;
  for (std::uint32_t axis = 0; axis < 3; ++axis) {
    const bool exists = axis < spatial + (shader::is_layered(shape.dimension) ? 1 : 0);
    if (shape.extent[axis] == 0 || (!exists && shape.extent[axis] != 1)) {
      throw InputError(fmt::format("{} x {} x {} is no size for an image of this dimension", layout.width,
                                   layout.height, layout.depth));
    }
    bytes = checked_size(shape.extent[axis], bytes);
  }
  if (shader::is_cube(shape.dimension) && (layout.width != layout.height || layout.depth % 6 != 0 ||
                                           (shape.dimension == shader::ImageDimension::cube && layout.depth != 6)))
    throw InputError("a cube is six square layers");
  const bool is_flat =
      shape.dimension == shader::ImageDimension::buffer || shape.dimension == shader::ImageDimension::rectangle;
  const std::uint32_t longest = *std::max_element(shape.extent.begin(), shape.extent.begin() + spatial);
  const std::uint32_t most = is_flat ? 1 : std::bit_width(longest);
  if (shape.levels == 0 || shape.levels > most)
    throw InputError(fmt::format("this image has from 1 to {} levels", most));
  return shape;
}

}  // namespace

DataType::DataType(State state) : state_(std::make_shared<const State>(std::move(state))) {}

DataType DataType::scalar(const std::string& name) {
  for (const Scalar scalar : numeric::all_scalars) {
    if (numeric::glsl_name(scalar) != name) continue;
    Type type = shader::scalar_type(scalar);
    if (scalar == Scalar::boolean) type.size = sizeof(bool);
    return DataType({type});
  }
  throw InputError(fmt::format("`{}` is not a scalar type of GLSL", name));
}

DataType DataType::vector(const DataType& scalar, std::size_t components, std::size_t size) {
  if (components == 1) return scalar;
  Type type = packed(shader::vector_type(type_of(scalar).scalar, components), type_of(scalar));
  type.size = size;
  return DataType({type});
}

DataType DataType::matrix(const DataType& column, std::size_t columns) {
  const Type& rows = type_of(column);
  return DataType({packed(shader::matrix_type(rows.scalar, columns, rows.count, shader::Layout::std430), rows)});
}

DataType DataType::array(const DataType& element, std::size_t count) {
  return DataType({packed(shader::array_type(type_of(element), count, shader::Layout::std430), type_of(element))});
}

DataType DataType::structure(std::string name, std::size_t size, const std::vector<Member>& members) {
  Type type{.kind = Type::Kind::structure, .size = size, .name = std::move(name)};
  for (const Member& member : members) type.members.push_back({member.name, member.offset, type_of(member.type)});
  return DataType({type});
}

DataType DataType::opaque(std::size_t size) { return structure(fmt::format("a type of {} bytes", size), size, {}); }

const std::string& DataType::name() const { return state_->type.name; }

AnyBuffer::AnyBuffer(const DataType& element, std::size_t count)
    : state_(std::make_shared<State>(
          State{element, std::make_shared<Memory>(Memory::output(checked_size(count, type_of(element).size)))})) {}

AnyBuffer::AnyBuffer(const DataType& element, std::span<const std::byte> contents) {
  checked_size(contents.size(), 1);
  state_ =
      std::make_shared<State>(State{element, std::make_shared<Memory>(std::vector(contents.begin(), contents.end()))});
}

AnyBuffer::AnyBuffer(const DataType& channel, const ImageLayout& layout,
                     std::optional<std::span<const std::byte>> contents) {
  const ImageShape shape = shape_of(layout);
  const std::uint64_t channels = shape.texels_before(shape.levels) * shape.format->channels;
  if (const std::string_view wanted = numeric::glsl_name(shape.format->host_scalar()); channel.name() != wanted) {
    throw InputError(
        fmt::format("the channels of {} are {} on the host, not {}", layout.format, wanted, channel.name()));
  }
  if (contents && contents->size() != 4 * channels) {
    throw InputError(
        fmt::format("the image has {} channels in all, but {} were given", channels, contents->size() / 4));
  }
  state_ = (contents ? AnyBuffer(channel, *contents) : AnyBuffer(channel, channels)).state_;
  state_->image = shape;
  if (!contents) state_->memory = std::make_shared<Memory>(Memory::image_output(size_in_bytes(), *shape.format));
}

std::size_t AnyBuffer::size_in_bytes() const { return state_->memory->size(); }
const std::byte* AnyBuffer::read_bytes() const { return state_->memory->read().data(); }
std::byte* AnyBuffer::write_bytes() { return state_->memory->write().data(); }

void AnyBuffer::fill_levels() { data::generate_mipmaps(state_->image.value(), state_->memory->write()); }

}  // namespace glparity::inline v1
