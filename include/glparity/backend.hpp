// Running pipelines and case files, and judging what they leave.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <iosfwd>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "glparity/errors.hpp"
#include "glparity/kernel.hpp"

namespace glparity::inline v1 {

/// A tolerance. Meeting any one of `ulp`, `abs` and `rel` is enough; `exact` compares bits.
struct Within {
  bool exact = false;
  std::optional<double> ulp{};
  std::optional<double> abs{};
  std::optional<double> rel{};
};

/// How `actual` misses `expected`, with the worst few values; nothing if it does not. With no tolerance set they must
/// be equal in value.
std::optional<std::string> find_mismatch(const Data& actual, const Data& expected, const Within& tolerance);

/// The values that GLSL allows in one buffer after a pipeline, for each of its scalars without the padding.
class Bounds {
 public:
  struct Range {
    double low;  ///< infinite, like `high`, where anything is allowed
    double high;
    std::string text;
  };
  struct State;

  explicit Bounds(std::shared_ptr<const State> state) : state_(std::move(state)) {}

  [[nodiscard]] std::size_t size() const;
  /// Throws Unsupported if the kernel cannot be analysed.
  Range operator[](std::size_t scalar) const;
  /// Why `actual` does not pass: a value lies outside, or most ranges are too wide to judge. Nothing if it passes.
  [[nodiscard]] std::optional<std::string> find_mismatch(const Data& actual) const;

 private:
  std::shared_ptr<const State> state_;
};

/// What `verify` asks of a pipeline, like the `[[check]]` tables of a case file. A written buffer without a check must
/// lie in its allowed range.
struct Checks {
  struct Entry {
    AnyBuffer buffer;
    std::optional<Data> expected;  ///< unset: what `cpu` computes
    Within tolerance;              ///< unset: the allowed range
    bool unordered = false;
    bool ideal = false;
    std::filesystem::path snapshots{};  ///< the folder, for `matches_snapshot`
  };

  Checks& equals(const AnyBuffer& buffer, Data expected, const Within& tolerance = {}) {
    entries.push_back({buffer, std::move(expected), tolerance});
    return *this;
  }
  /// `expected` is the true result, so `cpu` must meet it within its own rounding: `ideal = true` in a case file.
  Checks& equals_ideal(const AnyBuffer& buffer, Data expected) {
    entries.push_back({buffer, std::move(expected), {}, false, true});
    return *this;
  }
  Checks& equals_unordered(const AnyBuffer& buffer, Data expected, const Within& tolerance = {}) {
    entries.push_back({buffer, std::move(expected), tolerance, true});
    return *this;
  }
  /// What `cpu` leaves in `buffer` must be what `folder` holds under the name that it is bound by: `equals =
  /// "snapshot"` in a case file. Give each test a folder of its own. Only `--update-snapshots` writes to it.
  Checks& matches_snapshot(const AnyBuffer& buffer, std::filesystem::path folder, const Within& tolerance = {}) {
    if (folder.empty()) throw InputError("a snapshot needs a folder");
    entries.push_back({buffer, std::nullopt, tolerance, false, false, std::move(folder)});
    return *this;
  }
  Checks& agrees(const AnyBuffer& buffer, const Within& tolerance) {
    entries.push_back({buffer, std::nullopt, tolerance});
    return *this;
  }
  /// Makes a finding a warning: "race", "domain:smoothstep", "out-of-bounds@life.glsl:47".
  Checks& allow(std::string finding) {
    allowed.push_back(std::move(finding));
    return *this;
  }

  /// The opposite: that warning fails the check.
  Checks& deny(std::string finding) {
    denied.push_back(std::move(finding));
    return *this;
  }

  std::vector<Entry> entries;
  std::vector<std::string> allowed;
  bool findings = true;
  std::vector<std::string> denied{};
};

/// What became of a pipeline or a case on one backend: the same result as the command line gives.
struct RunResult {
  enum class Status : std::uint8_t { pass, fail, inconclusive, skip, crash, timeout };
  enum class Cause : std::uint8_t { kernel, driver, tolerance, reference, limit, unknown };
  enum class Difference : std::uint8_t { identical, rounding, different };
  struct Finding {
    std::string kind;  ///< "race", "out-of-bounds", ...
    bool warning;
    std::string file;
    int line;
    std::string message;
  };
  struct State;

  [[nodiscard]] bool passed() const { return status == Status::pass; }
  [[nodiscard]] bool skipped() const { return status == Status::skip; }

  /// What this backend left in a buffer of the pipeline. Like `allowed`, throws InputError if it did not get that far.
  template <class T>
  [[nodiscard]] std::vector<T> values(const Buffer<T>& buffer) const {
    const auto* const first = reinterpret_cast<const T*>(bytes(buffer));
    return {first, first + buffer.size()};
  }
  [[nodiscard]] const std::byte* bytes(const AnyBuffer& buffer) const;
  [[nodiscard]] Bounds allowed(const AnyBuffer& buffer) const;

  std::string backend;
  std::string device;
  Status status = Status::skip;
  std::optional<Cause> cause;
  std::string message;  ///< of a skip: the reason
  std::uint64_t judged = 0;
  std::uint64_t unjudged = 0;
  std::vector<Finding> findings;
  std::string text;  ///< all of it, as the command line prints it
  std::shared_ptr<const State> state;
  std::uint64_t sampled = 0;               ///< of the judged values: those that rest on the spread of simulated drivers
  std::optional<Difference> difference{};  ///< from `Backend::diff`; unset if it cannot tell
};

std::ostream& operator<<(std::ostream& out, const RunResult& result);

/// One case of a case file.
struct FileCase {
  std::string name;
  std::filesystem::path file;
  std::size_t variant = 0;  ///< of its `[matrix]`

  /// The cases in a file or folder. Throws InputError, also if there is none.
  static std::vector<FileCase> find(const std::filesystem::path& path);
};

/// `cpu`, a GL profile, or `twin`, which runs the C++ twins of a pipeline and its other stages on `cpu`. Copies share
/// one context; use it from one thread at a time.
class Backend {
 public:
  struct Limits {
    std::array<std::uint32_t, 3> group_count;
    std::array<std::uint32_t, 3> group_size;
    std::uint32_t group_invocations;
    std::uint32_t shared_bytes;
    std::uint64_t storage_block_bytes;
    std::uint64_t uniform_block_bytes;
    std::uint32_t subgroup_size;  ///< 0 where there are no subgroups
  };
  struct State;

  /// "cpu", "gles3.1", ..., "gl4.6".
  static std::vector<std::string> names();

  /// `device` is as `--device` takes it. Throws Unsupported with the reason why the backend is unavailable.
  explicit Backend(std::string_view name, std::string_view device = "");

  [[nodiscard]] const std::string& name() const;
  [[nodiscard]] const std::string& device() const;
  [[nodiscard]] const std::string& driver() const;
  [[nodiscard]] bool is_hardware() const;
  [[nodiscard]] bool has_extension(std::string_view name) const;
  [[nodiscard]] Limits limits() const;

  /// Only executes; the buffers then hold the results. Throws InputError for a wrong name or type, Unsupported for
  /// what the backend lacks, and another std::runtime_error for a kernel that does not compile.
  void run(const Pipeline& pipeline);

  /// Runs, analyses and judges, on copies of the buffers. Throws only InputError.
  RunResult verify(const Pipeline& pipeline, const Checks& checks = {});
  RunResult verify(const FileCase& test);
  /// Whether `next` computes what `old` does, as `glparity diff` tells it. A buffer of `next` stands for the one that
  /// `old` binds by the same name, and gets its contents. Of `checks`, only `allow` and `deny` count, and which buffers
  /// are unordered. Throws only InputError.
  RunResult diff(const Pipeline& old, const Pipeline& next, const Checks& checks = {});
  /// Makes `verify` write snapshots, and not check them.
  void update_snapshots(bool update);

  /// What `run` may leave in `buffer`, from the contents that the buffers have now.
  [[nodiscard]] Bounds allowed(const Pipeline& pipeline, const AnyBuffer& buffer) const;

  [[nodiscard]] State& state() const { return *state_; }

 private:
  std::shared_ptr<State> state_;
};

/// The backends that a program is asked to use: `--on`, `--require` and `--device`, or else their variables.
class BackendChoice {
 public:
  /// From GLPARITY_ON, GLPARITY_REQUIRE, GLPARITY_DEVICE and GLPARITY_UPDATE_SNAPSHOTS=1. Throws InputError.
  BackendChoice();
  /// Also from those three options and `--update-snapshots`, which it takes out of the arguments.
  BackendChoice(int& argc, char** argv);

  /// Throws Unsupported if the backend is unavailable, and another std::runtime_error if a requirement forbids that.
  [[nodiscard]] Backend open(const std::string& name) const;

  std::vector<std::string> on;
  std::vector<std::string> required;  ///< backends
  bool hardware = false;              ///< a GL profile must be there, and not on a software device
  std::string device;
  bool update_snapshots = false;
};

/// Verifies a pipeline on every chosen backend, and on `twin` if a stage has one. An unavailable backend is a skip, or
/// a failure if it is required.
std::vector<RunResult> verify_everywhere(const Pipeline& pipeline, const Checks& checks = {},
                                         const BackendChoice& choice = {});

/// The exit code of the command line for these results: 0, 1, or 77 if all are skips.
int exit_code(const std::vector<RunResult>& results);

/// A whole `main` without GoogleTest: calls `test` on every chosen backend, and prints a line for each. `test` fails by
/// returning false or by throwing, and skips by throwing Unsupported. Returns 0, 1, 77, or 2 for bad usage.
int run_main(int argc, char** argv, const std::function<bool(Backend&)>& test);

}  // namespace glparity::inline v1
