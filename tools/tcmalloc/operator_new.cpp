// A driver's compiler allocates many small objects for each kernel, from blocks that it freed one kernel ago
// and that have left the CPU's cache since. tcmalloc spends most of its time waiting for them.
#include <dlfcn.h>

#include <cstddef>
#include <cstring>
#include <new>

/// The allocator's own `operator new`, and a hint: a block that tcmalloc hands out still starts with the address of
/// the next one of its size. With any other allocator the hint is useless, and harmless.
void* operator new(std::size_t size) {  // NOLINT(misc-new-delete-overloads): the allocator's own `delete` fits
  static const auto allocate = reinterpret_cast<void* (*)(std::size_t)>(dlsym(RTLD_NEXT, "_Znwm"));
  void* const block = allocate(size);
  if (size >= sizeof(void*)) {
    const void* next = nullptr;
    std::memcpy(static_cast<void*>(&next), block, sizeof next);
    __builtin_prefetch(next);
  }
  return block;
}
