#include "harness/backends/gl/driver_layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <string>

namespace glparity::gl {

using shader::Type;

namespace {

bool is_aggregate(const Type& type) { return type.kind == Type::Kind::array || type.kind == Type::Kind::structure; }

std::uint64_t property(GLuint program, GLenum interface, GLuint index, GLenum name) {
  GLint value = 0;
  glGetProgramResourceiv(program, interface, index, 1, &name, 1, nullptr, &value);
  return value;
}

}  // namespace

/// Visits one member of a block by the names that GL gives its variables (OpenGL 4.6, section 7.3.1.1).
struct DriverLayout::Walk {
  GLuint program;
  GLenum interface;
  std::vector<Move>& moves;
  std::uint64_t outer_stride = 0;  ///< the driver's, if the member is an array

  void member(const Type& type, const std::string& name, std::uint64_t host) {
    // Of the outermost array in a storage block, GL lists only the first element.
    if (interface != GL_BUFFER_VARIABLE || type.kind != Type::Kind::array || !is_aggregate(type.element())) {
      return visit(type, name, host, 0);
    }
    for (std::uint64_t i = 0; i < std::max<std::uint64_t>(type.count, 1); ++i) {
      visit(type.element(), name + "[0]", host + (i * type.stride), i + 1);
    }
  }

  /// `outer` counts the elements of the outermost array from 1, and is 0 outside one.
  void visit(const Type& type, const std::string& name, std::uint64_t host, std::uint64_t outer) {
    if (type.kind == Type::Kind::structure) {
      for (const shader::Member& field : type.members)
        visit(field.type, name + "." + field.name, host + field.offset, outer);
    } else if (type.kind == Type::Kind::array && is_aggregate(type.element())) {
      for (std::uint64_t i = 0; i < type.count; ++i) {
        visit(type.element(), fmt::format("{}[{}]", name, i), host + (i * type.stride), outer);
      }
    } else {
      variable(type, name, host, outer);
    }
  }

  void variable(const Type& type, const std::string& name, std::uint64_t host, std::uint64_t outer) {
    const GLuint index = glGetProgramResourceIndex(program, interface, name.c_str());
    if (index == GL_INVALID_INDEX) return;  // a `packed` block may drop what the kernel does not use
    const auto get = [&](GLenum which) { return property(program, interface, index, which); };
    const std::uint64_t array_stride = get(GL_ARRAY_STRIDE);
    outer_stride = outer > 0 ? get(GL_TOP_LEVEL_ARRAY_STRIDE) : array_stride;
    const std::uint64_t device = get(GL_OFFSET) + (outer > 0 ? (outer - 1) * outer_stride : 0);

    const bool is_array = type.kind == Type::Kind::array;
    const Type& value = is_array ? type.element() : type;
    const std::uint32_t size = numeric::size_of(value.scalar);
    const bool is_matrix = value.kind == Type::Kind::matrix;
    const std::uint64_t rows = is_matrix ? value.element().count : value.count;
    const bool row_major = is_matrix && get(GL_IS_ROW_MAJOR) != 0;
    const std::uint64_t column_stride = row_major ? size : get(GL_MATRIX_STRIDE);
    const std::uint64_t row_stride = row_major ? get(GL_MATRIX_STRIDE) : size;
    for (std::uint64_t i = 0; i < (is_array ? std::max<std::uint64_t>(type.count, 1) : 1); ++i) {
      std::uint64_t n = 0;
      shader::for_each_scalar(value, host + (i * type.stride), 0, [&](const Type& /*scalar*/, std::uint64_t offset) {
        moves.push_back(
            {offset, device + (i * array_stride) + (n / rows * column_stride) + (n % rows * row_stride), size});
        ++n;
      });
    }
  }
};

DriverLayout::DriverLayout(GLuint program, GLuint block, const shader::Resource& resource) {
  const bool storage = resource.kind == shader::Resource::Kind::storage_block;
  const std::string prefix = resource.instance.empty() ? "" : resource.name.substr(0, resource.name.find('[')) + ".";
  device_size_ = property(program, storage ? GL_SHADER_STORAGE_BLOCK : GL_UNIFORM_BLOCK, block, GL_BUFFER_DATA_SIZE);
  for (const shader::Member& member : resource.type.members) {
    const bool is_tail = member.type.is_unsized();
    Walk walk{program, static_cast<GLenum>(storage ? GL_BUFFER_VARIABLE : GL_UNIFORM), is_tail ? tail_ : fixed_};
    walk.member(member.type, prefix + member.name, member.offset);
    if (is_tail && !tail_.empty()) {
      host_tail_offset_ = member.offset;
      host_stride_ = member.type.stride;
      device_stride_ = walk.outer_stride;
      device_size_ = std::ranges::min(tail_, {}, &Move::device).device;
    }
  }
}

bool DriverLayout::matches_host() const {
  const auto stays = [](const Move& move) { return move.host == move.device; };
  return host_stride_ == device_stride_ && std::ranges::all_of(fixed_, stays) && std::ranges::all_of(tail_, stays);
}

std::uint64_t DriverLayout::tail_length(std::size_t host_size) const {
  return tail_.empty() || host_size < host_tail_offset_ ? 0 : (host_size - host_tail_offset_) / host_stride_;
}

void DriverLayout::for_each_move(std::size_t host_size, const std::function<void(const Move&)>& visit) const {
  const std::uint64_t length = tail_length(host_size);
  const auto visit_inside = [&](const Move& move) {
    const std::uint64_t device_end = device_size_ + (length * device_stride_);
    if (move.host + move.size <= host_size && move.device + move.size <= device_end) visit(move);
  };
  std::ranges::for_each(fixed_, visit_inside);
  for (std::uint64_t i = 0; i < length; ++i) {
    for (const Move& move : tail_) {
      visit_inside({move.host + (i * host_stride_), move.device + (i * device_stride_), move.size});
    }
  }
}

std::vector<std::byte> DriverLayout::to_device(std::span<const std::byte> host) const {
  std::vector<std::byte> device(device_size_ + (tail_length(host.size()) * device_stride_));
  for_each_move(host.size(), [&](const Move& move) { std::memcpy(&device[move.device], &host[move.host], move.size); });
  return device;
}

void DriverLayout::to_host(std::span<const std::byte> before, std::span<const std::byte> after,
                           std::span<std::byte> host) const {
  for_each_move(host.size(), [&](const Move& move) {
    if (std::memcmp(&before[move.device], &after[move.device], move.size) == 0) return;
    std::memcpy(&host[move.host], &after[move.device], move.size);
  });
}

}  // namespace glparity::gl
