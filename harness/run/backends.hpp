#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "harness/backends/cpu/cpu_backend.hpp"

namespace glparity::run {

inline constexpr std::string_view cpu_backend_name = "cpu";

/// "cpu", then every GL profile.
std::vector<std::string> backend_names();

/// The backends in a comma-separated list, in the order of `backend_names`; all of them for an empty list.
/// `twin` comes last, and only if it is named.
/// Throws InputError, which names `option`, for any other word.
std::vector<std::string> parse_backends(std::string_view list, std::string_view option = "--on");

/// The words of a comma-separated list, each of which must be among `known`. Throws InputError.
std::vector<std::string> parse_list(std::string_view list, std::span<const std::string> known, std::string_view option);

/// Opens a backend. `device` is as `--device` takes it; if it is empty, GLPARITY_DEVICE decides, and else the default.
/// Throws Unsupported with the reason why the backend is unavailable, and NoSuchDevice.
std::unique_ptr<runtime::Executor> open_backend(std::string_view name, std::string_view device = "",
                                                const exec::CpuOptions& cpu = {});

}  // namespace glparity::run
