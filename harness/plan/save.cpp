#include "harness/plan/save.hpp"

#include <algorithm>
#include <fstream>

#include "harness/base/errors.hpp"
#include "harness/data/npy.hpp"

namespace glparity::plan {

using shader::Type;

namespace {

/// One axis of an array of scalars.
struct Axis {
  std::uint64_t count;
  std::uint64_t stride;
};

void write_scalars(std::ostream& out, const std::byte* at, numeric::Scalar type, std::span<const Axis> axes) {
  if (axes.empty()) {
    const numeric::Number number = numeric::Number::load(type, at);
    out.write(reinterpret_cast<const char*>(&number.bits),
              type == numeric::Scalar::boolean ? 1 : numeric::size_of(type));
    return;
  }
  for (std::uint64_t i = 0; i < axes[0].count; ++i)
    write_scalars(out, at + (i * axes[0].stride), type, axes.subspan(1));
}

void save(const std::filesystem::path& stem, const std::byte* at, const Type& type, std::vector<Axis> axes) {
  if (type.kind == Type::Kind::structure) {
    for (const shader::Member& member : type.members) {
      save(stem.string() + "." + member.name, at + member.offset, member.type, axes);
    }
  } else if (type.kind != Type::Kind::scalar) {
    axes.push_back({type.count, type.stride});
    save(stem, at, type.element(), std::move(axes));
  } else {
    std::vector<std::uint64_t> shape(axes.size());
    std::ranges::transform(axes, shape.begin(), &Axis::count);
    const std::string path = stem.string() + ".npy";
    std::ofstream out(path, std::ios::binary);
    out << data::npy_header(type.scalar, shape);
    write_scalars(out, at, type.scalar, axes);
    if (!out.flush()) throw InputError(path, 0, "cannot write this file; check the folder's permissions and space");
  }
}

/// The texels of an image's first level, the slowest axis first, as NumPy users index images.
std::vector<Axis> image_axes(const shader::ImageShape& shape, std::uint64_t texel_bytes) {
  std::vector<Axis> axes;
  const std::uint32_t count = shader::spatial_axes(shape.dimension) + (shader::is_layered(shape.dimension) ? 1 : 0);
  for (std::uint32_t axis = 0; axis < count; ++axis) {
    axes.insert(axes.begin(), {shape.extent.at(axis), texel_bytes});
    texel_bytes *= shape.extent.at(axis);
  }
  return axes;
}

}  // namespace

void save_buffers(const model::Plan& plan, const runtime::Job& finished, const std::filesystem::path& directory) {
  std::error_code error;
  std::filesystem::create_directories(directory, error);
  if (error) throw InputError(directory.string(), 0, "cannot create this folder: " + error.message());
  for (const model::View& view : plan.buffers) {
    std::string name = view.name;
    std::ranges::replace(name, '/', '_');
    const std::byte* const at = finished.memories[view.memory]->read().data() + view.offset;
    if (view.image && view.image->levels == 1) {
      save(directory / name, at, view.type.element(), image_axes(*view.image, view.type.stride));
    } else {
      save(directory / name, at, view.type, {});
    }
  }
}

}  // namespace glparity::plan
