#include "harness/backends/gl/gl_backend.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "harness/backends/driver/loop_probe.hpp"
#include "harness/backends/gl/buffer.hpp"
#include "harness/backends/gl/context.hpp"
#include "harness/backends/gl/displays.hpp"
#include "harness/backends/gl/job_run.hpp"
#include "harness/backends/gl/limits.hpp"
#include "harness/backends/gl/program.hpp"
#include "harness/backends/gl/ring.hpp"
#include "harness/base/errors.hpp"

namespace glparity::gl {

using runtime::BackendInfo;

namespace {

struct Adapter {
  runtime::Device device;
  EGLDisplay display;
};

/// Only a context can tell a device's name. Version 3.0 also finds devices that are too old for compute shaders, so
/// that they are listed with that reason.
std::vector<Adapter> find_adapters() {
  std::vector<Adapter> found;
  std::string reason;
  for (EGLDisplay display : displays()) {
    for (const bool es : {true, false}) {
      try {
        const Context context(display, {es, 300});
        found.push_back({{found.size(), context.renderer(), context.hardware()}, display});
        break;
      } catch (const Unsupported& error) {
        reason = error.what();
      }
    }
  }
  if (found.empty()) throw Unsupported(reason);
  return found;
}

const std::vector<Adapter>& adapters() {
  static const std::vector<Adapter> found = find_adapters();
  return found;
}

constexpr std::string_view probe_kernel = R"(#version {}
#ifdef GL_ARB_shader_ballot
#extension GL_ARB_shader_ballot : enable
#endif
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Probe {{ uint turns; uint hash; uint subgroup_size; }};
void main() {{{}
#ifdef GL_ARB_shader_ballot
  subgroup_size = gl_SubGroupSizeARB;
#endif
}}
)";

/// Measures what no query tells: a software driver's loop budget, and the subgroup size of ARB_shader_ballot.
void probe(const std::shared_ptr<Context>& context, BackendInfo& info) {
  std::uint32_t& subgroup_size = info.target.limits.subgroup_size;
  if (context->hardware() && (subgroup_size != 0 || !context->has("GL_ARB_shader_ballot"))) return;
  const std::string text = fmt::format(probe_kernel, context->es() ? "310 es" : "430", driver::probe_loop);
  shader::PreparedSource source{.units = {text}, .files = {{"probe", text}}};
  source.origins.emplace_back(std::ranges::count(text, '\n') + 1);
  const Object program = link_program(context, source, source.units);

  std::array<std::uint32_t, 3> words{driver::probe_turns, 1, subgroup_size};
  GuardedBuffer buffer(context, sizeof words);
  buffer.write(0, std::as_bytes(std::span(words)));
  buffer.bind(GL_SHADER_STORAGE_BUFFER, 0);
  glUseProgram(program.name());
  glDispatchCompute(1, 1, 1);
  glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
  buffer.read(0, std::as_writable_bytes(std::span(words)));
  if (words[0] < driver::probe_turns) info.loop_budget = words[0];
  subgroup_size = words[2];
}

/// The API has one extension, and says by bits which of the language's there are.
void add_subgroup_extensions(std::set<std::string, std::less<>>& extensions) {
  if (!extensions.contains("GL_KHR_shader_subgroup")) return;
  constexpr std::array by_bit{"basic",     "vote", "arithmetic", "ballot", "shuffle", "shuffle_relative",
                              "clustered", "quad"};
  GLint features = 0;
  glGetIntegerv(GL_SUBGROUP_SUPPORTED_FEATURES_KHR, &features);
  for (std::size_t bit = 0; bit < by_bit.size(); ++bit) {
    if ((features & (1 << bit)) != 0) extensions.insert(fmt::format("GL_KHR_shader_subgroup_{}", by_bit.at(bit)));
  }
}

class GlBackend : public runtime::Executor {
 public:
  GlBackend(const GlProfile& profile, EGLDisplay display)
      : display_(display), context_(std::make_shared<Context>(display, profile.language)), programs_(context_) {
    const Current current(*context_);
    info_ = {.name = std::string(profile.name),
             .device = context_->renderer(),
             .driver = reinterpret_cast<const char*>(glGetString(GL_VERSION)),
             .hardware = context_->hardware(),
             .target = {profile.language, context_->extensions(), query_limits(*context_)}};
    add_subgroup_extensions(*info_.target.extensions);
    context_->check("querying its limits");
    // A probe tells the size of one kernel only. Intel's compiler picks 8, 16 or 32, whatever the driver reports.
    shader::Limits& limits = info_.target.limits;
    const bool is_reported = limits.subgroup_size != 0;
    probe(context_, info_);
    limits.subgroup_size_varies = info_.hardware && limits.subgroup_size != 0 &&
                                  (!is_reported || info_.device.find("Intel") != std::string::npos);
  }

  [[nodiscard]] const BackendInfo& info() const override { return info_; }

  void run(const runtime::Job& job) override { perform(job, false); }

  double run_timed(const runtime::Job& job) override {
    return perform(job, context_->hardware() && (!context_->es() || context_->has("GL_EXT_disjoint_timer_query")));
  }

  std::unique_ptr<runtime::Stream> open_stream(const runtime::StreamShape& shape) override {
    return shape.reads_only_loose_uniforms() ? open_ring(context_, programs_, shape) : Executor::open_stream(shape);
  }

  std::optional<std::string> compile_log(const shader::PreparedSource& source) override {
    const std::shared_ptr<Context>& context = programs_for(source.compatibility).context();
    const Current current(*context);
    try {
      link_program(context, source, source.units);
      return std::nullopt;
    } catch (const shader::CompileError& error) {
      return error.what();
    }
  }

 private:
  ProgramCache& programs_for(bool compatibility) {
    if (compatibility && !compatibility_programs_)
      compatibility_programs_.emplace(std::make_shared<Context>(display_, info_.target.language, true));
    return compatibility ? *compatibility_programs_ : programs_;
  }

  double perform(const runtime::Job& job, bool device_timer) {
    ProgramCache& programs = programs_for(std::ranges::any_of(job.steps, [](const runtime::Step& step) {
      const auto* const launch = std::get_if<runtime::Launch>(&step);
      return launch != nullptr && launch->module->source.compatibility;
    }));
    const Current current(*programs.context());
    return run_job(job, programs.context(), info_.target.limits, programs, device_timer);
  }

  EGLDisplay display_;
  std::shared_ptr<Context> context_;
  ProgramCache programs_;
  std::optional<ProgramCache> compatibility_programs_;  ///< in a context of their own
  BackendInfo info_;
};

}  // namespace

std::vector<runtime::Device> gl_devices() {
  std::vector<runtime::Device> devices;
  for (const Adapter& adapter : adapters()) devices.push_back(adapter.device);
  return devices;
}

std::unique_ptr<runtime::Executor> make_gl_backend(std::string_view profile, const runtime::Device& device) {
  const auto* const found = std::ranges::find(gl_profiles, profile, &GlProfile::name);
  if (found == gl_profiles.end()) throw std::invalid_argument(fmt::format("`{}` is not a GL profile", profile));
  return std::make_unique<GlBackend>(*found, adapters().at(device.index).display);
}

}  // namespace glparity::gl
