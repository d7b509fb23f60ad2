#include "harness/data/view_arrays.hpp"

#include <algorithm>

namespace glparity::data {

using numeric::Number;
using shader::Type;

namespace {

template <class Visit>
void for_each_offset(std::uint64_t offset, std::span<const ViewArray::Axis> axes, Visit& visit) {
  if (axes.empty()) return visit(offset);
  for (std::uint64_t i = 0; i < axes[0].count; ++i)
    for_each_offset(offset + (i * axes[0].stride), axes.subspan(1), visit);
}

void add_arrays(ViewArray array, const Type& type, std::vector<ViewArray>& arrays) {
  if (type.kind == Type::Kind::structure) {
    for (const shader::Member& member : type.members) {
      add_arrays({array.name + "." + member.name, array.type, array.offset + member.offset, array.axes}, member.type,
                 arrays);
    }
  } else if (type.kind != Type::Kind::scalar) {
    array.axes.push_back({type.count, type.stride});
    add_arrays(std::move(array), type.element(), arrays);
  } else {
    array.type = type.scalar;
    arrays.push_back(std::move(array));
  }
}

/// The texels of an image's first level.
std::vector<ViewArray::Axis> texel_axes(const shader::ImageShape& shape, std::uint64_t texel_bytes) {
  std::vector<ViewArray::Axis> axes;
  const std::uint32_t count = shader::spatial_axes(shape.dimension) + (shader::is_layered(shape.dimension) ? 1 : 0);
  for (std::uint32_t axis = 0; axis < count; ++axis) {
    axes.insert(axes.begin(), {shape.extent.at(axis), texel_bytes});
    texel_bytes *= shape.extent.at(axis);
  }
  return axes;
}

}  // namespace

std::uint64_t ViewArray::size() const {
  std::uint64_t count = 1;
  for (const Axis& axis : axes) count *= axis.count;
  return count;
}

std::string ViewArray::to_npy(std::span<const std::byte> memory) const {
  std::vector<std::uint64_t> shape(axes.size());
  std::ranges::transform(axes, shape.begin(), &Axis::count);
  std::string bytes = npy_header(type, shape);
  const std::size_t width = type == numeric::Scalar::boolean ? 1 : numeric::size_of(type);
  auto append = [&](std::uint64_t at) {
    const Number number = Number::load(type, &memory[at]);
    bytes.append(reinterpret_cast<const char*>(&number.bits), width);
  };
  for_each_offset(offset, axes, append);
  return bytes;
}

void ViewArray::fill(std::span<std::byte> memory, const NpyArray& array) const {
  std::uint64_t index = 0;
  auto store = [&](std::uint64_t at) {
    // Any word but 0 is `true`, and stays as it is.
    if (const Number number{type, array.stored_at(index++).bits}; number != Number::load(type, &memory[at]))
      number.store(&memory[at]);
  };
  for_each_offset(offset, axes, store);
}

std::string file_stem_of(const model::View& view) {
  std::string name = view.name;
  std::ranges::replace(name, '/', '_');
  return name;
}

std::vector<ViewArray> arrays_of(const model::View& view) {
  std::vector<ViewArray> arrays;
  ViewArray whole{.name = file_stem_of(view), .offset = view.offset};
  const bool has_rows = view.image && view.image->levels == 1;
  if (has_rows) whole.axes = texel_axes(*view.image, view.type.stride);
  add_arrays(std::move(whole), has_rows ? view.type.element() : view.type, arrays);
  return arrays;
}

}  // namespace glparity::data
