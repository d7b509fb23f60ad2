#include "harness/runtime/memory.hpp"

#include <sys/mman.h>

#include <cstring>

namespace glparity::runtime {
namespace {

/// Gives the kernel advice on the huge pages that lie wholly inside.
void advise(void* start, std::size_t size, int advice) {
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  if (std::align(huge_page, huge_page, start, size) != nullptr) madvise(start, size / huge_page * huge_page, advice);
}

/// Empty, with room for `size` bytes. On small pages, touching a large buffer would cost more than filling it.
std::vector<std::byte> room_for(std::size_t size) {
  std::vector<std::byte> bytes;
  bytes.reserve(size);
  advise(bytes.data(), size, MADV_HUGEPAGE);
  return bytes;
}

}  // namespace

std::vector<std::byte> zeroed_bytes(std::size_t size) {
  std::vector<std::byte> bytes = room_for(size);
  bytes.resize(size);
  return bytes;
}

Memory::Memory(std::vector<std::byte> contents, std::vector<Rounding> roundings) : host_(std::move(contents)) {
  if (!roundings.empty()) roundings_ = std::make_shared<const std::vector<Rounding>>(std::move(roundings));
}

Memory Memory::output(std::size_t size) {
  Memory memory{zeroed_bytes(size)};
  for (std::size_t at = 0; at + 4 <= size; at += 4) std::memcpy(&memory.host_[at], &unwritten_word, 4);
  if (size % 4 != 0) std::memcpy(&memory.host_[size / 4 * 4], &unwritten_word, size % 4);
  memory.has_contents_ = false;
  return memory;
}

Memory Memory::image_output(std::size_t size, const shader::ImageFormat& format) {
  if (format.bits[0] == 32) return output(size);
  Memory memory{zeroed_bytes(size)};
  // Kernels write to clones. These pages still read as zeros, and take no memory.
  advise(memory.host_.data(), size, MADV_DONTNEED);
  memory.has_contents_ = false;
  return memory;
}

Memory Memory::clone() {
  read();
  Memory copy{room_for(host_.size())};
  copy.host_.assign(host_.begin(), host_.end());
  copy.has_contents_ = has_contents_;
  copy.roundings_ = roundings_;
  return copy;
}

std::span<const std::byte> Memory::read() {
  if (newest_ == Side::device) {
    device_->download(host_);
    newest_ = Side::both;
  }
  return host_;
}

std::span<std::byte> Memory::write() {
  read();
  newest_ = Side::host;
  return host_;
}

void Memory::attach(std::unique_ptr<DeviceCopy> copy) {
  write();
  device_ = std::move(copy);
}

}  // namespace glparity::runtime
