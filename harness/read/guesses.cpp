#include "harness/read/guesses.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <utility>

#include "harness/read/uniform_roles.hpp"
#include "harness/runtime/resources.hpp"

namespace glparity::read {

using model::Value;
using shader::Member;
using shader::Resource;
using shader::Type;
using Source = Draft::Setting::Source;

namespace {

/// The words of an identifier, in lower case: `u_invSize` has "u", "inv" and "size".
class Words {
 public:
  explicit Words(std::string_view name) {
    bool after_lower = false;
    for (const unsigned char c : name) {
      if (std::isalpha(c) == 0 || (after_lower && std::isupper(c) != 0)) words_.emplace_back();
      if (std::isalpha(c) != 0) words_.back() += static_cast<char>(std::tolower(c));
      after_lower = std::islower(c) != 0;
    }
    std::erase(words_, "");
  }

  /// Whether a word starts with one of these.
  [[nodiscard]] bool mention(std::initializer_list<std::string_view> starts) const {
    return std::ranges::any_of(words_, [&](const std::string& word) {
      return std::ranges::any_of(starts, [&](std::string_view start) { return word.starts_with(start); });
    });
  }
  [[nodiscard]] bool end_in(std::string_view word) const { return !words_.empty() && words_.back() == word; }

  [[nodiscard]] bool name_a_count() const { return mention({"count", "len", "num", "total", "elements"}); }
  [[nodiscard]] bool name_an_extent() const { return end_in("n") || mention({"size", "dim", "resolution", "extent"}); }
  [[nodiscard]] bool name_a_width() const { return mention({"width", "cols", "columns"}); }
  [[nodiscard]] bool name_a_height() const { return mention({"height", "rows"}); }
  /// Something that a kernel loops over, and that does not grow with the dispatch.
  [[nodiscard]] bool name_a_few() const {
    return mention({"steps", "iter", "refine", "passes", "octave", "bounce", "radius", "taps", "lights", "kernel"});
  }
  [[nodiscard]] bool name_a_size() const {
    return !name_a_few() && (name_a_count() || name_an_extent() || name_a_width() || name_a_height());
  }

 private:
  std::vector<std::string> words_{""};
};

Value whole(std::uint64_t number) { return {static_cast<std::int64_t>(number)}; }
Value real(double number) { return {model::Decimal{number}}; }

class Guesser {
 public:
  Guesser(Draft& draft, const Roles& roles) : draft_(draft), roles_(roles) {}

  Draft::Setting guess(const Resource& resource, const Member& member, std::string name) {
    resource_ = static_cast<std::size_t>(&resource - draft_.module->resources.data());
    follows_size_ = false;
    Value value = guess(Words(member.name), member.type, member.offset);
    return {std::move(name), std::move(value), follows_size_ ? Source::size : Source::guess, member.type.name};
  }

 private:
  Value guess(const Words& words, const Type& type, std::uint64_t offset) {
    if (type.kind == Type::Kind::scalar) return guess_scalar(words, type.scalar, offset, std::nullopt);
    if (type.kind == Type::Kind::structure) {
      Value::Table fields;
      for (const Member& member : type.members)
        fields.push_back({member.name, guess(Words(member.name), member.type, offset + member.offset)});
      return {std::move(fields)};
    }
    Value::List parts;
    for (std::uint64_t i = 0; i < type.count; ++i) {
      const std::uint64_t at = offset + (i * type.stride);
      if (type.kind == Type::Kind::matrix) {
        Value::List column(type.element().count, whole(0));
        if (i < column.size()) column[i] = whole(1);
        parts.push_back({std::move(column)});
      } else if (type.kind == Type::Kind::array) {
        parts.push_back(guess(Words(""), type.element(), at));
      } else if (type.count == 3 && numeric::is_float(type.scalar) && words.mention({"dir", "axis", "normal"})) {
        parts.push_back(real(std::array{0.36, 0.48, 0.8}.at(i)));  // of length 1
      } else {
        parts.push_back(guess_scalar(words, type.scalar, at, i));
      }
    }
    return {std::move(parts)};
  }

  Value axis(std::size_t index) {
    follows_size_ = true;
    return index < draft_.extent.size() ? Value{draft_.axis_name(index)} : whole(1);
  }

  /// `component` is unset outside a vector.
  Value guess_scalar(const Words& words, numeric::Scalar type, std::uint64_t offset,
                     std::optional<std::size_t> component) {
    if (type == numeric::Scalar::boolean) return {true};
    const bool is_float = numeric::is_float(type);
    if (!is_float && words.mention({"offset", "first", "start", "begin", "base", "lod", "level", "mip"}))
      return whole(0);
    const auto role = roles_.scalars.find({resource_, offset});
    if (role != roles_.scalars.end()) {
      const auto [kind, id_axis] = role->second;
      if (kind == Role::Kind::bound || id_axis > 0) {
        if (!component && words.name_an_extent()) make_square();
        return axis(kind == Role::Kind::bound ? id_axis : 0);
      }
      // A row for each invocation. One as long as the dispatch would square the work.
      constexpr std::uint64_t row_length = 32;
      if (draft_.extent.size() == 1 && words.name_a_size()) return whole(row_length);
    }
    return is_float ? guess_float(words, component) : guess_integer(words, component);
  }

  Value guess_float(const Words& words, std::optional<std::size_t> component) {
    const bool is_size = words.name_a_width() || words.name_a_height() || (component && words.name_an_extent());
    const std::size_t index =
        component ? *component % std::max<std::size_t>(draft_.extent.size(), 2) : (words.name_a_height() ? 1 : 0);
    if (is_size && index < draft_.extent.size()) {
      if (!words.mention({"inv", "rcp", "recip", "texel", "pixel"})) return axis(index);
      follows_size_ = true;
      return real(1.0 / static_cast<double>(draft_.extent[index]));
    }
    return real(0.25 * ++floats_);  // rising values keep a pair of bounds in order
  }

  Value guess_integer(const Words& words, std::optional<std::size_t> component) {
    if (words.name_a_few()) return whole(3);
    if (words.name_a_width()) return axis(0);
    if (words.name_a_height()) return axis(1);
    const bool is_matrix_side = draft_.extent.size() > 1 && (words.end_in("m") || words.end_in("k"));
    if (!words.name_a_size() && !is_matrix_side) return whole(1);
    if (words.mention({"group", "block", "tile", "local"}))
      return whole(draft_.module->local_size.at(component.value_or(0) % 3));
    if (component) return axis(*component);
    if (words.name_a_count()) {
      follows_size_ = true;
      return {draft_.length_name()};
    }
    make_square();
    return axis(0);
  }

  void make_square() { draft_.is_square = draft_.extent.size() > 1 && draft_.extent[0] == draft_.extent[1]; }

  Draft& draft_;
  const Roles& roles_;
  std::size_t resource_ = 0;
  bool follows_size_ = false;
  int floats_ = 0;
};

/// A random count would send the kernel past the end of an array, or leave most of it unused. Counters start at 0.
void guess_counts(Draft::Buffer& buffer, Guesser& guesser) {
  const Resource& block = *buffer.resource;
  if (buffer.start != Draft::Buffer::Start::random || runtime::is_image(block)) return;
  for (std::size_t i = 0; i < block.type.members.size(); ++i) {
    const Member& member = block.type.members[i];
    const bool is_number = member.type.kind == Type::Kind::scalar || member.type.kind == Type::Kind::vector;
    if (!is_number || numeric::is_float(member.type.scalar) || buffer.sets(member.name)) continue;
    Draft::Setting setting = block.uses[i].written
                                 ? Draft::Setting{member.name, whole(0), Source::guess, member.type.name}
                                 : guesser.guess(block, member, member.name);
    if (block.type.is_unsized() || block.uses[i].written || setting.source == Source::size)
      buffer.settings.push_back(std::move(setting));
  }
}

bool holds_only_integers(const Type& type) {
  if (type.kind == Type::Kind::scalar)
    return !numeric::is_float(type.scalar) && type.scalar != numeric::Scalar::boolean;
  return std::ranges::all_of(type.members, holds_only_integers, &Member::type);
}

}  // namespace

void add_guesses(Draft& draft, const data::Uniforms& given) {
  const Roles roles = find_roles(*draft.module);
  Guesser guesser(draft, roles);
  const std::vector<Resource>& resources = draft.module->resources;
  for (std::size_t i = 0; i < resources.size(); ++i) {
    for (const Member* const member : given.missing(i))
      draft.uniforms.push_back(guesser.guess(resources[i], *member, given.name_of(i, *member)));
  }
  for (Draft::Buffer& buffer : draft.buffers) {
    const Resource& resource = *buffer.resource;
    guess_counts(buffer, guesser);
    // With the usual 255, two nested loops would take minutes.
    if (roles.loop_bounds.contains(&resource - resources.data()) && resource.kind == Resource::Kind::storage_block &&
        !resource.written && holds_only_integers(resource.type))
      buffer.most = 15;
    // Kernels sample between texels on purpose, and there `nearest` may take either.
    buffer.is_filtered = resource.kind == Resource::Kind::sampler && numeric::is_float(resource.type.scalar) &&
                         resource.dimension != shader::ImageDimension::buffer && draft.module->samples_textures &&
                         !resource.is_shadow;
  }
}

bool names_a_size(const std::string& name) { return Words(name).name_a_size(); }

}  // namespace glparity::read
