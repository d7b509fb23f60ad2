#include "harness/plan/rectangles.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "harness/backends/cpu/cpu_backend.hpp"
#include "harness/base/errors.hpp"

namespace glparity::plan {

using runtime::Job;
using runtime::Launch;
using shader::Raster;

namespace {

using ClipCorners = std::array<std::array<float, 4>, 4>;

constexpr ClipCorners whole_viewport{{{-1, -1, 0, 1}, {1, -1, 0, 1}, {-1, 1, 0, 1}, {1, 1, 0, 1}}};

/// Drivers put vertices on a grid of so many steps to a pixel. GL allows as few as `least_steps`.
constexpr double usual_steps = 256;
constexpr double least_steps = 16;
/// GL gives interpolation no bound. This is 4 ULP of the largest corner for each rectangle's length from the origin,
/// where drivers anchor their planes.
constexpr double interpolation_error = 0x1p-21;

[[noreturn]] void need_rasteriser(std::string_view why) {
  throw Unsupported(fmt::format("needs a general rasteriser: {}", why));
}

/// The first pixel whose centre lies beyond an edge.
std::uint32_t pixel_after(double edge, std::uint32_t size) {
  if (edge > 0 && edge < size && std::fabs(edge - std::floor(edge) - 0.5) < 1 / least_steps)
    need_rasteriser("an edge of the rectangle goes through the centres of pixels");
  return static_cast<std::uint32_t>(std::clamp<double>(std::round(edge), 0, size));
}

Raster raster_of(const ClipCorners& corners, const std::array<std::uint32_t, 2>& size, bool depth_from_zero) {
  Raster raster{.inverse_w = 1 / corners[0][3], .height = size[1]};
  std::array<std::array<double, 2>, 4> at{};
  bool is_on_pixels = true;
  for (std::size_t i = 0; i < 4; ++i) {
    const double w = corners[i][3];
    if (!(w > 0) || w != corners[0][3]) need_rasteriser("gl_Position.w is not one positive number at all corners");
    const double depth = depth_from_zero ? corners[i][2] / w : ((corners[i][2] / w) + 1) / 2;
    if (!(depth >= 0 && depth <= 1)) need_rasteriser("a corner lies beyond the near or the far plane");
    raster.depths[i] = static_cast<float>(depth);
    for (std::size_t axis = 0; axis < 2; ++axis) {
      const double exact = ((corners[i][axis] / w) + 1) / 2 * size[axis];
      at[i][axis] = std::round(exact * usual_steps) / usual_steps;
      is_on_pixels = is_on_pixels && exact == std::round(exact) && exact >= 0 && exact <= size[axis];
    }
  }
  // s goes from corner 0 to 1 along one axis, and t from 0 to 2 along the other.
  const std::size_t s_axis = at[0][1] == at[1][1] ? 0 : 1;
  const std::size_t t_axis = 1 - s_axis;
  if (at[0][t_axis] != at[1][t_axis] || at[2][t_axis] != at[3][t_axis] || at[0][s_axis] != at[2][s_axis] ||
      at[1][s_axis] != at[3][s_axis] || !std::isfinite(at[0][0] + at[0][1] + at[3][0] + at[3][1])) {
    need_rasteriser("the vertex shader does not put the four corners on an upright rectangle");
  }
  const auto [left, right] = std::minmax(at[0][0], at[3][0]);
  const auto [bottom, top] = std::minmax(at[0][1], at[3][1]);
  if (left == right || bottom == top) return raster;
  raster.pixels = {pixel_after(left, size[0]), pixel_after(bottom, size[1]), pixel_after(right, size[0]),
                   pixel_after(top, size[1])};

  double reach = 0;
  for (const auto& [plane, axis] : {std::pair{0, s_axis}, {1, t_axis}}) {
    const double length = at[3][axis] - at[0][axis];
    raster.planes.at(plane).at(axis) = 1 / length;
    raster.planes.at(plane)[2] = (0.5 - at[0][axis]) / length;
    reach += std::max<double>(size[axis] / std::fabs(length), 1);
    if (!is_on_pixels) raster.error_by_slope += static_cast<float>(1 / (usual_steps * std::fabs(length)));
  }
  raster.error_by_size = static_cast<float>(interpolation_error * reach);
  raster.is_front_facing = ((right == at[3][0]) == (top == at[3][1])) == (s_axis == 0) ? 1 : 0;
  return raster;
}

/// Where the vertex shader at `step` puts the corners. The steps before it must have their rasters.
ClipCorners positions_at(const Job& job, std::size_t step) {
  const auto& vertex = std::get<Launch>(job.steps[step]);
  const auto end = job.steps.begin() + static_cast<std::ptrdiff_t>(step);
  Job part{job.memories, {job.steps.begin(), end}};
  const auto is_changed = [&part](const runtime::Binding& input) { return input.memory && part.writes(*input.memory); };
  if (std::ranges::none_of(vertex.bindings, is_changed)) part.steps.clear();
  part.steps.emplace_back(vertex);
  part = part.clone();
  cpu::make_cpu_backend({.threads = 1})->run(part);

  const std::vector<shader::Resource>& resources = vertex.module->resources;
  const auto position = std::ranges::find(resources, "gl_Position", &shader::Resource::name);
  if (position == resources.end() || !position->written)
    need_rasteriser("the vertex shader does not write gl_Position");
  ClipCorners corners{};
  std::memcpy(corners.data(),
              part.memories[vertex.bindings[position - resources.begin()].memory.value()]->read().data(),
              sizeof corners);
  return corners;
}

}  // namespace

void place_rectangles(Job& job) {
  const Launch* before = nullptr;
  for (std::size_t step = 0; step < job.steps.size(); ++step) {
    auto* const launch = std::get_if<Launch>(&job.steps[step]);
    const bool is_fed = before != nullptr && before->feeds_next;
    before = launch;
    if (launch == nullptr || !launch->drawing) continue;
    const Raster raster = raster_of(is_fed ? positions_at(job, step - 1) : whole_viewport, launch->drawing->size,
                                    is_fed && launch->module->vulkan);
    const auto [x, y, x_end, y_end] = launch->drawing->pixels = raster.pixels;
    launch->groups = {((x_end + 1) / 2) - (x / 2), ((y_end + 1) / 2) - (y / 2), 1};
    std::memcpy(job.memories[launch->bindings.back().memory.value()]->write().data(), &raster, sizeof raster);
  }
}

}  // namespace glparity::plan
