#pragma once

#include <cstddef>
#include <cstdint>

#include <span>
#include <string>
#include <vector>

#include "harness/model/plan.hpp"

namespace glparity::judge {

/// One scalar of a view.
struct ViewSite {
  std::uint64_t index = 0;   ///< in the order of `for_each_scalar`
  std::uint64_t offset = 0;  ///< in the memory
  numeric::Scalar type = numeric::Scalar::f32;
  std::uint32_t slot = 0;  ///< index into ViewScalars::slots
};

inline numeric::Number load(std::span<const std::byte> bytes, const ViewSite& site) {
  return numeric::Number::load(site.type, &bytes[site.offset]);
}

/// Consecutive scalars of a view, in rows that differ only by a step in memory, as the elements of an array do.
struct ScalarTable {
  std::vector<ViewSite> first_row;  ///< never empty
  std::uint64_t rows = 1;
  std::uint64_t stride = 0;

  [[nodiscard]] ViewSite at(std::uint64_t row, std::size_t column) const {
    const ViewSite& first = first_row[column];
    return {first.index + (row * first_row.size()), first.offset + (row * stride), first.type, first.slot};
  }
};

/// Walks the scalars of a view in the order of `for_each_scalar`, without an indirect call for each.
class ViewScalars {
 public:
  /// What the same component of all elements of an array share.
  struct Slot {
    std::string name;        ///< "bodies.velocity.y"
    std::uint32_t member{};  ///< equal for the components of one vector or matrix; less than the number of slots
  };

  explicit ViewScalars(const model::View& view);

  [[nodiscard]] const std::vector<Slot>& slots() const { return slots_; }
  [[nodiscard]] std::uint64_t size() const { return size_; }

  [[nodiscard]] const std::vector<ScalarTable>& tables() const { return tables_; }

  template <class Visit>
  void for_each(Visit&& visit) const {
    for (const ScalarTable& table : tables_) {
      for (std::uint64_t row = 0; row < table.rows; ++row) {
        for (std::size_t column = 0; column < table.first_row.size(); ++column) visit(table.at(row, column));
      }
    }
  }

 private:
  /// Their offsets count from the start of the value, and they have no indices yet.
  std::vector<ScalarTable> tables_of(const shader::Type& type, const std::string& name, std::uint32_t member);

  std::vector<ScalarTable> tables_;
  std::vector<Slot> slots_;
  std::uint64_t size_ = 0;
};

/// "bodies[3].velocity.y" for the scalar at `offset` of the view's memory.
std::string path_of(const model::View& view, std::uint64_t offset);

}  // namespace glparity::judge
