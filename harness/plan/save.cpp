#include "harness/plan/save.hpp"

#include <cstdint>
#include <fstream>

#include "harness/base/errors.hpp"
#include "harness/data/png.hpp"
#include "harness/data/view_arrays.hpp"

namespace glparity::plan {

void save_buffers(const model::Plan& plan, const runtime::Job& finished, const std::filesystem::path& directory) {
  std::error_code error;
  std::filesystem::create_directories(directory, error);
  if (error) throw InputError(directory.string(), 0, "cannot create this folder: " + error.message());
  for (const model::View& view : plan.buffers) {
    // libpng takes no more rows or columns.
    constexpr std::uint64_t longest = 1'000'000;
    if (view.image && view.image->extent[0] <= longest &&
        view.image->texels_before(1) / view.image->extent[0] <= longest)
      data::write_png(directory / (data::arrays_of(view).front().name + ".png"), *view.image,
                      finished.memories[view.memory]->read());
    for (const data::ViewArray& array : data::arrays_of(view)) {
      const std::filesystem::path path = directory / (array.name + ".npy");
      std::ofstream out(path, std::ios::binary);
      out << array.to_npy(finished.memories[view.memory]->read());
      if (!out.flush())
        throw InputError(path.string(), 0, "cannot write this file; check the folder's permissions and space");
    }
  }
}

}  // namespace glparity::plan
