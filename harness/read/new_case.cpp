#include "harness/read/new_case.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/data/resources.hpp"
#include "harness/data/values.hpp"
#include "harness/front/glsl/compile.hpp"
#include "harness/read/draft.hpp"
#include "harness/runtime/resources.hpp"

namespace glparity::read {

using shader::Member;
using shader::Type;

namespace {

std::string in_quotes(std::string_view text) {
  std::string result = "\"";
  for (const char c : text) {
    const auto code = static_cast<unsigned char>(c);
    if (c == '"' || c == '\\') result += '\\';
    result += code < ' ' || code == 0x7f ? fmt::format("\\u{:04x}", code) : std::string(1, c);
  }
  return result + '"';
}

std::string key(const std::string& name) { return data::is_identifier(name) ? name : in_quotes(name); }

std::string joined(const std::vector<std::string>& items) {
  std::string text;
  for (const std::string& item : items) text += (text.empty() ? "" : ", ") + item;
  return text;
}

class CaseWriter {
 public:
  CaseWriter(const std::shared_ptr<const shader::Module>& module, const model::Overrides& overrides)
      : module_(*module), overrides_(overrides), draft_(*module, overrides.invocations.value_or(default_invocations)) {
    axes_ = draft_.extent.size() == 1 ? std::vector<std::string>{"length"}
                                      : std::vector<std::string>{"width", "height", "depth"};
    axes_.resize(draft_.extent.size());
    for (const std::string& axis : axes_) length_ += (length_.empty() ? "" : " * ") + axis;
  }

  std::string write(const std::filesystem::path& kernel) {
    std::string text = header(kernel.filename().string());
    for (const Draft::Buffer& buffer : draft_.buffers) text += table_of(buffer);
    text += fmt::format("\n[[dispatch]]\nkernel = {}\ninvocations = {}\n", in_quotes(kernel.generic_string()),
                        extent(axes_.size()));
    if (module_.variable_local_size) text += "local_size = 1\n";
    text += uniforms();
    for (const Draft::Buffer& buffer : draft_.buffers) {
      if (!buffer.resource->written) continue;
      text += fmt::format(
          "\n[[check]]\nbuffer = {}\n# Without `equals`, each backend is held to the range that GLSL allows.\n"
          "# equals = [...]\n",
          in_quotes(buffer.name));
    }
    return text;
  }

 private:
  [[nodiscard]] std::string header(const std::string& name) const {
    std::vector<std::string> params(axes_.size());
    for (std::size_t axis = 0; axis < axes_.size(); ++axis)
      params[axis] = fmt::format("{} = {}", axes_[axis], draft_.extent[axis]);
    std::string text = fmt::format("description = {}\nparams = {{ {} }}\n", in_quotes("Runs " + name), joined(params));
    std::vector<std::string> defines;
    defines.reserve(overrides_.defines.size());
    for (const auto& [define, value] : overrides_.defines) defines.push_back(key(define) + " = " + in_quotes(value));
    if (!defines.empty()) text += fmt::format("defines = {{ {} }}\n", joined(defines));
    return overrides_.retarget ? text + "retarget = true\n" : text;
  }

  /// The first `count` axes of the dispatch. An image may have more, which get 4 texels.
  [[nodiscard]] std::string extent(std::size_t count) const {
    std::vector<std::string> items(count, "4");
    for (std::size_t axis = 0; axis < std::min(count, axes_.size()); ++axis) items[axis] = in_quotes(axes_[axis]);
    return count == 1 ? items.front() : "[" + joined(items) + "]";
  }

  [[nodiscard]] std::string table_of(const Draft::Buffer& buffer) {
    const shader::Resource& resource = *buffer.resource;
    std::string text =
        fmt::format("\n[{}.{}]  # {}\n", runtime::is_image(resource) ? "image" : "buffer", key(buffer.name),
                    runtime::is_image(resource) ? data::describe(resource) : runtime::payload_type(resource).name);
    if (runtime::is_image(resource)) text += fmt::format("size = {}\n", extent(buffer.image_size.size()));
    const std::string count = resource.type.is_unsized() ? "count = " + in_quotes(length_) : "";
    if (buffer.start == Draft::Buffer::Start::zero) return text + "fill = 0\n";
    if (buffer.start == Draft::Buffer::Start::empty) return count.empty() ? text : text + count + '\n';
    const bool plain_floats = !runtime::is_image(resource) && holds_only_floats(resource.type);
    text += fmt::format("random = {{ {}{}seed = {} }}\n", count.empty() ? "" : count + ", ",
                        plain_floats ? "min = 0, max = 1, " : "", overrides_.seed.value_or(1) + inputs_++);
    // A random count before an array would send the kernel past its end, or leave most of it unused.
    for (std::size_t i = 0; resource.type.is_unsized() && i + 1 < resource.type.members.size(); ++i) {
      const Member& member = resource.type.members[i];
      if (member.type.kind != Type::Kind::scalar || numeric::is_float(member.type.scalar)) continue;
      text += fmt::format("{}.values = [{}]\n", member.name,
                          resource.uses[i].written ? "0" : guess(member.name, member.type, 0));
    }
    return text;
  }

  static bool holds_only_floats(const Type& type) {
    if (type.kind == Type::Kind::scalar) return numeric::is_float(type.scalar);
    return std::ranges::all_of(type.members, holds_only_floats, &Member::type);
  }

  std::string uniforms() {
    std::vector<std::string> entries;
    for (const shader::Resource& resource : module_.resources) {
      for (std::size_t i = 0; runtime::holds_uniforms(resource) && i < resource.type.members.size(); ++i) {
        const Member& member = resource.type.members[i];
        const auto given =
            std::ranges::find(overrides_.set, member.name, [](const auto& entry) { return entry.first; });
        if (given == overrides_.set.end() && (!resource.uses[i].read || resource.uses[i].has_initializer)) continue;
        entries.push_back(fmt::format(
            "set.{} = {}  # {}\n", key(resource.instance.empty() ? member.name : resource.name + "." + member.name),
            given != overrides_.set.end() ? given->second : guess(member.name, member.type, 0), member.type.name));
      }
    }
    std::string text;
    for (const std::string& entry : entries) text += entry;
    return text;
  }

  /// A value that is likely to keep the kernel inside its buffers and its builtins inside their domains.
  std::string guess(const std::string& name, const Type& type, std::size_t component) {
    if (type.kind == Type::Kind::scalar) return guess_scalar(name, type.scalar, component);
    std::vector<std::string> parts;
    if (type.kind == Type::Kind::structure) {
      for (const Member& member : type.members)
        parts.push_back(member.name + " = " + guess(member.name, member.type, 0));
      return "{ " + joined(parts) + " }";
    }
    for (std::uint64_t i = 0; i < type.count; ++i) {
      if (type.kind == Type::Kind::matrix) {
        std::vector<std::string> column(type.element().count, "0");
        if (i < column.size()) column[i] = "1";
        parts.push_back("[" + joined(column) + "]");
      } else {
        parts.push_back(guess(type.kind == Type::Kind::vector ? name : "", type.element(), i + 1));
      }
    }
    return "[" + joined(parts) + "]";
  }

  /// `component` counts from 1 in a vector, and is 0 for a scalar.
  std::string guess_scalar(std::string name, numeric::Scalar type, std::size_t component) {
    if (type == numeric::Scalar::boolean) return "true";
    // Rising values keep a pair of bounds in order.
    if (numeric::is_float(type)) return fmt::format("{}", 0.25 * ++floats_);
    for (char& c : name) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    const auto mentions = [&name](std::string_view word) { return name.find(word) != std::string::npos; };
    const auto axis = [this](std::size_t index) { return index < axes_.size() ? in_quotes(axes_[index]) : "1"; };
    if (mentions("width") || mentions("cols")) return axis(0);
    if (mentions("height") || mentions("rows")) return axis(1);
    const bool is_size =
        name == "n" || std::ranges::any_of(std::array{"count", "len", "size", "num", "dim", "resolution"}, mentions);
    if (!is_size) return mentions("offset") ? "0" : "1";
    return component == 0 ? in_quotes(length_) : axis(component - 1);
  }

  const shader::Module& module_;
  const model::Overrides& overrides_;
  Draft draft_;
  std::vector<std::string> axes_;
  std::string length_;
  std::uint64_t inputs_ = 0;
  int floats_ = 0;
};

}  // namespace

std::string new_case_text(const std::filesystem::path& kernel, const std::filesystem::path& folder,
                          const model::Overrides& overrides) {
  const auto module = glsl::compile(
      {{glsl::read_source(kernel)}, overrides.defines, overrides.include_directories, overrides.retarget}, {});
  return CaseWriter(module, overrides).write(std::filesystem::proximate(kernel, folder));
}

}  // namespace glparity::read
