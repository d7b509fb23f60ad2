#include "harness/model/result.hpp"

#include <algorithm>
#include <array>

namespace glparity::model {
namespace {

using namespace std::string_view_literals;

constexpr std::array status_names{"pass"sv, "fail"sv, "inconclusive"sv, "skip"sv, "crash"sv, "timeout"sv};
constexpr std::array cause_names{"kernel"sv, "driver"sv, "tolerance"sv, "reference"sv, "limit"sv, "unknown"sv};
constexpr std::array expectation_names{"expected"sv, "flake"sv, "unexpected-pass"sv};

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
