#include "harness/analysis/inspect.hpp"
#include "harness/analysis/ranges.hpp"
#include "harness/base/errors.hpp"

// What is declared but not built yet is a skip.

namespace glparity {

#ifdef ABSENT_cpu_backend
std::unique_ptr<Executor> make_cpu_backend(const CpuOptions&) { throw Unsupported("cpu is not built yet"); }
#endif

#ifdef ABSENT_inspect
Inspection inspect(const Job&, const CpuOptions&) { throw Unsupported("findings are not built yet"); }
#endif

#ifdef ABSENT_ranges
struct AllowedRanges::State {};
AllowedRanges::AllowedRanges(const Job&, std::span<const Finding>, const CpuOptions&) {
  throw Unsupported("allowed ranges are not built yet");
}
AllowedRanges::AllowedRanges(AllowedRanges&&) noexcept = default;
AllowedRanges::~AllowedRanges() = default;
Allowed AllowedRanges::at(const ScalarPlace&) const { return {}; }
std::optional<Finding> AllowedRanges::unstable(const Allowed&) const { return {}; }
std::vector<Finding> AllowedRanges::warnings() const { return {}; }
#endif

#ifdef ABSENT_explain
std::string explain(const Job&, const ScalarPlace&, const CpuOptions&) { throw Unsupported("it is not built yet"); }
#endif

}  // namespace glparity
