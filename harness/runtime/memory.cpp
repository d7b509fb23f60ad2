#include "harness/runtime/memory.hpp"

#include <cstring>

namespace glparity::runtime {

Memory Memory::output(std::size_t size) {
  Memory memory{std::vector<std::byte>(size)};
  for (std::size_t at = 0; at + 4 <= size; at += 4) std::memcpy(&memory.host_[at], &unwritten_word, 4);
  memory.has_contents_ = false;
  return memory;
}

Memory Memory::clone() {
  read();
  Memory copy{host_};
  copy.has_contents_ = has_contents_;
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
