#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace glparity::model {

/// One level of an image that a case wrote, for the HTML report. The layers of an array lie one below another.
///
/// It is cut into square cells. Each shows one pixel: one that fails, else a NaN, else the one that differs most.
struct Picture {
  /// The values of one run: for each cell and channel, the 32-bit word in eight hex digits.
  struct Pane {
    std::string title;
    std::string words;
  };

  std::string name;
  std::string format;
  std::string scalar;        ///< the type of a word
  std::vector<double> ones;  ///< by channel, the value that is shown at full brightness
  std::uint32_t level = 0;
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  std::uint32_t cell = 1;             ///< its side, in pixels
  std::vector<std::uint32_t> pixels;  ///< by cell, y * width + x; empty if each pixel is a cell
  std::string marks;                  ///< by cell: `f` if it fails, else `n` for a NaN, else `.`
  Pane backend;
  Pane cpu;        ///< empty if it cannot run the case
  Pane simulated;  ///< the one that is furthest from `cpu`; empty if none differs
};

}  // namespace glparity::model
