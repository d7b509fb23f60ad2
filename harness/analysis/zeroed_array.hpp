#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <cstdlib>
#include <memory>
#include <new>

namespace glparity::analysis {

/// An array that starts as zero bytes, and takes memory only for the parts that are written.
template <class T>
class ZeroedArray {
 public:
  ZeroedArray() = default;
  explicit ZeroedArray(std::size_t count) : elements_(nullptr, Release{(count + 1) * sizeof(T)}) {
    static_assert(alignof(T) <= alignof(std::max_align_t));
    const std::size_t bytes = elements_.get_deleter().bytes;
    if (bytes < least_mapped_bytes) {
      elements_.reset(static_cast<T*>(std::calloc(bytes, 1)));
      if (!elements_) throw std::bad_alloc();
      return;
    }
    void* const pages =
        mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (pages == MAP_FAILED) throw std::bad_alloc();
    madvise(pages, bytes, MADV_HUGEPAGE);  // faults on small pages would cost more than the analysis itself
    elements_.reset(static_cast<T*>(pages));
  }

  [[nodiscard]] T* data() const { return elements_.get(); }
  T& operator[](std::size_t index) const { return data()[index]; }

 private:
  /// Below this, zeroing it all costs less than the calls into the kernel.
  static constexpr std::size_t least_mapped_bytes = 64 << 10;

  struct Release {
    std::size_t bytes;
    void operator()(T* pages) const {
      if (bytes < least_mapped_bytes) return std::free(pages);
      munmap(pages, bytes);
    }
  };

  std::unique_ptr<T, Release> elements_;
};

}  // namespace glparity::analysis
