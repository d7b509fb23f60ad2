#include "harness/run/pictures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "harness/analysis/simulated/driver.hpp"
#include "harness/analysis/simulated/simulation.hpp"
#include "harness/analysis/simulated/spread.hpp"
#include "harness/data/texels.hpp"
#include "harness/judge/facts.hpp"
#include "harness/model/picture.hpp"
#include "harness/model/plan.hpp"
#include "harness/numeric/scalar.hpp"
#include "harness/run/trial.hpp"
#include "harness/runtime/job.hpp"
#include "harness/runtime/memory.hpp"
#include "harness/shader/image.hpp"

namespace glparity::run {

using model::Picture;
using numeric::Number;

namespace {

constexpr std::size_t max_pictures = 4;
constexpr std::uint64_t max_cells = std::uint64_t{96} * 96;

class Painter {
 public:
  Painter(const Outcome& outcome, const model::View& view)
      : outcome_(outcome),
        view_(view),
        shape_(view.image.value()),
        channels_(shape_.format->channels),
        actual_(bytes_of(outcome.finished.value())) {
    if (const runtime::Job* const yardstick = outcome.analysis->yardstick()) plain_ = bytes_of(*yardstick);
    picture_ = {.name = view.name,
                .format = std::string(shape_.format->name),
                .scalar = std::string(numeric::glsl_name(shape_.format->host_scalar())),
                .level = level_to_show()};
    const auto [width, height, depth] = shape_.extent_at(picture_.level);
    picture_.width = width;
    picture_.height = height * depth;
    first_ = shape_.texels_before(picture_.level);
  }

  Picture paint() && {
    for (std::uint32_t channel = 0; channel < channels_; ++channel)
      picture_.ones.push_back(data::is_normalized(*shape_.format)
                                  ? static_cast<double>(data::code_range(*shape_.format, channel).second)
                                  : 1);
    while (cells_along(picture_.width) * cells_along(picture_.height) > max_cells) ++picture_.cell;
    for (std::uint32_t y = 0; y < picture_.height; y += picture_.cell) {
      for (std::uint32_t x = 0; x < picture_.width; x += picture_.cell) add_cell(x, y);
    }
    picture_.backend = pane_of(outcome_.result.backend, actual_);
    if (!plain_.empty()) picture_.cpu = pane_of("cpu", plain_);
    if (simulated::Simulation* const simulation = plain_.empty() ? nullptr : outcome_.analysis->simulation())
      add_worst_driver(*simulation);
    if (picture_.cell == 1) picture_.pixels.clear();
    return std::move(picture_);
  }

 private:
  using Bytes = std::span<const std::byte>;

  [[nodiscard]] Bytes bytes_of(const runtime::Job& job) const { return job.memories[view_.memory]->read(); }

  [[nodiscard]] std::uint64_t cells_along(std::uint64_t pixels) const {
    return (pixels + picture_.cell - 1) / picture_.cell;
  }

  [[nodiscard]] Number word_at(Bytes bytes, std::uint64_t word) const {
    return Number::load(shape_.format->host_scalar(), &bytes[4 * word]);
  }

  [[nodiscard]] bool fails(std::uint64_t word) const {
    return std::ranges::any_of(outcome_.failed, [&](const judge::FailedWords& failed) {
      return failed.memory == view_.memory && word < failed.words.size() && failed.words[word];
    });
  }

  /// The first with a failure, or else the first that changed.
  [[nodiscard]] std::uint32_t level_to_show() const {
    const Bytes initial = bytes_of(outcome_.plan.value().job);
    for (const bool needs_failure : {true, false}) {
      for (std::uint32_t level = 0; shape_.levels > 1 && level < shape_.levels; ++level) {
        const std::uint64_t end = shape_.texels_before(level + 1) * channels_;
        for (std::uint64_t word = shape_.texels_before(level) * channels_; word < end; ++word) {
          if (needs_failure ? fails(word) : word_at(initial, word).bits != word_at(actual_, word).bits) return level;
        }
      }
    }
    return 0;
  }

  /// From `cpu`.
  [[nodiscard]] double distance_at(Bytes bytes, std::uint64_t word) const {
    return plain_.empty() ? 0
                          : simulated::distance(word_at(bytes, word), word_at(plain_, word), references::Fields::whole);
  }

  void add_cell(std::uint32_t left, std::uint32_t top) {
    std::tuple worst{false, false, -1.0};
    std::uint32_t shown = 0;
    for (std::uint32_t y = top; y < std::min(top + picture_.cell, picture_.height); ++y) {
      for (std::uint32_t x = left; x < std::min(left + picture_.cell, picture_.width); ++x) {
        const std::uint32_t pixel = (y * picture_.width) + x;
        for (std::uint64_t word = (first_ + pixel) * channels_; word < (first_ + pixel + 1) * channels_; ++word) {
          const Number value = word_at(actual_, word);
          const std::tuple rank{fails(word),
                                std::isnan(value.to_double()) && value.bits != runtime::Memory::unwritten_word,
                                distance_at(actual_, word)};
          if (rank > worst) std::tie(worst, shown) = std::pair(rank, pixel);
        }
      }
    }
    picture_.pixels.push_back(shown);
    picture_.marks += std::get<0>(worst) ? 'f' : std::get<1>(worst) ? 'n' : '.';
  }

  [[nodiscard]] Picture::Pane pane_of(std::string title, Bytes bytes) const {
    Picture::Pane pane{std::move(title)};
    for (const std::uint32_t pixel : picture_.pixels) {
      for (std::uint32_t channel = 0; channel < channels_; ++channel)
        fmt::format_to(std::back_inserter(pane.words), "{:08x}",
                       static_cast<std::uint32_t>(word_at(bytes, ((first_ + pixel) * channels_) + channel).bits));
    }
    return pane;
  }

  /// The worst has the most values that are no number where `cpu` has one, and then the largest sum of distances.
  void add_worst_driver(simulated::Simulation& simulation) {
    std::pair worst{0, 0.0};
    const std::uint64_t end = shape_.texels_before(picture_.level + 1) * channels_;
    for (const simulated::Driver& driver : simulated::drivers_for(simulated::Disturbance::legal)) {
      const Bytes bytes = bytes_of(simulation.run(driver).finished);
      std::pair sum{0, 0.0};
      for (std::uint64_t word = first_ * channels_; word < end; ++word) {
        if (const double distance = distance_at(bytes, word); std::isfinite(distance)) {
          sum.second += distance;
        } else {
          ++sum.first;
        }
      }
      if (sum <= worst) continue;
      worst = sum;
      picture_.simulated = pane_of("the worst simulated driver", bytes);
    }
  }

  const Outcome& outcome_;
  const model::View& view_;
  shader::ImageShape shape_;
  std::uint32_t channels_;
  Bytes actual_;
  Bytes plain_;
  Picture picture_;
  std::uint64_t first_ = 0;  ///< the first texel of the level
};

}  // namespace

std::vector<Picture> pictures_of(const Outcome& outcome) {
  if (!outcome.plan || !outcome.finished || !outcome.analysis) return {};
  std::vector<model::View> images = outcome.plan->buffers;
  std::erase_if(images, [&](const model::View& view) { return !view.image || !outcome.plan->job.writes(view.memory); });
  std::ranges::stable_partition(images, [&](const model::View& view) {
    return std::ranges::any_of(outcome.failed, [&](const judge::FailedWords& failed) {
      return failed.memory == view.memory && !failed.words.empty();
    });
  });
  std::vector<Picture> pictures(std::min(images.size(), max_pictures));
  for (std::size_t i = 0; i < pictures.size(); ++i) pictures[i] = Painter(outcome, images[i]).paint();
  return pictures;
}

}  // namespace glparity::run
