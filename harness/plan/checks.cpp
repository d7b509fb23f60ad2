#include "harness/plan/checks.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/base/errors.hpp"
#include "harness/data/types.hpp"
#include "references/host_algorithms.hpp"

namespace glparity::plan {

using data::Scope;
using model::Check;
using model::CheckSpec;
using model::KnownValue;
using model::View;
using numeric::Number;
using numeric::Scalar;
using references::Reduction;
using runtime::Job;
using shader::Type;

namespace {

using Numbers = std::vector<Number>;

/// A buffer that a reference is computed from.
struct Operand {
  View view;
  std::shared_ptr<runtime::Memory> initial;  ///< set if it is read as it was before the first step

  [[nodiscard]] Numbers read(const Job& finished) const {
    return data::read_scalars(view, (initial ? initial : finished.memories[view.memory])->read());
  }
};

std::vector<Scalar> scalar_types(const Type& type) {
  std::vector<Scalar> types;
  shader::for_each_scalar(type, 0, 0, [&types](const Type& scalar, std::uint64_t) { types.push_back(scalar.scalar); });
  return types;
}

/// Whether one name is the other, or a part of it.
bool overlap(const View& a, const View& b) {
  const auto inside = [](const std::string& part, const std::string& whole) {
    return part == whole || part.starts_with(whole + ".") || part.starts_with(whole + "[");
  };
  return a.memory == b.memory && (inside(a.name, b.name) || inside(b.name, a.name));
}

model::Reference computed(std::string description, std::function<Numbers(const Job&)> compute) {
  return {std::move(description), [compute = std::move(compute)](const Job& finished) {
            const Numbers numbers = compute(finished);
            std::vector<KnownValue> values(numbers.size());
            std::ranges::transform(numbers, values.begin(), [](Number number) { return KnownValue{number}; });
            return values;
          }};
}

Reduction reduction_named(std::string_view name) {
  if (name == "min") return Reduction::min;
  return name == "max" ? Reduction::max : Reduction::sum;
}

/// A parameter of that name comes first, as in any other string.
bool asks_for_snapshot(const CheckSpec& spec, const Scope& scope) {
  const auto* const contents = std::get_if<model::Contents>(&spec.equals);
  const auto* const values = contents != nullptr ? std::get_if<model::Contents::Values>(&contents->form) : nullptr;
  const auto* const text = values != nullptr ? std::get_if<std::string>(&values->list.data) : nullptr;
  return text != nullptr && *text == "snapshot" && !scope.is_parameter(*text);
}

class ReferenceMaker {
 public:
  ReferenceMaker(const CheckSpec& spec, const View& view, const Buffers& buffers, const Job& job, const Scope& scope)
      : spec_(spec), view_(view), buffers_(buffers), job_(job), scope_(scope) {}

  using Expected = decltype(Check::expected);

  Expected operator()(model::NoReference none) const { return none; }

  Expected operator()(const model::Contents& contents) const {
    std::vector<KnownValue> values;
    data::ScalarSource(contents, view_, scope_, std::nullopt)
        .generate(0, [&values](const KnownValue& value, std::uint64_t) { values.push_back(value); });
    return known_values(std::move(values));
  }

  Expected operator()(const CheckSpec::OtherBuffer& other) {
    const Operand from = operand(other.name);
    require_same_scalars(from);
    return computed((from.initial ? "initial buffer " : "buffer ") + other.name,
                    [from](const Job& finished) { return from.read(finished); });
  }

  Expected operator()(const model::Algorithm& algorithm) {
    const std::string description = fmt::format("{} of {}", algorithm.name, algorithm.of.front());
    const Operand from = operand(algorithm.of.front());
    const std::uint64_t width = data::Elements(from.view.type).width;
    if (algorithm.name == "sort") {
      require_same_scalars(from);
      return computed(description,
                      [=](const Job& finished) { return references::host_sort(from.read(finished), width); });
    }
    static_cast<void>(one_scalar_type(from.view));
    const Scalar result = one_scalar_type(view_);
    if (algorithm.name == "histogram") return computed(description, histogram(algorithm, from, result));
    if (algorithm.name == "scan") {
      require_count(data::scalar_count(from.view.type), description);
      return computed(description, [=](const Job& finished) {
        return references::host_scan(reduction_named(algorithm.operation), from.read(finished), width, result,
                                     algorithm.exclusive);
      });
    }
    // One result takes in every scalar, and a vector of results one component each.
    const std::uint64_t results = data::scalar_count(view_.type) == 1 ? 1 : width;
    require_count(results, description);
    return computed(description, [=](const Job& finished) {
      return references::host_reduce(reduction_named(algorithm.name), from.read(finished), results, result);
    });
  }

  /// Whether the reference that it has made depends on what the kernels write.
  [[nodiscard]] bool reads_results() const { return reads_results_; }

 private:
  [[nodiscard]] Operand operand(const std::string& name) {
    Operand from{buffers_.find(name, spec_.line), nullptr};
    // A result that is compared with something made from itself could hardly be wrong.
    if (spec_.initial || overlap(from.view, view_)) from.initial = job_.memories[from.view.memory];
    const bool has_contents = job_.memories[from.view.memory]->has_contents();
    if (!has_contents && (from.initial || !job_.writes(from.view.memory))) {
      scope_.fail(spec_.line, fmt::format("the reference would be made from `{}`, which {}; give it contents", name,
                                          from.initial ? "starts empty" : "nothing fills"));
    }
    reads_results_ |= !from.initial && job_.writes(from.view.memory);
    return from;
  }

  void require_count(std::uint64_t count, std::string_view source) const {
    if (data::scalar_count(view_.type) == count) return;
    scope_.fail(spec_.line,
                fmt::format("`{0}` has {1} numbers, but the {2} has {3}; make the counts agree{4}", view_.name,
                            data::scalar_count(view_.type), source, count,
                            count == 1 ? fmt::format(", or check one element, as in \"{}[0]\"", view_.name) : ""));
  }

  void require_same_scalars(const Operand& from) const {
    require_count(data::scalar_count(from.view.type), fmt::format("buffer `{}`", from.view.name));
    if (scalar_types(from.view.type) != scalar_types(view_.type)) {
      scope_.fail(spec_.line, fmt::format("`{}` is a {} and `{}` a {}; compare buffers or members of one type",
                                          view_.name, view_.type.name, from.view.name, from.view.type.name));
    }
  }

  [[nodiscard]] Scalar one_scalar_type(const View& view) const {
    const Type& element = *data::Elements(view.type).element;
    const std::vector<Scalar> types = scalar_types(element);
    if (types.empty() || std::ranges::count(types, types.front()) != std::ssize(types)) {
      scope_.fail(spec_.line, fmt::format("`{0}` mixes types; name one member, as in \"{0}.{1}\"", view.name,
                                          element.members.back().name));
    }
    return types.front();
  }

  [[nodiscard]] std::function<Numbers(const Job&)> histogram(const model::Algorithm& algorithm, const Operand& from,
                                                             Scalar result) {
    const std::uint64_t bins = data::scalar_count(view_.type);
    std::optional<Operand> edges;
    if (algorithm.of.size() == 2) {
      edges = operand(algorithm.of.back());
      require_count(std::max<std::uint64_t>(data::scalar_count(edges->view.type), 2) - 1,
                    "histogram between these edges");
    }
    const auto read_edges = [edges, bins, scope = scope_, line = spec_.line](const Job& finished) {
      Numbers bounds = edges ? edges->read(finished) : Numbers{};
      for (std::uint64_t bin = 0; !edges && bin <= bins; ++bin) bounds.push_back(Number::of(bin));
      const auto out_of_order = [](Number a, Number b) {
        return !(references::real_value(a) <= references::real_value(b));
      };
      if (bounds.size() < 2 || std::ranges::adjacent_find(bounds, out_of_order) != bounds.end()) {
        scope.fail(line, "a histogram needs two or more edges, in ascending order");
      }
      return bounds;
    };
    if (!edges || !job_.writes(edges->view.memory)) read_edges(job_);
    return [=](const Job& finished) {
      Numbers counts;
      for (const std::uint64_t count : references::host_histogram(from.read(finished), read_edges(finished))) {
        counts.push_back(Number::from_double(result, static_cast<double>(count)));
      }
      return counts;
    };
  }

  const CheckSpec& spec_;
  const View& view_;
  const Buffers& buffers_;
  const Job& job_;
  const Scope& scope_;
  bool reads_results_ = false;
};

}  // namespace

model::Reference known_values(std::vector<KnownValue> values) {
  return {"known values",
          [kept = std::make_shared<const std::vector<KnownValue>>(std::move(values))](const Job&) { return *kept; }};
}

Check make_check(const CheckSpec& spec, const Buffers& buffers, const Job& job, const Scope& scope) {
  Check check{buffers.find(spec.buffer, spec.line), model::NoReference{}, spec.tolerance, spec.unordered};
  const Type& type = check.view.type;
  if (spec.unordered && type.kind != Type::Kind::array) {
    scope.fail(spec.line,
               fmt::format("`unordered` compares the elements of an array, but `{}` is a {}; name the array{}",
                           spec.buffer, type.name,
                           type.kind == Type::Kind::structure
                               ? fmt::format(", as in \"{}.{}\"", spec.buffer, type.members.back().name)
                               : ""));
  }
  check.line = spec.line;
  if (asks_for_snapshot(spec, scope)) {
    check.snapshot.emplace();
    return check;
  }
  ReferenceMaker maker(spec, check.view, buffers, job, scope);
  check.expected = std::visit(maker, spec.equals);
  if (auto* const reference = std::get_if<model::Reference>(&check.expected)) {
    reference->ideal = spec.ideal || std::holds_alternative<model::Algorithm>(spec.equals);
    reference->from_results = maker.reads_results();
  }
  return check;
}

}  // namespace glparity::plan
