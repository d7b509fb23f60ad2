#include "harness/exec/lane_kernels.hpp"

#if defined(__x86_64__)
#include <emmintrin.h>
#endif

#include <algorithm>
#include <array>

#include "harness/exec/multiversion.hpp"

namespace glparity::exec {
namespace {

/// Half a chunk, which GCC maps to one AVX2 register or two of SSE2 or NEON.
using Words = std::uint32_t __attribute__((vector_size(32)));
using Quarter = std::uint32_t __attribute__((vector_size(16), may_alias));
constexpr std::size_t half = chunk_lanes / 2;

bool is_zero(const Words& words) {
  const auto* const quarters = reinterpret_cast<const Quarter*>(&words);
  const auto pair = std::bit_cast<std::array<std::uint64_t, 2>>(quarters[0] | quarters[1]);
  return (pair[0] | pair[1]) == 0;
}

bool are_all_set(const std::array<std::uint32_t, chunk_lanes>& masks) {
  const auto halves = std::bit_cast<std::array<Words, 2>>(masks);
  return is_zero(~(halves[0] & halves[1]));
}

/// True if the chunk holds `first`, `first + step`, ...
bool is_progression(const std::uint32_t* values, std::uint32_t step) {
  const Words expected = (Words{0, 1, 2, 3, 4, 5, 6, 7} * step) + values[0];
  Words lower;
  Words upper;
  std::memcpy(&lower, values, sizeof lower);  // the tables of lane numbers are not aligned for vectors
  std::memcpy(&upper, values + half, sizeof upper);
  return is_zero((lower ^ expected) | (upper ^ (expected + (step * 8))));
}

/// Finds the chunks whose addresses are evenly spaced and inside, which need no gather.
struct Run {
  std::uint32_t* start = nullptr;
  std::uint32_t step = 0;
};

Run run_of(const MemoryAccess& access, const Storage& storage, const std::uint32_t* index, std::size_t first) {
  const std::uint32_t index_step = index[1] - index[0];
  if (index_step > 1 || !is_progression(index, index_step)) return {};
  const std::uint64_t word = access.word_of(index[0]);
  const std::uint32_t word_step = index_step * access.word_stride;
  if (word + (std::uint64_t{word_step} * (chunk_lanes - 1)) >= storage.size) return {};
  if (storage.bases == nullptr) return {storage.words + word, word_step};
  // The bases are the lane's own number, or rise with its group.
  const std::uint32_t* const bases = storage.bases + first;
  const bool per_lane = storage.stride != 1;
  if (!per_lane && bases[0] != bases[chunk_lanes - 1]) return {};
  return {storage.words + (word * storage.stride) + bases[0], (word_step * storage.stride) + (per_lane ? 1 : 0)};
}

/// The addresses of a chunk, and for each lane all ones if it is inside. Those outside get address 0.
void addresses_of(const MemoryAccess& access, const Storage& storage, const std::uint32_t* index, std::size_t first,
                  std::uint32_t* __restrict addresses, std::uint32_t* __restrict inside) {
  static constexpr std::array<std::uint32_t, chunk_lanes> no_bases{};
  const std::uint32_t* const bases = storage.bases == nullptr ? no_bases.data() : storage.bases + first;
#pragma GCC unroll 4
  for (std::size_t lane = 0; lane < chunk_lanes; ++lane) {
    const std::uint32_t word = access.word_of(index[lane]);
    inside[lane] = word < storage.size ? ~0U : 0;
    addresses[lane] = ((word * storage.stride) + bases[lane]) & inside[lane];
  }
}

void load_narrow(std::byte* out, const MemoryAccess& access, Chunks chunks) {
  const Storage storage = access.storage;
  const Register indices = access.index;
  for (const Chunk chunk : chunks) {
    std::uint32_t* __restrict const to = reinterpret_cast<std::uint32_t*>(out) + chunk.first;
    const auto* const index = indices.from<std::uint32_t>(chunk.first);
    const Run run = run_of(access, storage, index, chunk.first);
    if (run.start != nullptr && run.step == 1 && chunk.bits == whole_chunk) {
      std::memcpy(to, run.start, sizeof(std::uint32_t) * chunk_lanes);
    } else if (run.start != nullptr && run.step == 0) {
      std::fill_n(to, chunk_lanes, *run.start);
    } else if (run.start != nullptr && chunk.bits == whole_chunk) {
      for (std::size_t lane = 0; lane < chunk_lanes; ++lane) to[lane] = run.start[lane * run.step];
    } else if (storage.size == 0) {
      std::fill_n(to, chunk_lanes, 0);
    } else {
      // Lanes that are off read nothing: another thread may be writing there.
      std::array<std::uint32_t, chunk_lanes> addresses;
      std::array<std::uint32_t, chunk_lanes> inside;
      addresses_of(access, storage, index, chunk.first, addresses.data(), inside.data());
      const auto read = [&](std::size_t lane) { to[lane] = storage.words[addresses[lane]] & inside[lane]; };
      if (chunk.bits == whole_chunk) {
        for (std::size_t lane = 0; lane < chunk_lanes; ++lane) read(lane);
      } else {
        for_each_lane(std::array{Chunk{0, chunk.bits}}, read);
      }
    }
  }
}

void store_narrow(const Register& data, const MemoryAccess& access, Chunks chunks) {
  const Storage storage = access.storage;
  const Register indices = access.index;
  for (const Chunk chunk : chunks) {
    const auto* const from = data.from<std::uint32_t>(chunk.first);
    const auto* const index = indices.from<std::uint32_t>(chunk.first);
    const std::array lanes{Chunk{0, chunk.bits}};
    const Run run = run_of(access, storage, index, chunk.first);
    if (run.start != nullptr && run.step == 1 && chunk.bits == whole_chunk) {
      std::memcpy(run.start, from, sizeof(std::uint32_t) * chunk_lanes);
    } else if (run.start != nullptr) {
      for_each_lane(lanes, [&](std::size_t lane) { run.start[lane * run.step] = from[lane]; });
    } else {
      std::array<std::uint32_t, chunk_lanes> addresses;
      std::array<std::uint32_t, chunk_lanes> inside;
      addresses_of(access, storage, index, chunk.first, addresses.data(), inside.data());
      for_each_lane(lanes, [&](std::size_t lane) {
        if (inside[lane] != 0) storage.words[addresses[lane]] = from[lane];
      });
    }
  }
}

Touch* list_words(Touch* out, const MemoryAccess& access, Chunks chunks) {
  for (const Chunk chunk : chunks) {
    std::array<std::uint32_t, chunk_lanes> addresses;
    std::array<std::uint32_t, chunk_lanes> inside;
    addresses_of(access, access.storage, access.index.from<std::uint32_t>(chunk.first), chunk.first, addresses.data(),
                 inside.data());
    if (chunk.bits == whole_chunk && are_all_set(inside)) {
      for (std::uint32_t lane = 0; lane < chunk_lanes; ++lane) out[lane] = {chunk.first + lane, addresses[lane]};
      out += chunk_lanes;
      continue;
    }
    for_each_lane(std::array{Chunk{0, chunk.bits}}, [&](std::uint32_t lane) {
      if (inside[lane] != 0) *out++ = {chunk.first + lane, addresses[lane]};
    });
  }
  return out;
}

using Four = std::uint32_t __attribute__((vector_size(16), aligned(4), may_alias));

[[gnu::always_inline]] inline void transpose(Four& a, Four& b, Four& c, Four& d) {
  const Four ab_lower = __builtin_shufflevector(a, b, 0, 4, 1, 5);
  const Four ab_upper = __builtin_shufflevector(a, b, 2, 6, 3, 7);
  const Four cd_lower = __builtin_shufflevector(c, d, 0, 4, 1, 5);
  const Four cd_upper = __builtin_shufflevector(c, d, 2, 6, 3, 7);
  a = __builtin_shufflevector(ab_lower, cd_lower, 0, 1, 4, 5);
  b = __builtin_shufflevector(ab_lower, cd_lower, 2, 3, 6, 7);
  c = __builtin_shufflevector(ab_upper, cd_upper, 0, 1, 4, 5);
  d = __builtin_shufflevector(ab_upper, cd_upper, 2, 3, 6, 7);
}

/// Calls `together(first lane, addresses)` for each whole chunk whose lanes have all four words inside, and
/// `alone(word, access, chunk)` for each word of the others.
template <class Together, class Alone>
void for_each_four(const MemoryAccess& access, Chunks chunks, Together together, Alone alone) {
  // The addresses of several chunks come first, so that no access waits for its own.
  constexpr std::size_t stretch = 16;
  const MemoryAccess own = access;
  Storage starts = own.storage;
  starts.size -= std::min(starts.size, 3U);
  for (std::size_t start = 0; start < chunks.size(); start += stretch) {
    const Chunks some = chunks.subspan(start, std::min(stretch, chunks.size() - start));
    std::array<std::array<std::uint32_t, chunk_lanes>, stretch> addresses;
    std::array<std::array<std::uint32_t, chunk_lanes>, stretch> inside;
    std::array<std::uint32_t, chunk_lanes> always_inside;
    always_inside.fill(~0U);
    for (std::size_t i = 0; i < some.size(); ++i) {
      addresses_of(own, starts, own.index.from<std::uint32_t>(some[i].first), some[i].first, addresses[i].data(),
                   inside[i].data());
#pragma GCC unroll 4
      for (std::size_t lane = 0; lane < chunk_lanes; ++lane) always_inside[lane] &= inside[i][lane];
    }
    const bool are_all_inside = are_all_set(always_inside);
    for (std::size_t i = 0; i < some.size(); ++i) {
      if (some[i].bits == whole_chunk && (are_all_inside || are_all_set(inside[i]))) {
        together(some[i].first, addresses[i]);
        continue;
      }
      MemoryAccess one = own;
      for (std::size_t word = 0; word < 4; ++word, ++one.first_word) alone(word, one, some.subspan(i, 1));
    }
  }
}

void load_four(const std::array<std::byte*, 4>& results, const MemoryAccess& access, Chunks chunks) {
  const std::array out = results;
  const std::uint32_t* const words = access.storage.words;
  const auto together = [&](std::size_t first, const std::array<std::uint32_t, chunk_lanes>& addresses) {
    for (std::size_t lane = 0; lane < chunk_lanes; lane += 4) {
      const auto row = [&](std::size_t i) -> Four {
        return *reinterpret_cast<const Four*>(words + addresses[lane + i]);
      };
      const auto column = [&](std::size_t i) { return reinterpret_cast<Four*>(out[i]) + ((first + lane) / 4); };
      Four a = row(0);
      Four b = row(1);
      Four c = row(2);
      Four d = row(3);
      transpose(a, b, c, d);
      *column(0) = a;
      *column(1) = b;
      *column(2) = c;
      *column(3) = d;
    }
  };
  for_each_four(access, chunks, together,
                [&](std::size_t word, const MemoryAccess& one, Chunks chunk) { load_narrow(out[word], one, chunk); });
}

void store_four(const std::array<Register, 4>& operands, const MemoryAccess& access, Chunks chunks) {
  const std::array data = operands;
  std::uint32_t* const words = access.storage.words;
  const auto together = [&](std::size_t first, const std::array<std::uint32_t, chunk_lanes>& addresses) {
    for (std::size_t lane = 0; lane < chunk_lanes; lane += 4) {
      const auto column = [&](std::size_t i) -> Four {
        return *reinterpret_cast<const Four*>(data[i].from<std::uint32_t>(first) + lane);
      };
      const auto row = [&](std::size_t i) { return reinterpret_cast<Four*>(words + addresses[lane + i]); };
      Four a = column(0);
      Four b = column(1);
      Four c = column(2);
      Four d = column(3);
      transpose(a, b, c, d);
      *row(0) = a;
      *row(1) = b;
      *row(2) = c;
      *row(3) = d;
    }
  };
  for_each_four(access, chunks, together,
                [&](std::size_t word, const MemoryAccess& one, Chunks chunk) { store_narrow(data[word], one, chunk); });
}

/// For the types that are no word, a lane at a time. A register holds them as a `T`.
template <class T>
void load_each(std::byte* out, const MemoryAccess& access, Chunks chunks) {
  for_each_lane(chunks, [&](std::size_t lane) {
    const std::uint32_t address = access.address(lane);
    reinterpret_cast<T*>(out)[lane] =
        address == MemoryAccess::outside ? 0 : static_cast<T>(access.storage.load(access.location(address)).bits);
  });
}

template <class T>
void store_each(const Register& data, const MemoryAccess& access, Chunks chunks) {
  for_each_lane(chunks, [&](std::size_t lane) {
    const std::uint32_t address = access.address(lane);
    if (address != MemoryAccess::outside) access.storage.store(access.location(address), data.at<T>(lane));
  });
}

template <class T>
void copy(std::byte* out, const Register& from, Chunks chunks) {
  const Register source = from;
  for (const Chunk chunk : chunks) {
    std::memcpy(out + (chunk.first * sizeof(T)), source.from<T>(chunk.first), sizeof(T) * chunk_lanes);
  }
}

template <class T>
void blend(std::byte* out, const Register& from, Chunks chunks) {
  static constexpr std::array<T, chunk_lanes> lane_bits = [] {
    std::array<T, chunk_lanes> bits{};
    for (std::size_t lane = 0; lane < chunk_lanes; ++lane) bits[lane] = T{1} << lane;
    return bits;
  }();
  const Register source = from;
  for (const Chunk chunk : chunks) {
    T* const to = reinterpret_cast<T*>(out) + chunk.first;
    const T* const values = source.from<T>(chunk.first);
#pragma GCC unroll 4
    GLPARITY_INDEPENDENT_LANES
    for (std::size_t lane = 0; lane < chunk_lanes; ++lane) {
      const T taken = (lane_bits[lane] & chunk.bits) != 0 ? ~T{0} : 0;
      to[lane] = (values[lane] & taken) | (to[lane] & ~taken);
    }
  }
}

std::uint16_t true_bits(const std::uint32_t* bools) {
#if defined(__x86_64__)
  const auto quarter = [bools](std::size_t i) { return _mm_loadu_si128(reinterpret_cast<const __m128i*>(bools) + i); };
  const __m128i bytes =
      _mm_packs_epi16(_mm_packs_epi32(quarter(0), quarter(1)), _mm_packs_epi32(quarter(2), quarter(3)));
  return static_cast<std::uint16_t>(_mm_movemask_epi8(_mm_cmpgt_epi8(bytes, _mm_setzero_si128())));
#else
  unsigned bits = 0;
  for (std::size_t lane = 0; lane < chunk_lanes; ++lane) bits |= (bools[lane] & 1) << lane;
  return static_cast<std::uint16_t>(bits);
#endif
}

void split(const Register& condition, Chunks chunks, Mask& yes, Mask& no) {
  const Register bools = condition;
  if (bools.is_uniform()) {
    const bool holds = bools.at<std::uint32_t>(0) != 0;
    (holds ? yes : no).assign(chunks.begin(), chunks.end());
    return (holds ? no : yes).clear();
  }
  // Mostly all lanes agree, and then the mask is only copied.
  const auto first_doubt = std::ranges::find_if(chunks, [&bools](Chunk chunk) {
    return (true_bits(bools.from<std::uint32_t>(chunk.first)) & chunk.bits) != chunk.bits;
  });
  yes.assign(chunks.begin(), chunks.end());
  no.resize(chunks.end() - first_doubt);
  Chunk* next_yes = yes.data() + (first_doubt - chunks.begin());
  Chunk* next_no = no.data();
  for (const Chunk chunk : Chunks(first_doubt, chunks.end())) {
    const auto bits = static_cast<std::uint16_t>(true_bits(bools.from<std::uint32_t>(chunk.first)) & chunk.bits);
    *next_yes = {chunk.first, bits};
    *next_no = {chunk.first, static_cast<std::uint16_t>(bits ^ chunk.bits)};
    next_yes += bits != 0 ? 1 : 0;
    next_no += bits != chunk.bits ? 1 : 0;
  }
  yes.resize(next_yes - yes.data());
  no.resize(next_no - no.data());
}

}  // namespace

LaneKernels lane_kernels(InstructionSet set) {
  return {{Multiversion<load_narrow>::of(set), Multiversion<store_narrow>::of(set),
           Multiversion<copy<std::uint32_t>>::of(set), Multiversion<blend<std::uint32_t>>::of(set)},
          {load_each<std::uint64_t>, store_each<std::uint64_t>, Multiversion<copy<std::uint64_t>>::of(set),
           Multiversion<blend<std::uint64_t>>::of(set)},
          {load_each<std::uint32_t>, store_each<std::uint32_t>, Multiversion<copy<std::uint32_t>>::of(set),
           Multiversion<blend<std::uint32_t>>::of(set)},
          Multiversion<split>::of(set),
          Multiversion<load_four>::of(set),
          Multiversion<store_four>::of(set),
          Multiversion<list_words>::of(set)};
}

}  // namespace glparity::exec
