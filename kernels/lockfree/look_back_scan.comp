// An inclusive scan in one dispatch, by decoupled look-back. Each tile publishes its own sum, and then the sum of all up
// to it. A tile that has polled `patience` times in vain adds the other's values up itself.
#include "group_scan.glsl"

#ifdef FAULT_NOT_COHERENT
#define COHERENT
#else
#define COHERENT coherent
#endif

struct Tile { uint status; uint sum; uint prefix; };
const uint has_nothing = 0u, has_sum = 1u, has_prefix = 2u;

layout(std430, binding = 0) readonly buffer Values { uint values[]; };
layout(std430, binding = 1) writeonly buffer Sums { uint sums[]; };
layout(std430, binding = 2) COHERENT buffer Tiles { uint started; Tile tiles[]; };
uniform uint count;
uniform uint patience;

shared uint own_tile;
shared uint before;

uint look_back(uint tile) {
  uint sum = 0u;
  while (tile > 0u) {
    --tile;
    uint status = has_nothing;
    for (uint polls = 0u; status == has_nothing && polls < patience; ++polls) status = atomicOr(tiles[tile].status, 0u);
    if (status == has_prefix) return sum + tiles[tile].prefix;
    if (status == has_sum) {
      sum += tiles[tile].sum;
    } else {
      for (uint k = 0u; k < group_size; ++k) sum += values[tile * group_size + k];
    }
  }
  return sum;
}

void main() {
  uint t = gl_LocalInvocationIndex;
#ifdef FAULT_TILE_BY_GROUP_ID
  if (t == 0u) own_tile = gl_WorkGroupID.x;
#else
  if (t == 0u) own_tile = atomicAdd(started, 1u);  // so all tiles before it have started
#endif
  memoryBarrierShared();
  barrier();
  uint tile = own_tile;
  uint i = tile * group_size + t;
  uint sum = group_scan(i < count ? values[i] : 0u);
  if (t == group_size - 1u) {
    tiles[tile].sum = sum;
    memoryBarrierBuffer();
    atomicExchange(tiles[tile].status, has_sum);
    before = look_back(tile);
    tiles[tile].prefix = before + sum;
    memoryBarrierBuffer();
    atomicExchange(tiles[tile].status, has_prefix);
  }
  memoryBarrierShared();
  barrier();
  if (i < count) sums[i] = before + sum;
}
