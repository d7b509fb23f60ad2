#include "harness/run/place.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "harness/base/errors.hpp"
#include "harness/base/suggest.hpp"

namespace glparity::run {

using ranges::ScalarPlace;
using shader::Type;

namespace {

class PathWalker {
 public:
  PathWalker(const model::View& view, std::string_view path)
      : path_(path), rest_(path.substr(view.name.size())), type_(&view.type), place_{view.memory, view.offset} {}

  ScalarPlace walk() {
    while (type_->kind != Type::Kind::scalar) {
      if (type_->kind == Type::Kind::structure) {
        enter_member();
      } else {
        enter_element();
      }
    }
    if (!rest_.empty()) refuse(fmt::format("a {} has no `{}`", type_->name, rest_));
    place_.type = type_->scalar;
    return place_;
  }

 private:
  [[noreturn]] void refuse(std::string_view why) const {
    throw InputError(fmt::format("--explain {}: {}", path_, why));
  }

  void enter_member() {
    const std::string_view name = rest_.starts_with('.') ? rest_.substr(1, rest_.find_first_of(".[", 1) - 1) : "";
    auto member = std::ranges::find(type_->members, name, &shader::Member::name);
    if (member != type_->members.end()) {
      rest_.remove_prefix(name.size() + 1);
    } else if (type_->members.size() == 1) {
      member = type_->members.begin();
    } else {
      std::vector<std::string> names;
      names.reserve(type_->members.size());
      for (const shader::Member& known : type_->members) names.push_back(known.name);
      refuse(fmt::format("name a member of {}; {}", type_->name, base::suggest(name, names)));
    }
    place_.offset += member->offset;
    type_ = &member->type;
  }

  void enter_element() {
    std::uint64_t index = type_->count == 1 && !rest_.starts_with('[') ? 0 : type_->count;
    if (type_->kind == Type::Kind::vector && rest_.size() == 2 && rest_[0] == '.') {
      index = std::string_view("xyzwrgba").find(rest_[1]);
      if (index < 8) index %= 4;
      rest_ = {};
    } else if (const std::size_t end = rest_.find(']'); rest_.starts_with('[') && end != std::string_view::npos) {
      if (std::from_chars(&rest_[1], &rest_[end], index).ptr != &rest_[end]) index = type_->count;
      rest_.remove_prefix(end + 1);
    }
    if (index >= type_->count)
      refuse(fmt::format("name one element of this {}, from [0] to [{}]", type_->name, type_->count - 1));
    place_.offset += index * type_->stride;
    type_ = &type_->element();
  }

  std::string_view path_;
  std::string_view rest_;
  const Type* type_;
  ScalarPlace place_;
};

}  // namespace

ScalarPlace find_place(const model::Plan& plan, std::string_view path) {
  const std::string_view name = path.substr(0, path.find_first_of(".["));
  // A check of one member goes first, since its mismatches read "bodies.velocity[3].y".
  for (const model::Check& check : plan.checks) {
    if (check.view.name != name && path.starts_with(check.view.name + "[")) return PathWalker(check.view, path).walk();
  }
  std::vector<std::string> names;
  for (const model::View& buffer : plan.buffers) {
    if (buffer.name == name) return PathWalker(buffer, path).walk();
    names.push_back(buffer.name);
  }
  throw InputError(fmt::format("--explain {}: there is no buffer `{}`; {}", path, name, base::suggest(name, names)));
}

}  // namespace glparity::run
