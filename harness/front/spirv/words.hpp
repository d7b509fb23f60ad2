#pragma once

// A module as it is encoded.

#include <functional>
#include <span>

#include "harness/front/spirv/tools.hpp"

namespace glparity::spirv {

/// SPIR-V 1.6, section 2.3.
inline constexpr std::size_t header_words = 5;
inline constexpr std::size_t bound_word = 3;  ///< of the header: above every id

using Operands = std::span<const std::uint32_t>;

/// Shows `visit` each instruction, with all words after its first. Stops at one that is cut short.
inline void for_each_instruction(const Words& words, const std::function<void(spv::Op, Operands)>& visit) {
  for (std::size_t at = header_words; at < words.size();) {
    const std::size_t size = words[at] >> spv::WordCountShift;
    if (size == 0 || size > words.size() - at) return;
    visit(spv::Op{words[at] & spv::OpCodeMask}, std::span(words).subspan(at + 1, size - 1));
    at += size;
  }
}

inline void append(Words& words, spv::Op op, Operands operands) {
  words.push_back(static_cast<std::uint32_t>((operands.size() + 1) << spv::WordCountShift) |
                  static_cast<std::uint32_t>(op));
  words.insert(words.end(), operands.begin(), operands.end());
}

/// The module with what `write` appends for each instruction.
inline Words rewritten(const Words& words, const std::function<void(Words& out, spv::Op, Operands)>& write) {
  Words out(words.begin(), words.begin() + header_words);
  for_each_instruction(words, [&](spv::Op op, Operands operands) { write(out, op, operands); });
  return out;
}

}  // namespace glparity::spirv
