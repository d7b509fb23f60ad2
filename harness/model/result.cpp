#include "harness/model/result.hpp"

#include <algorithm>
#include <array>

#include "harness/model/circumstance.hpp"

namespace glparity::model {
namespace {

using namespace std::string_view_literals;

constexpr std::array status_names{"pass"sv, "fail"sv, "inconclusive"sv, "skip"sv, "crash"sv, "timeout"sv};
constexpr std::array cause_names{"kernel"sv, "driver"sv, "tolerance"sv, "reference"sv, "limit"sv, "unknown"sv};
constexpr std::array expectation_names{"expected"sv, "flake"sv, "unexpected-pass"sv};
constexpr std::array difference_names{"identical"sv, "rounding"sv, "different"sv};

constexpr std::array circumstance_names{"loop-budget"sv,    "cpu-escapes"sv,   "twin"sv,        "invocation-order"sv,
                                        "subgroup-size"sv,  "operand-order"sv, "other-order"sv, "folded"sv,
                                        "hidden-finding"sv, "overrun"sv,       "cpu-misses"sv,  "unexamined"sv};

template <class Enum>
std::optional<Enum> find_in(const auto& names, std::string_view name) {
  const auto found = std::ranges::find(names, name);
  return found == names.end() ? std::nullopt : std::optional(static_cast<Enum>(found - names.begin()));
}

}  // namespace

std::string_view name_of(Status status) { return status_names.at(static_cast<std::size_t>(status)); }
std::string_view name_of(Cause cause) { return cause_names.at(static_cast<std::size_t>(cause)); }
std::string_view name_of(Expectation expectation) {
  return expectation_names.at(static_cast<std::size_t>(expectation));
}

std::string_view name_of(Circumstance::Kind kind) { return circumstance_names.at(static_cast<std::size_t>(kind)); }

std::optional<Circumstance::Kind> find_circumstance(std::string_view name) {
  return find_in<Circumstance::Kind>(circumstance_names, name);
}

std::string_view name_of(Difference difference) { return difference_names.at(static_cast<std::size_t>(difference)); }
std::optional<Difference> find_difference(std::string_view name) { return find_in<Difference>(difference_names, name); }

std::optional<Status> find_status(std::string_view name) { return find_in<Status>(status_names, name); }
std::optional<Cause> find_cause(std::string_view name) { return find_in<Cause>(cause_names, name); }
std::optional<Expectation> find_expectation(std::string_view name) {
  return find_in<Expectation>(expectation_names, name);
}

bool Result::fails_run() const { return expectation ? expectation == Expectation::unexpected_pass : went_wrong(); }

void Result::fail(Cause whose, std::string why) {
  status = Status::fail;
  cause = whose;
  message = std::move(why);
}

void Result::conclude(Status other, std::string why) {
  status = other;
  cause.reset();
  message = std::move(why);
}

}  // namespace glparity::model
