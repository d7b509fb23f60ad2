#include "harness/backends/driver/guards.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace glparity::driver {

namespace {

/// Not Memory::unwritten_word, so that a stray copy of an unwritten element shows too. As a float it is a NaN.
constexpr std::uint32_t guard_word = 0x7ffbadd5;

using Guard = std::array<std::uint32_t, Guarded::guard_bytes / 4>;

}  // namespace

std::optional<runtime::StrayStore> Guarded::take_stray_store(std::string_view name, std::size_t memory) {
  for (const std::int64_t start : {size_, -guard_bytes}) {
    Guard guard{};
    read(start, std::as_writable_bytes(std::span(guard)));
    const auto* const changed = std::ranges::find_if(guard, [](std::uint32_t word) { return word != guard_word; });
    if (changed == guard.end()) continue;
    write_guards();
    return runtime::StrayStore(fmt::format("a store went outside `{}`: to byte {}, where it has {} bytes", name,
                                           start + (4 * (changed - guard.begin())), size_),
                               memory);
  }
  return std::nullopt;
}

void Guarded::write_guards() {
  Guard guard{};
  guard.fill(guard_word);
  for (const std::int64_t start : {size_, -guard_bytes}) write(start, std::as_bytes(std::span(guard)));
}

}  // namespace glparity::driver
