// What a kernel works on: types, buffers and images.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <glm/glm.hpp>
#include <initializer_list>
#include <memory>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

namespace glparity::inline v1 {

/// A C++ type, as GLSL names it and C++ lays it out.
class DataType {
 public:
  struct Member;
  struct State;

  /// "float", "double", "int", "uint", "int64_t", "uint64_t" or "bool".
  static DataType scalar(const std::string& name);
  static DataType vector(const DataType& scalar, std::size_t components, std::size_t size);
  static DataType matrix(const DataType& column, std::size_t columns);
  static DataType array(const DataType& element, std::size_t count);
  static DataType structure(std::string name, std::size_t size, const std::vector<Member>& members);
  /// Bytes of which only the number is known.
  static DataType opaque(std::size_t size);

  [[nodiscard]] const std::string& name() const;
  [[nodiscard]] const State& state() const { return *state_; }

 private:
  explicit DataType(State state);

  std::shared_ptr<const State> state_;
};

struct DataType::Member {
  std::string name;
  std::size_t offset;
  DataType type;
};

/// Specialise it with `structure` to have the members of your own type checked, compared and declared.
template <class T>
struct TypeOf {
  static DataType get() {
    if constexpr (std::is_same_v<T, bool>) {
      return DataType::scalar("bool");
    } else if constexpr (std::is_arithmetic_v<T> && (sizeof(T) == 4 || sizeof(T) == 8)) {
      const std::string integer = std::string(std::is_signed_v<T> ? "int" : "uint") + (sizeof(T) == 8 ? "64_t" : "");
      return DataType::scalar(std::is_integral_v<T> ? integer : (sizeof(T) == 8 ? "double" : "float"));
    } else {
      static_assert(!std::is_arithmetic_v<T>, "GLSL has numbers of 32 and 64 bits; use std::byte for raw data");
      return DataType::opaque(sizeof(T));
    }
  }
};

template <glm::length_t N, class T, glm::qualifier Q>
struct TypeOf<glm::vec<N, T, Q>> {
  static DataType get() { return DataType::vector(TypeOf<T>::get(), N, sizeof(glm::vec<N, T, Q>)); }
};

template <glm::length_t Columns, glm::length_t Rows, class T, glm::qualifier Q>
struct TypeOf<glm::mat<Columns, Rows, T, Q>> {
  static DataType get() { return DataType::matrix(TypeOf<glm::vec<Rows, T, Q>>::get(), Columns); }
};

template <class T, std::size_t N>
struct TypeOf<std::array<T, N>> {
  static DataType get() { return DataType::array(TypeOf<T>::get(), N); }
};

template <class T, std::size_t N>
struct TypeOf<T[N]> : TypeOf<std::array<T, N>> {};

template <class Struct, class T>
DataType::Member member(std::string name, T Struct::* pointer) {
  const Struct object{};
  const auto offset = reinterpret_cast<const char*>(&(object.*pointer)) - reinterpret_cast<const char*>(&object);
  return {std::move(name), static_cast<std::size_t>(offset), TypeOf<T>::get()};
}

template <class Struct>
DataType structure(std::string name, const std::vector<DataType::Member>& members) {
  return DataType::structure(std::move(name), sizeof(Struct), members);
}

/// A copy of one value, or of a contiguous range as an array, with its type.
struct Data {
  template <class T>
    requires(std::is_trivially_copyable_v<T> && !std::ranges::range<T> && !std::is_pointer_v<T>)
  Data(const T& value) : Data(TypeOf<T>::get(), std::as_bytes(std::span(&value, 1))) {}

  template <std::ranges::contiguous_range Range>
  Data(const Range& values)
      : Data(DataType::array(TypeOf<std::ranges::range_value_t<Range>>::get(), std::ranges::size(values)),
             std::as_bytes(std::span(values))) {}

  template <class T>
  Data(std::initializer_list<T> values) : Data(std::span(values.begin(), values.size())) {}

  DataType type;
  std::vector<std::byte> bytes;

 private:
  Data(DataType of, std::span<const std::byte> from) : type(std::move(of)), bytes(from.begin(), from.end()) {}
};

/// The size and format of an image. On the host each channel is one 32-bit word: a `float` for the float formats, else
/// the integer code (0 to 255 for "rgba8"). Levels follow one another, in each x fastest, then y, then z.
struct ImageLayout {
  enum class Dimension : std::uint8_t { d1, d2, d3, d1_array, d2_array, buffer, rectangle, cube, cube_array };

  std::string format;  ///< as a layout qualifier, "rgba8" or "r32f"; or "srgb8_alpha8", "depth16", "depth32f"
  std::uint32_t width = 1;
  std::uint32_t height = 1;
  std::uint32_t depth = 1;
  Dimension dimension = Dimension::d2;  ///< an array's layers are the axis after its last, and a cube has six
  std::uint32_t levels = 1;
};

struct Sampler {
  enum class Filter : std::uint8_t { nearest, linear };
  enum class Wrap : std::uint8_t { clamp_to_edge, clamp_to_border, repeat, mirrored_repeat };
  enum class Compare : std::uint8_t { less_equal, less, greater_equal, greater, equal, not_equal, always, never };

  Filter filter = Filter::nearest;
  Filter level_filter = Filter::nearest;
  std::array<Wrap, 3> wrap{};
  std::array<float, 4> border{};
  Compare compare = Compare::less_equal;  ///< of a shadow sampler's reference to a texel

  friend bool operator==(const Sampler&, const Sampler&) = default;
};

/// A buffer or image of any element type. Copies share the same contents.
class AnyBuffer {
 public:
  struct State;

  [[nodiscard]] const std::shared_ptr<State>& state() const { return state_; }

 protected:
  AnyBuffer(const DataType& element, std::size_t count);
  AnyBuffer(const DataType& element, std::span<const std::byte> contents);
  AnyBuffer(const DataType& channel, const ImageLayout& layout, std::optional<std::span<const std::byte>> contents);

  [[nodiscard]] std::size_t size_in_bytes() const;
  [[nodiscard]] const std::byte* read_bytes() const;
  [[nodiscard]] std::byte* write_bytes();
  void fill_levels();

 private:
  std::shared_ptr<State> state_;
};

/// An array that is kept in step between the host and whichever backend last used it. Only what is stale is copied.
///
/// Reading is `const` and downloads on demand; changing goes through `write`. Spans and iterators last until the next
/// run.
template <class T>
class Buffer : public AnyBuffer {
  static_assert(std::is_trivially_copyable_v<T> && alignof(T) <= alignof(std::max_align_t));
  static_assert(!std::is_same_v<T, bool>, "a bool takes 32 bits in a buffer; use std::uint32_t");

 public:
  using value_type = T;
  using const_iterator = const T*;
  using iterator = const T*;

  /// An output. It has no contents: what no kernel has written matches nothing, and reading that is a finding.
  explicit Buffer(std::size_t count) : AnyBuffer(TypeOf<T>::get(), count) {}
  Buffer(std::size_t count, const T& value) : Buffer(count) { std::ranges::fill(write(), value); }
  explicit Buffer(std::span<const T> contents) : AnyBuffer(TypeOf<T>::get(), std::as_bytes(contents)) {}
  Buffer(std::initializer_list<T> contents) : Buffer(std::span(contents.begin(), contents.size())) {}

  [[nodiscard]] std::size_t size() const { return size_in_bytes() / sizeof(T); }
  [[nodiscard]] std::span<const T> read() const { return {begin(), size()}; }
  [[nodiscard]] std::span<T> write() { return {reinterpret_cast<T*>(write_bytes()), size()}; }

  [[nodiscard]] const T* begin() const { return reinterpret_cast<const T*>(read_bytes()); }
  [[nodiscard]] const T* end() const { return begin() + size(); }
  const T& operator[](std::size_t index) const { return begin()[index]; }

 protected:
  Buffer(const ImageLayout& layout, std::optional<std::span<const std::byte>> contents)
      : AnyBuffer(TypeOf<T>::get(), layout, contents) {}
};

/// A buffer of channels, for an `image` or a `sampler`. See ImageLayout for the type of `Channel`.
template <class Channel>
class Image : public Buffer<Channel> {
 public:
  /// An output; zeros where channels are narrower than 32 bits, as those cannot be marked unwritten.
  explicit Image(const ImageLayout& layout) : Buffer<Channel>(layout, std::nullopt) {}
  Image(const ImageLayout& layout, std::span<const Channel> channels)
      : Buffer<Channel>(layout, std::as_bytes(channels)) {}

  /// Makes each level after the first from the means of the one before.
  void generate_mipmaps() { this->fill_levels(); }
};

}  // namespace glparity::inline v1
