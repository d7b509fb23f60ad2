#include "harness/judge/view_scalars.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <utility>

namespace glparity::judge {

using shader::Type;

namespace {

using Tables = std::vector<ScalarTable>;

void append(Tables& tables, const Tables& more, std::uint64_t offset) {
  for (ScalarTable table : more) {
    for (ViewSite& site : table.first_row) site.offset += offset;
    if (table.rows == 1 && !tables.empty() && tables.back().rows == 1) {
      std::ranges::copy(table.first_row, std::back_inserter(tables.back().first_row));
    } else {
      tables.push_back(std::move(table));
    }
  }
}

Tables repeated(const Tables& element, std::uint64_t count, std::uint64_t stride) {
  constexpr std::uint64_t longest_row = 4096;
  std::uint64_t scalars = 0;
  for (const ScalarTable& table : element) scalars += table.rows * table.first_row.size();
  if (count == 0 || scalars == 0) return {};
  if (scalars > longest_row) {
    Tables tables;
    for (std::uint64_t i = 0; i < count; ++i) append(tables, element, i * stride);
    return tables;
  }
  ScalarTable whole{.rows = count, .stride = stride};
  for (const ScalarTable& table : element) {
    for (std::uint64_t i = 0; i < table.rows * table.first_row.size(); ++i)
      whole.first_row.push_back(table.at(i / table.first_row.size(), i % table.first_row.size()));
  }
  return {std::move(whole)};
}

}  // namespace

ViewScalars::ViewScalars(const model::View& view) {
  append(tables_, tables_of(view.type, view.name, 0), view.offset);
  for (ScalarTable& table : tables_) {
    for (ViewSite& site : table.first_row) site.index = size_++;
    size_ += (table.rows - 1) * table.first_row.size();
  }
}

Tables ViewScalars::tables_of(const Type& type, const std::string& name, std::uint32_t member) {
  const auto next_slot = [this] { return static_cast<std::uint32_t>(slots_.size()); };
  Tables tables;
  switch (type.kind) {
    case Type::Kind::scalar:
      tables.push_back({{ViewSite{.type = type.scalar, .slot = next_slot()}}});
      slots_.push_back({name, member});
      break;
    case Type::Kind::vector:
    case Type::Kind::matrix:
      for (std::uint64_t i = 0; i < type.count; ++i) {
        const std::string part =
            type.kind == Type::Kind::vector ? fmt::format(".{}", "xyzw"[i]) : fmt::format("[{}]", i);
        append(tables, tables_of(type.element(), name + part, member), i * type.stride);
      }
      break;
    case Type::Kind::array:
      return repeated(tables_of(type.element(), name, member), type.count, type.stride);
    case Type::Kind::structure:
      for (const shader::Member& part : type.members)
        append(tables, tables_of(part.type, name + "." + part.name, next_slot()), part.offset);
      break;
  }
  return tables;
}

std::string path_of(const model::View& view, std::uint64_t offset) {
  const std::string path = shader::path_at(view.type, offset - view.offset);
  // A block is often bound by the name of its only member, which would then stand twice.
  const bool named_twice = view.type.kind == Type::Kind::structure && view.type.members.size() == 1 &&
                           view.type.members.front().name == view.name;
  return named_twice ? path.substr(1) : view.name + path;
}

}  // namespace glparity::judge
