#include "harness/backends/gl/draw.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <functional>

#include "harness/backends/driver/ports.hpp"
#include "harness/backends/gl/buffer.hpp"
#include "harness/backends/gl/limits.hpp"
#include "harness/backends/gl/stand_ins.hpp"
#include "harness/backends/gl/texture.hpp"
#include "harness/base/errors.hpp"
#include "harness/runtime/resources.hpp"

namespace glparity::gl {

using driver::for_each_port;
using driver::start_of;
using runtime::Binding;
using runtime::Launch;
using shader::Port;
using shader::Resource;
using shader::Type;

namespace {

/// GL takes an offset in a buffer for a pointer.
const void* pointer_to(std::uint64_t offset) {
  return reinterpret_cast<const void*>(GuardedBuffer::guard_bytes + offset);  // NOLINT(performance-no-int-to-ptr)
}

void point_at(GLuint location, const Type& attribute, std::uint64_t start, GLsizei stride) {
  driver::for_each_location(attribute, start, [&](const Type& type, std::uint64_t offset) {
    const auto size = static_cast<GLint>(type.count);
    glEnableVertexAttribArray(location);
    if (numeric::is_float(type.scalar)) {
      glVertexAttribPointer(location++, size, GL_FLOAT, GL_FALSE, stride, pointer_to(offset));
    } else {
      glVertexAttribIPointer(location++, size, type.scalar == numeric::Scalar::i32 ? GL_INT : GL_UNSIGNED_INT, stride,
                             pointer_to(offset));
    }
  });
}

void point_at_builtin(const std::string& name, const void* start, GLsizei stride) {
  if (name == "gl_Vertex") {
    glEnableClientState(GL_VERTEX_ARRAY);
    glVertexPointer(4, GL_FLOAT, stride, start);
  } else if (name == "gl_Normal") {
    glEnableClientState(GL_NORMAL_ARRAY);
    glNormalPointer(GL_FLOAT, stride, start);
  } else if (name == "gl_Color") {
    glEnableClientState(GL_COLOR_ARRAY);
    glColorPointer(4, GL_FLOAT, stride, start);
  } else if (name.starts_with("gl_MultiTexCoord")) {
    glClientActiveTexture(GL_TEXTURE0 + (name.back() - '0'));
    glEnableClientState(GL_TEXTURE_COORD_ARRAY);
    glTexCoordPointer(4, GL_FLOAT, stride, start);
  } else {
    throw Unsupported("glparity cannot give a driver the attribute " + name);
  }
}

class Draw {
 public:
  Draw(const runtime::Job& job, const Program& program, const std::shared_ptr<Context>& context)
      : job_(job),
        program_(program),
        context_(context),
        arrays_(context, Object::Kind::vertex_array),
        framebuffer_(context, Object::Kind::framebuffer) {
    glBindVertexArray(arrays_.name());
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer_.name());
  }

  void rectangle(const Launch& fragment, const Launch* vertex) {
    const auto [width, height] = fragment.drawing.value().size;
    set_size(width, height);
    attach_colors(fragment);
    std::optional<GuardedBuffer> corners;
    if (vertex != nullptr) {
      bind_attributes(*vertex);
    } else {
      feed_stand_in(fragment, corners);
    }
    context_->check("setting up a draw");
    glDisable(GL_RASTERIZER_DISCARD);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, fragment.groups[0] == 0 ? 0 : 4);
    for_each_port(fragment, Port::Role::color,
                  [this](const Resource&, const Port&, const Binding& to) { memory_of(to).mark_device_written(); });
  }

  void vertices(const Launch& vertex) {
    set_size(1, 1);
    bind_attributes(vertex);
    const std::uint32_t count = vertex.groups[0];
    std::vector<std::byte> packed(count * driver::captured_bytes(vertex));
    GuardedBuffer captured(context_, packed.size());
    context_->check("setting up a draw");
    glEnable(GL_RASTERIZER_DISCARD);
    if (!packed.empty()) {
      captured.bind(GL_TRANSFORM_FEEDBACK_BUFFER, 0);
      glBeginTransformFeedback(GL_POINTS);
    }
    glDrawArrays(GL_POINTS, 0, static_cast<GLsizei>(count));
    if (packed.empty()) return;
    glEndTransformFeedback();
    captured.read(0, packed);
    driver::unpack_outputs(job_, vertex, packed);
  }

 private:
  [[nodiscard]] runtime::Memory& memory_of(const Binding& binding) const {
    return *job_.memories.at(binding.memory.value());
  }

  static void set_size(std::uint32_t width, std::uint32_t height) {
    require_within(width, "pixels across", query_limit(GL_MAX_FRAMEBUFFER_WIDTH), "GL_MAX_FRAMEBUFFER_WIDTH");
    require_within(height, "pixels up", query_limit(GL_MAX_FRAMEBUFFER_HEIGHT), "GL_MAX_FRAMEBUFFER_HEIGHT");
    glFramebufferParameteri(GL_DRAW_FRAMEBUFFER, GL_FRAMEBUFFER_DEFAULT_WIDTH, static_cast<GLint>(width));
    glFramebufferParameteri(GL_DRAW_FRAMEBUFFER, GL_FRAMEBUFFER_DEFAULT_HEIGHT, static_cast<GLint>(height));
    glViewport(0, 0, static_cast<GLsizei>(width), static_cast<GLsizei>(height));
  }

  void attach_colors(const Launch& fragment) {
    std::vector<GLenum> buffers;
    std::string formats;
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    for_each_port(fragment, Port::Role::color, [&](const Resource& output, const Port& port, const Binding& to) {
      const GLint found =
          port.location >= 0 ? port.location : glGetFragDataLocation(program_.name(), output.name.c_str());
      if (found < 0) return;
      const auto location = static_cast<GLuint>(found);
      require_within(location + 1, "outputs", query_limit(GL_MAX_DRAW_BUFFERS), "GL_MAX_DRAW_BUFFERS");
      Texture::of(memory_of(to), to.image.shape, context_).attach(location, to.image.level.value_or(0));
      buffers.resize(std::max<std::size_t>(buffers.size(), location + 1), GL_NONE);
      buffers[location] = GL_COLOR_ATTACHMENT0 + location;
      formats += fmt::format("{}{}", formats.empty() ? "" : " and ", to.image.shape.format->name);
      if (port.channels >= to.image.shape.format->channels) return;
      // The channels that the output lacks would be undefined.
      if (!context_->has_es32_feature("draw_buffers_indexed"))
        throw Unsupported("an output with fewer channels than its image needs GL_EXT_draw_buffers_indexed");
      glColorMaski(location, GL_TRUE, port.channels > 1 ? GL_TRUE : GL_FALSE, port.channels > 2 ? GL_TRUE : GL_FALSE,
                   GL_FALSE);
    });
    glDrawBuffers(static_cast<GLsizei>(buffers.size()), buffers.data());
    if (glCheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
      throw Unsupported("the driver cannot draw to " + formats);
  }

  void bind_attributes(const Launch& vertex) {
    for_each_port(vertex, Port::Role::attribute, [this](const Resource& input, const Port&, const Binding& from) {
      const Type& array = runtime::payload_type(input);
      const auto stride = static_cast<GLsizei>(array.stride);
      glBindBuffer(GL_ARRAY_BUFFER, GuardedBuffer::of(memory_of(from), context_).name());
      if (input.name.starts_with("gl_")) return point_at_builtin(input.name, pointer_to(start_of(from)), stride);
      const GLint location = glGetAttribLocation(program_.name(), input.name.c_str());
      if (location >= 0) point_at(location, array.element(), start_of(from), stride);
    });
  }

  void feed_stand_in(const Launch& fragment, std::optional<GuardedBuffer>& corners) {
    constexpr std::array<float, 16> one_each{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
    corners.emplace(context_, sizeof one_each).write(0, std::as_bytes(std::span(one_each)));
    glBindBuffer(GL_ARRAY_BUFFER, corners->name());
    point_at(0, shader::vector_type(numeric::Scalar::f32, 4), 0, 0);

    std::vector<GLfloat> floats;
    std::vector<GLint> integers;
    for_each_port(fragment, Port::Role::varying, [&](const Resource& input, const Port&, const Binding& from) {
      const Type& array = runtime::payload_type(input);
      const std::span<const std::byte> bytes = memory_of(from).read();
      shader::for_each_scalar(array.element(), 0, 0, [&](const Type& scalar, std::uint64_t offset) {
        for (std::uint64_t corner = 0; corner < 4; ++corner) {
          const std::byte* const word = &bytes[(corner * array.stride) + offset];
          if (numeric::is_float(scalar.scalar)) {
            std::memcpy(&floats.emplace_back(), word, sizeof(GLfloat));
          } else {
            std::memcpy(&integers.emplace_back(), word, sizeof(GLint));
          }
        }
      });
    });
    // ANGLE refuses a null pointer, even for no values.
    if (!floats.empty())
      glUniform4fv(glGetUniformLocation(program_.name(), float_corners), static_cast<GLsizei>(floats.size() / 4),
                   floats.data());
    if (!integers.empty())
      glUniform4iv(glGetUniformLocation(program_.name(), integer_corners), static_cast<GLsizei>(integers.size() / 4),
                   integers.data());
  }

  const runtime::Job& job_;
  const Program& program_;
  const std::shared_ptr<Context>& context_;
  Object arrays_;
  Object framebuffer_;
};

}  // namespace

Stages stages_of(const Launch& launch, const Launch* vertex) {
  Stages stages{launch.module, vertex != nullptr ? vertex->module : nullptr};
  if (launch.module->source.stage != shader::Stage::vertex || driver::captured_bytes(launch) == 0) return stages;
  for_each_port(launch, Port::Role::varying, [&](const Resource& output, const Port& port, const Binding&) {
    stages.captured.push_back(port.block.empty() ? output.name : port.block + "." + output.name);
  });
  return stages;
}

void draw(const runtime::Job& job, const Launch& launch, const Launch* vertex, const Program& program,
          const std::shared_ptr<Context>& context) {
  Draw call(job, program, context);
  if (launch.drawing) {
    call.rectangle(launch, vertex);
  } else {
    call.vertices(launch);
  }
}

}  // namespace glparity::gl
