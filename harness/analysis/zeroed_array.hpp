#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <memory>
#include <new>

namespace glparity {

/// An array that starts as zero bytes, and takes memory only for the parts that are written.
template <class T>
class ZeroedArray {
 public:
  ZeroedArray() = default;
  explicit ZeroedArray(std::size_t count) : elements_(nullptr, Unmap{(count + 1) * sizeof(T)}) {
    const std::size_t bytes = elements_.get_deleter().bytes;
    void* const pages =
        mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (pages == MAP_FAILED) throw std::bad_alloc();
    madvise(pages, bytes, MADV_HUGEPAGE);  // faults on small pages would cost more than the analysis itself
    elements_.reset(static_cast<T*>(pages));
  }

  [[nodiscard]] T* data() const { return elements_.get(); }
  T& operator[](std::size_t index) const { return data()[index]; }

 private:
  struct Unmap {
    std::size_t bytes;
    void operator()(T* pages) const { munmap(pages, bytes); }
  };

  std::unique_ptr<T, Unmap> elements_;
};

}  // namespace glparity
