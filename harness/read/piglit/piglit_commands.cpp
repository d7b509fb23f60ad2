#include "harness/read/piglit/piglit_commands.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <limits>
#include <map>
#include <optional>
#include <utility>

#include "harness/base/errors.hpp"
#include "harness/front/glsl/kernel_source.hpp"
#include "harness/read/piglit/piglit_draws.hpp"
#include "harness/read/piglit/piglit_textures.hpp"
#include "harness/read/piglit/piglit_values.hpp"
#include "harness/shader/raster.hpp"
#include "harness/shader/target.hpp"

namespace glparity::piglit {

using model::Probe;
using model::Value;
using numeric::Number;
using numeric::Scalar;
using shader::ImageShape;
using shader::SamplerState;

namespace {

using Kind = shader::Resource::Kind;

constexpr std::uint32_t max_unit = 255;
constexpr std::uint64_t max_test_bytes = std::uint64_t{1} << 30;

/// How commands of piglit that glparity lacks begin.
constexpr auto other_commands = std::to_array<std::string_view>(
    {"active", "blend",   "blit",      "block",    "clear",    "clip",    "color",      "depthfunc",    "disable",
     "draw",   "enable",  "fb",        "frustum",  "hint",     "ortho",   "parameter",  "patch",        "polygon",
     "probe",  "program", "provoking", "relative", "resident", "shade",   "subuniform", "texcoord",     "texture",
     "ubo",    "verify",  "vertex",    "viewport", "xfb",      "newlist", "endlist",    "texparameter", "calllist"});

class Commands {
 public:
  Commands(const model::Dispatch& program, const Size& window) : program_(program), window_(window) {}

  void read(Line& line) {
    using Handler = void (Commands::*)(Line&);
    static constexpr auto handlers = std::to_array<std::pair<std::string_view, Handler>>({
        {"uniform", &Commands::uniform},
        {"compute", &Commands::compute},
        {"draw rect", &Commands::draw},
        {"color", &Commands::colour},
        {"probe rgb", &Commands::probe<Region::pixel, 3>},
        {"probe rgba", &Commands::probe<Region::pixel, 4>},
        {"probe all rgb", &Commands::probe<Region::all, 3>},
        {"probe all rgba", &Commands::probe<Region::all, 4>},
        {"probe rect rgba", &Commands::probe<Region::rectangle, 4>},
        {"relative probe rgb", &Commands::probe<Region::relative_pixel, 3>},
        {"relative probe rgba", &Commands::probe<Region::relative_pixel, 4>},
        {"relative probe rect rgb", &Commands::probe<Region::relative_rectangle, 3>},
        {"probe ssbo", &Commands::probe_storage},
        {"probe atomic counter", &Commands::probe_counter},
        {"ssbo", &Commands::storage},
        {"atomic counters", &Commands::counters_at_zero},
        {"atomic counter", &Commands::counter},
        {"texture rgbw", &Commands::texture<read_rgbw_texture>},
        {"texture integer", &Commands::texture<read_integer_texture>},
        {"texture miptree", &Commands::texture<read_miptree_texture>},
        {"texparameter 2D", &Commands::texture_parameter},
        {"image texture", &Commands::image},
        {"fb tex 2d", &Commands::bind_framebuffer},
        {"clear", &Commands::clear},
        {"tolerance", &Commands::tolerance},
        {"link", &Commands::link},
    });
    // Every dispatch is followed by a full barrier anyway.
    if (line.peek().empty() || line.accept("memory barrier")) return;
    for (const std::string kind : {"1D", "3D", "1DArray", "2DArray"}) {
      if (line.accept("texture rgbw " + kind)) throw Unsupported("needs `texture rgbw` for a " + kind + " texture");
    }
    for (const auto& [words, handler] : handlers) {
      if (line.accept(words)) return (this->*handler)(line);
    }
    if (line.peek() == "draw") throw Unsupported("needs a general rasteriser: only `draw rect` is a rectangle");
    if (std::ranges::count(other_commands, line.peek()) != 0) unsupported(line);
    line.fail(fmt::format("`{}` is not a command of piglit; check its spelling", line.peek().substr(0, 80)));
  }

  model::PiglitTest finish() && {
    const auto is_run = [](const model::CaseStep& step) { return std::holds_alternative<model::Dispatch>(step); };
    if (draws() && (expect_ == model::Expect::link_error || std::ranges::none_of(script_.steps, is_run)))
      throw Unsupported("tests the linker of the graphics stages");
    if (expect_ == model::Expect::results && !probed_) expect_ = model::Expect::compiles;
    return {program_.kernel, std::move(script_), expect_};
  }

 private:
  struct Texture {
    std::size_t buffer;
    ImageShape shape;
    SamplerState sampler;
  };

  /// Names the command without its arguments, so that a summary counts such skips as one.
  [[noreturn]] static void unsupported(const Line& line) {
    const std::string text = line.text();
    throw Unsupported(fmt::format("needs the piglit command `{}`", text.substr(0, text.find(' ', text.find(' ') + 1))));
  }

  [[nodiscard]] bool draws() const { return program_.kernel->stage != shader::Stage::compute; }

  void spend(const Line& line, std::uint64_t bytes) {
    spent_ += bytes;
    if (spent_ > max_test_bytes)
      line.fail(fmt::format("the test takes more than the limit of {} bytes", max_test_bytes));
  }

  std::size_t add_buffer(const Line& line, std::string name, std::vector<std::byte> bytes) {
    if (const int earlier = names_[name]++; earlier > 0) name += fmt::format("_line{}", line.number());
    script_.buffers.push_back({.name = std::move(name), .bytes = std::move(bytes), .line = line.number()});
    return script_.buffers.size() - 1;
  }

  void add_zeroed(const Line& line, Kind kind, std::uint32_t binding, std::uint64_t size) {
    spend(line, size);
    const std::string name = fmt::format("{}{}", kind == Kind::storage_block ? "ssbo" : "counters", binding);
    bound_[{kind, binding}] = add_buffer(line, name, std::vector<std::byte>(size));
  }

  /// The buffer at a binding, which must hold a value of `type` at `offset`.
  std::size_t holding(const Line& line, Kind kind, std::uint32_t binding, std::uint64_t offset, Scalar type) const {
    const auto found = bound_.find({kind, binding});
    if (found == bound_.end()) line.fail(fmt::format("there is no buffer at binding {}; create it first", binding));
    const std::size_t size = script_.buffers[found->second].bytes->size();
    if (offset + numeric::size_of(type) > size) {
      line.fail(
          fmt::format("the {} at byte {} lies outside the buffer's {} bytes", numeric::glsl_name(type), offset, size));
    }
    return found->second;
  }

  void write(const Line& line, std::size_t buffer, std::uint64_t offset, std::vector<std::byte> bytes) {
    if (buffer >= buffers_in_steps_) {
      std::ranges::copy(bytes, &script_.buffers[buffer].bytes->at(offset));
    } else {
      script_.steps.emplace_back(model::Write{script_.buffers[buffer].name, offset, std::move(bytes), line.number()});
    }
  }

  void write(const Line& line, Kind kind, std::uint32_t binding, std::uint64_t offset, Number value) {
    std::vector<std::byte> bytes(numeric::size_of(value.type));
    value.store(bytes.data());
    write(line, holding(line, kind, binding, offset, value.type), offset, std::move(bytes));
  }

  void add_probe(const Line& line, std::size_t buffer, Probe probe) {
    probe.name = fmt::format("line {}: {}", line.number(), line.text());
    probe.buffer = script_.buffers[buffer].name;
    probe.line = line.number();
    script_.steps.emplace_back(std::move(probe));
    buffers_in_steps_ = script_.buffers.size();
    probed_ = true;
  }

  void uniform(Line& line) {
    const std::string_view type_name = line.word("a type");
    if (type_name == "handle") throw Unsupported("needs bindless handles (GL_ARB_bindless_texture)");
    const auto type = uniform_type(type_name);
    if (!type) line.fail(fmt::format("`{}` is not a uniform type of piglit; a bool is set as an int", type_name));
    std::string name(line.word("the uniform's name"));
    Value::List values(type->second, {.line = line.number()});
    for (Value& value : values) value.data = line.value(type->first);
    uniforms_.push_back({std::move(name), {std::move(values), line.number()}});
  }

  void compute(Line& line) {
    if (draws()) line.fail("`compute` needs a [compute shader]");
    model::Dispatch dispatch = program_;
    const bool sized = line.accept("group size");
    for (int i = 0; i < (sized ? 6 : 3); ++i) {
      const std::int64_t count = line.natural(i < 3 ? "a group count" : "a local size");
      const Value size{count, line.number()};
      (i < 3 ? dispatch.groups : dispatch.local_size).push_back(size);
    }
    add_run(line, std::move(dispatch));
  }

  void draw(Line& line) {
    if (!draws()) throw Unsupported("needs the fixed functions of the compatibility profile");
    if (line.peek() == "patch" || line.peek() == "depth")
      throw Unsupported("needs a general rasteriser: patches or depth");
    model::Dispatch dispatch = program_;
    dispatch.draw.attributes = read_rectangle(line, window_, colour_);
    const Texture target = framebuffer(line);
    // `fb tex 2d` leaves the viewport at the size of the window.
    if (Size{target.shape.extent[0], target.shape.extent[1]} != window_)
      throw Unsupported("needs a viewport that is not the whole framebuffer");
    dispatch.draw.target = script_.buffers[target.buffer].name;
    dispatch.draw.size = {{std::int64_t{window_[0]}}, {std::int64_t{window_[1]}}};
    add_run(line, std::move(dispatch));
  }

  void colour(Line& line) { colour_ = read_colour(line); }

  void add_run(const Line& line, model::Dispatch dispatch) {
    dispatch.set = std::exchange(uniforms_, {});
    dispatch.line = line.number();
    for (const auto& [place, buffer] : bound_) {
      dispatch.numbered.push_back({place.first, static_cast<int>(place.second), script_.buffers[buffer].name});
    }
    for (const auto& [unit, texture] : textures_) {
      dispatch.numbered.push_back(
          {Kind::sampler, static_cast<int>(unit), script_.buffers[texture.buffer].name, texture.sampler});
    }
    spend(line, dispatch.numbered.size() * sizeof(model::NumberedBinding));
    script_.steps.emplace_back(std::move(dispatch));
    buffers_in_steps_ = script_.buffers.size();
  }

  void link(Line& line) {
    if (line.accept("error")) {
      expect_ = model::Expect::link_error;
    } else if (!line.accept("success")) {
      line.fail("write `link success` or `link error`");
    }
  }

  void storage(Line& line) {
    const std::uint32_t binding = line.natural("a binding", max_unit);
    if (!line.accept("subdata")) return add_zeroed(line, Kind::storage_block, binding, line.natural("a size"));
    const Scalar type = read_buffer_type(line);
    const std::uint32_t offset = line.natural("an offset");
    write(line, Kind::storage_block, binding, offset, line.value(type));
  }

  void counters_at_zero(Line& line) { add_zeroed(line, Kind::atomic_counters, 0, 4ULL * line.natural("a count")); }

  void counter(Line& line) {
    const bool creates = line.accept("buffer");
    const std::uint32_t binding = line.natural("a binding", max_unit);
    const std::uint64_t bytes = 4ULL * line.natural(creates ? "a count" : "an index");
    if (creates) return add_zeroed(line, Kind::atomic_counters, binding, bytes);
    write(line, Kind::atomic_counters, binding, bytes, line.expected_value(Scalar::u32));
  }

  void probe_value(Line& line, Kind kind, std::uint32_t binding, std::uint64_t offset, Scalar type) {
    const Comparison comparison = line.comparison();
    const Number expected = line.expected_value(type);
    Probe probe{
        .offset = offset, .type = shader::scalar_type(type), .expected = {expected}, .tolerance = {.exact = true}};
    if (comparison.less || comparison.greater) {
      probe.nearest_passing = [=](Number observed) { return nearest_passing(comparison, observed, expected); };
    } else if (numeric::is_float(type)) {
      probe.tolerance = {.abs = std::nextafter(std::numeric_limits<double>::epsilon(), 0.0)};
    }
    add_probe(line, holding(line, kind, binding, offset, type), std::move(probe));
  }

  void probe_storage(Line& line) {
    const Scalar type = read_buffer_type(line);
    const std::uint32_t binding = line.natural("a binding", max_unit);
    probe_value(line, Kind::storage_block, binding, line.natural("an offset"), type);
  }

  void probe_counter(Line& line) {
    if (!line.accept("buffer"))
      return probe_value(line, Kind::atomic_counters, 0, 4ULL * line.natural("an index"), Scalar::u32);
    const std::uint32_t binding = line.natural("a binding", max_unit);
    probe_value(line, Kind::atomic_counters, binding, line.natural("an offset"), Scalar::u32);
  }

  Texture add_texture(const Line& line, std::string name, Texels texels) {
    spend(line, texels.bytes.size());
    const ImageShape& shape = texels.shape;
    const std::size_t buffer = add_buffer(line, std::move(name), std::move(texels.bytes));
    script_.buffers[buffer].image = {shape.format,
                                     shape.dimension,
                                     {{std::int64_t{shape.extent[0]}}, {std::int64_t{shape.extent[1]}}},
                                     shape.levels};
    return {buffer, shape, {}};
  }

  template <Texels (*Read)(Line&)>
  void texture(Line& line) {
    active_unit_ = line.natural("a unit", max_unit);
    textures_.insert_or_assign(active_unit_, add_texture(line, fmt::format("texture{}", active_unit_), Read(line)));
  }

  Texture& texture_at(const Line& line, std::uint32_t unit) {
    const auto found = textures_.find(unit);
    if (found == textures_.end()) line.fail(fmt::format("there is no texture in unit {}; create it first", unit));
    return found->second;
  }

  void texture_parameter(Line& line) {
    SamplerState& sampler = texture_at(line, active_unit_).sampler;
    if (line.accept("border_color")) {
      std::ranges::transform(read_colour(line), sampler.border.begin(), [](double c) { return static_cast<float>(c); });
      return;
    }
    const bool along_s = line.accept("wrap_s");
    if (!along_s && !line.accept("wrap_t")) unsupported(line);
    constexpr std::array<std::string_view, 4> modes{"clamp_to_edge", "clamp_to_border", "repeat", "mirrored_repeat"};
    const std::string_view name = line.word("a wrap mode");
    const auto* const mode = std::ranges::find(modes, name);
    if (mode == modes.end()) throw Unsupported(fmt::format("needs the wrap mode {}", name));
    sampler.wrap.at(along_s ? 0 : 1) = static_cast<SamplerState::Wrap>(mode - modes.begin());
  }

  void image(Line& line) {
    const std::uint32_t unit = line.natural("a unit", max_unit);
    const Texture& texture = texture_at(line, unit);
    if (&read_format(line) != texture.shape.format)
      throw Unsupported("needs an image in another format than its texture");
    bound_[{Kind::image, unit}] = texture.buffer;
    active_unit_ = unit;
  }

  Texture framebuffer(const Line& line) {
    if (framebuffer_) return *framebuffer_;
    // Without draws only `clear` reaches the window, so one pixel stands for all.
    const ImageShape shape{.format = shader::find_image_format("rgba8"),
                           .extent = {draws() ? window_[0] : 1, draws() ? window_[1] : 1, 1}};
    if (shape.texels_before(1) == 0 || shape.texels_before(1) > max_test_bytes / 16)
      line.fail("the window's `SIZE` is empty or too large");
    framebuffer_ = add_texture(line, "window", {shape, solid_texels(shape, {})});
    return *framebuffer_;
  }

  void bind_framebuffer(Line& line) {
    is_window_ = false;
    framebuffer_ = texture_at(line, line.natural("a unit", max_unit));
    if (!line.peek().empty() && std::isdigit(static_cast<unsigned char>(line.peek()[0])) != 0) unsupported(line);
  }

  void clear(Line& line) {
    if (line.accept("color")) {
      clear_colour_ = read_colour(line);
    } else if (line.peek() == "depth") {
      unsupported(line);
    } else if (clear_colour_) {
      const Texture target = framebuffer(line);
      spend(line, target.shape.host_type().size);
      write(line, target.buffer, 0, solid_texels(target.shape, *clear_colour_));
    }
  }

  void tolerance(Line& line) { tolerance_ = read_colour(line); }

  template <Region Where, std::size_t Channels>
  void probe(Line& line) {
    const Texture target = framebuffer(line);
    shader::PixelBox pixels =
        read_region(line, Where, is_window_ ? window_ : Size{target.shape.extent[0], target.shape.extent[1]});
    if (is_window_ && !draws()) pixels = {0, 0, 1, 1};
    spend(line, std::uint64_t{16} * (pixels.x_end - pixels.x) * (pixels.y_end - pixels.y));
    const ColourProbe whole{Where != Region::pixel && Where != Region::relative_pixel, pixels, Channels,
                            read_colour(line, Channels), tolerance_};
    for (Probe& part : whole.of(target.shape)) add_probe(line, target.buffer, std::move(part));
  }

  const model::Dispatch& program_;
  Size window_;
  model::Script script_;
  model::Expect expect_ = model::Expect::results;

  std::map<std::pair<Kind, std::uint32_t>, std::size_t> bound_;
  std::map<std::uint32_t, Texture> textures_;
  std::uint32_t active_unit_ = 0;
  std::optional<Texture> framebuffer_;  ///< the window is made when it is first used
  bool is_window_ = true;
  std::optional<Colour> clear_colour_;
  Colour colour_{1, 1, 1, 1};
  Colour tolerance_{0.01, 0.01, 0.01, 0.01};
  Value::Table uniforms_;  ///< set since the last dispatch

  std::map<std::string, int> names_;
  std::size_t buffers_in_steps_ = 0;  ///< no step has seen the later ones, so a write can change their first contents
  std::uint64_t spent_ = 0;
  bool probed_ = false;
};

}  // namespace

model::PiglitTest read_commands(std::span<Line> lines, const model::Dispatch& program,
                                const std::array<std::uint32_t, 2>& window) {
  Commands commands(program, window);
  for (Line& line : lines) commands.read(line);
  return std::move(commands).finish();
}

}  // namespace glparity::piglit
