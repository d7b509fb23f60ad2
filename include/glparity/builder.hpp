// Kernels that are written at run time.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "glparity/kernel.hpp"

namespace glparity::inline v1 {

/// GLSL for exactly this value, with every bit kept: also for NaN, infinities and -0.
std::string literal(const Data& value);

/// ES lets a kernel both read and write an image only if its format is r32f, r32i or r32ui.
enum class ImageAccess : std::uint8_t { read, write, read_write };

/// A named input of generated code, with the value that is stored for it.
struct Input {
  /// A uniform, so that other values do not make another kernel.
  Input(std::string called, Data uniform) : name(std::move(called)), value(std::move(uniform)) {}
  /// An array `name[]`, or for an Image an `image2D` or the like.
  template <class T>
  Input(std::string called, const Buffer<T>& array, ImageAccess use = ImageAccess::read_write)
      : name(std::move(called)), buffer(array), access(use) {}
  template <class T>
  Input(std::string called, const Image<T>& image, const Sampler& sampling)
      : name(std::move(called)), buffer(image), sampler(sampling) {}

  std::string name;
  std::optional<Data> value;
  std::optional<AnyBuffer> buffer;
  std::optional<Sampler> sampler;
  ImageAccess access = ImageAccess::read_write;
};

/// A GLSL function with all that it needs. A kernel gets it once, however often it is used.
class Function {
 public:
  /// `text` is the whole definition: "float square(float x) { return x * x; }".
  explicit Function(std::string text) : text_(std::move(text)) {}

  Function& uses(const Function& callee) {
    callees_.push_back(std::make_shared<const Function>(callee));
    return *this;
  }
  /// A structure that TypeOf describes.
  template <class T>
  Function& uses() {
    types_.push_back(TypeOf<T>::get());
    return *this;
  }
  /// A macro that only this function sees.
  Function& define(std::string name, std::string value) {
    defines_.emplace_back(std::move(name), std::move(value));
    return *this;
  }
  /// Makes it a closure: `name` is known to this function alone. Takes what Input takes.
  template <class... Value>
  Function& capture(std::string name, const Value&... value) {
    captures_.emplace_back(std::move(name), value...);
    return *this;
  }

 private:
  friend class KernelBuilder;

  std::string text_;
  std::vector<std::shared_ptr<const Function>> callees_;
  std::vector<DataType> types_;
  std::vector<std::pair<std::string, std::string>> defines_;
  std::vector<Input> captures_;
};

/// Writes a kernel whose body runs once for each `uint i` of a range. Equal source is compiled once.
///
///     KernelBuilder saxpy;
///     saxpy.argument("a", 2.0f).argument("x", x).argument("y", y) << "y[i] += a * x[i];";
///     backend.run(saxpy.over(x.size()));
///
/// It declares the structures of its arguments, and adds the `#extension` lines that its types need. Two different
/// things of one name throw InputError.
class KernelBuilder {
 public:
  /// `name` is for messages, which count lines from the start of the body.
  explicit KernelBuilder(std::string name = "generated") : name_(std::move(name)) {}

  /// Takes what Input takes. Another argument of the same name replaces it.
  template <class... Value>
  KernelBuilder& argument(std::string name, const Value&... value) {
    const auto earlier = std::ranges::find(body_.captures_, name, &Input::name);
    if (earlier == body_.captures_.end()) {
      body_.capture(std::move(name), value...);
    } else {
      *earlier = Input(std::move(name), value...);
    }
    return *this;
  }
  KernelBuilder& uses(const Function& function) {
    body_.uses(function);
    return *this;
  }
  template <class T>
  KernelBuilder& uses() {
    body_.uses<T>();
    return *this;
  }
  KernelBuilder& extension(std::string name) {
    extensions_.push_back(std::move(name));
    return *this;
  }
  /// Adds to the body.
  KernelBuilder& operator<<(std::string_view text) {
    body_.text_ += text;
    return *this;
  }

  /// The GLSL, which is the same for all values of the arguments and for every range.
  [[nodiscard]] std::string source() const;
  /// The stage that runs the body for `i` from `first` up to, but without, `last`.
  [[nodiscard]] Pipeline over(std::uint64_t first, std::uint64_t last) const;
  [[nodiscard]] Pipeline over(std::uint64_t count) const { return over(0, count); }

 private:
  class Writer;

  std::string name_;
  Function body_{""};
  std::vector<std::string> extensions_;
};

}  // namespace glparity::inline v1
