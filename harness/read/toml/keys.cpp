#include "harness/read/toml/keys.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <stdexcept>

#include "harness/analysis/finding.hpp"
#include "harness/backends/registry.hpp"
#include "harness/shader/image.hpp"

namespace glparity::toml {
namespace {

using Keys = std::vector<Key>;

Shape anything() { return {}; }
Shape text_in(std::vector<std::string> choices) { return {.kind = Shape::Kind::text, .choices = std::move(choices)}; }
Shape any_text() { return {Shape::Kind::text}; }
Shape any_flag() { return {Shape::Kind::flag}; }
Shape any_number() { return {Shape::Kind::number}; }
Shape any_amount() { return {Shape::Kind::amount}; }
Shape list_of(Shape part) { return {Shape::Kind::list, {std::move(part)}}; }
Shape map_of(Shape part) { return {Shape::Kind::map, {std::move(part)}}; }
Shape table_of(const KeyTable& (*table)()) { return {.kind = Shape::Kind::table, .table = table}; }
Shape either(std::vector<Shape> parts) { return {Shape::Kind::any_of, std::move(parts)}; }
Shape one_or_more(const Shape& part) { return either({part, list_of(part)}); }
/// A number, or a string that computes one.
Shape quantity() { return either({any_number(), any_text()}); }
Shape no_table() { return either({any_number(), any_text(), any_flag(), list_of(anything())}); }

Shape finding_rules() {
  return one_or_more({.kind = Shape::Kind::text,
                      .pattern = fmt::format("^({})([:@].*)?$", fmt::join(analysis::finding_kind_names(), "|"))});
}

Shape format_names() {
  std::vector<std::string> names;
  for (const shader::ImageFormat& format : shader::texture_formats()) names.emplace_back(format.name);
  return text_in(std::move(names));
}

Keys operator+(Keys first, const Keys& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Keys form_rows() {
  return {
      {"values", anything(), "The values, flat or nested. They are repeated if `count` is larger"},
      {"bits", one_or_more(quantity()), "One 32-bit word for each scalar; two for a 64-bit one, the low word first"},
      {"fill", anything(), "One number, or one element, for all"},
      {"range", table_of(range_keys), "Evenly spaced values"},
      {"random", table_of(random_keys), "Seeded random values, the same on every machine"},
      {"file", any_text(), "A .npy or PNG file, converted by value; any other file is raw bytes"},
  };
}

Key count_row() { return {"count", quantity(), "The number of array elements"}; }

Key ideal_row() { return {"ideal", any_flag(), "`equals` is the true result, which cpu must meet within rounding"}; }

Keys tolerance_rows() {
  return {
      {"exact", any_flag(), "The same bits"},
      {"ulp", any_amount(), "A tolerance in steps from one float to the next"},
      {"abs", any_amount(), "A tolerance for the difference"},
      {"rel", any_amount(), "A tolerance as a share of the expected magnitude: 1% is 0.01"},
  };
}

Keys call_rows() {
  return {
      {"call", any_text(), "A GLSL expression of the inputs"},
      {"include", one_or_more(any_text()), "GLSL files whose functions the expressions may call"},
      {"against", any_text(), "The reference: an expression of the same inputs, evaluated as real numbers"},
      {"set", map_of(anything()), "The uniforms of the included files"},
  };
}

Keys sample_rows() {
  return {
      {"min", anything(), "The least value: a number, or one for each component"},
      {"max", anything(), "The greatest value: a number, or one for each component"},
      {"values", anything(), "Only these values"},
      {"everywhere", any_flag(), "Some samples also come from outside `min` and `max`"},
      {"unit", any_flag(), "Vectors of length 1"},
      {"members", map_of(table_of(input_member_keys)), "Of a structure: the members with values of their own"},
  };
}

Keys run_rows() {
  return {
      {"source", one_or_more(any_text()), "The GLSL itself"},
      {"defines", map_of(no_table()), "On top of the case's"},
      {"bind", map_of(one_or_more(either({any_text(), table_of(part_keys)}))),
       "A buffer for each block or image that has none of its own name"},
      {"set", map_of(anything()), "Loose uniforms, and members of uniform blocks"},
      {"repeat", quantity(), "The number of runs"},
      {"constants", map_of(no_table()), "Specialisation constants of Vulkan GLSL, by name or id"},
      {"entry", any_text(), "The entry point of a SPIR-V module that has several"},
      {"each", one_or_more(map_of(anything())), "Tables of uniforms, with one run for each"},
      {"swap", list_of(any_text()), "Two blocks or images that exchange their buffers after each run"},
  };
}

const KeyTable& varying_keys() {
  static const KeyTable table{"varying",
                              {
                                  {"from", no_table(), "The value at the corner of pixel (0, 0)"},
                                  {"to", no_table(), "The value at the opposite corner"},
                                  {"corners", list_of(no_table()), "Instead: all four, row after row"},
                              }};
  return table;
}

const KeyTable& member_keys();

/// A member of a block may have the name of a key.
KeyTable with_members(std::string name, Keys keys) {
  for (Key& key : keys) key.shape = either({key.shape, table_of(member_keys)});
  return {std::move(name), std::move(keys), table_of(member_keys)};
}

const KeyTable& member_keys() {
  static const KeyTable table = with_members("member", contents_keys().keys);
  return table;
}

const KeyTable& matrix_entry_keys() {
  static const KeyTable table{"matrix_entry",
                              Keys{{"name", no_table(), "Ends the name of the case"}} + case_keys().keys, no_table()};
  return table;
}

const KeyTable& matrix_keys() {
  static const Shape filters = one_or_more(map_of(no_table()));
  static const KeyTable table{"matrix",
                              {
                                  {"exclude", filters, "Combinations to leave out"},
                                  {"label", map_of(filters), "For each label, the combinations that get it"},
                              },
                              one_or_more(either({any_number(), any_text(), any_flag(), table_of(matrix_entry_keys)}))};
  return table;
}

const Shape* find_choices(const Shape& shape) {
  if (!shape.choices.empty()) return &shape;
  return shape.parts.empty() ? nullptr : find_choices(shape.parts.front());
}

}  // namespace

std::vector<std::string> KeyTable::names() const {
  std::vector<std::string> all(keys.size());
  std::ranges::transform(keys, all.begin(), &Key::name);
  return all;
}

const std::vector<std::string>& KeyTable::choices(std::string_view key) const {
  const auto row = std::ranges::find(keys, key, &Key::name);
  const Shape* const shape = row == keys.end() ? nullptr : find_choices(row->shape);
  if (shape == nullptr) throw std::logic_error(fmt::format("`{}` of the table {} has no choices", key, name));
  return shape->choices;
}

const KeyTable& case_keys() {
  static const KeyTable table{
      "case",
      {
          {"description", any_text(), "Free text"},
          {"params", map_of(anything()), "Named values for arithmetic; --set changes them"},
          {"buffer", map_of(table_of(buffer_keys)), "Buffers, by name"},
          {"image", map_of(table_of(image_keys)), "Images and textures, by name"},
          {"dispatch", one_or_more(either({table_of(dispatch_keys), table_of(sequence_keys)})), "What runs, in order"},
          {"draw", one_or_more(table_of(draw_keys)), "Vertex and fragment shaders, in order with the dispatches"},
          {"check", one_or_more(table_of(check_keys)), "What must be true afterwards"},
          {"function", table_of(function_keys), "Tests an expression on many inputs"},
          {"sweep", table_of(sweep_keys), "Tests an expression on every input"},
          {"matrix", table_of(matrix_keys), "One case for each combination of the axes' values"},
          {"defines", map_of(no_table()), "Preprocessor defines for every kernel"},
          {"on", one_or_more(text_in(backends::kernel_runners())), "The backends that the case is meant for"},
          {"labels", one_or_more(any_text()), "For --label"},
          {"extensions", one_or_more(any_text()), "GL extensions without which the case is skipped"},
          {"retarget", any_flag(), "Replace the kernel's #version by each profile's own"},
          {"allow", finding_rules(), "Findings that are only warnings: KIND, KIND:BUILTIN or KIND@FILE:LINE"},
          {"deny", finding_rules(), "Warnings that fail the case, in the same form as `allow`"},
          {"timeout", any_amount(), "Seconds on each backend"},
      }};
  return table;
}

const KeyTable& buffer_keys() {
  static const KeyTable table = with_members(
      "buffer",
      Keys{{"type", any_text(), "Of an element. Default: as the first block that it is bound to"}, count_row()} +
          form_rows());
  return table;
}

const KeyTable& image_keys() {
  // The choices are in the order of their enumerations.
  static const Shape filters = text_in({"nearest", "linear"});
  static const KeyTable table{
      "image",
      Keys{
          {"format", format_names(), "Default: the kernel's, or the PNG file's, or four 32-bit channels"},
          {"dimension",
           text_in({"1d", "2d", "3d", "1d_array", "2d_array", "buffer", "rectangle", "cube", "cube_array"}),
           "Default: the kernel's"},
          {"size", one_or_more(quantity()), "One to three numbers; the layers of an array come last"},
          {"levels", any_amount(), "Mipmap levels"},
          {"mipmaps", any_flag(), "The contents are level 0, and the other levels are made from it"},
          {"compare",
           text_in({"less_equal", "less", "greater_equal", "greater", "equal", "not_equal", "always", "never"}),
           "Of a shadow sampler's reference to a texel"},
          {"filter", filters, "Within a level"},
          {"level_filter", filters, "Between levels"},
          {"wrap", one_or_more(text_in({"clamp_to_edge", "clamp_to_border", "repeat", "mirrored_repeat"})),
           "One mode, or one for each axis"},
          {"border", list_of(any_number()), "Red, green, blue and alpha"},
      } + form_rows()};
  return table;
}

const KeyTable& contents_keys() {
  static const KeyTable table{"contents", form_rows() + Keys{count_row()}};
  return table;
}

const KeyTable& range_keys() {
  static const KeyTable table{"range",
                              {
                                  {"start", one_or_more(quantity()), "Default: 0"},
                                  {"step", one_or_more(quantity()), "Default: 1"},
                                  {"last", one_or_more(quantity()), "Instead of `step`: even steps that end here"},
                                  count_row(),
                              }};
  return table;
}

const KeyTable& random_keys() {
  static const KeyTable table{"random",
                              {
                                  count_row(),
                                  {"min", anything(), "Default: 0"},
                                  {"max", anything(), "Integers include it, floats do not. Default: 255, or 1.0"},
                                  {"seed", quantity(), "Default: made from the buffer's name"},
                                  {"whole", any_flag(), "Floats are whole numbers"},
                              }};
  return table;
}

const KeyTable& dispatch_keys() {
  static const KeyTable table{
      "dispatch",
      Keys{
          {"kernel", one_or_more(any_text()), "A file, files that are linked, or a registered kernel"},
          {"invocations", one_or_more(quantity()), "A number or [x, y, z], rounded up to whole groups"},
          {"groups", one_or_more(quantity()), "Instead of `invocations`: a number or [x, y, z]"},
          {"indirect", either({any_text(), table_of(indirect_keys)}), "Instead: the buffer with the group counts"},
          {"local_size", one_or_more(quantity()), "For a kernel with a variable group size"},
      } + run_rows()};
  return table;
}

const KeyTable& draw_keys() {
  static const KeyTable table{
      "draw",
      Keys{
          {"fragment", one_or_more(any_text()), "The file of the fragment shader"},
          {"vertex", one_or_more(any_text()), "The file of a vertex shader, for the four corners or for `vertices`"},
          {"vertex_source", one_or_more(any_text()), "Or its GLSL itself"},
          {"vertices", quantity(), "Runs a vertex shader alone, on so many"},
          {"varying", map_of(either({no_table(), table_of(varying_keys)})), "The inputs of the fragment shader"},
          {"size", list_of(quantity()), "Width and height, if no output gives them"},
      } + run_rows()};
  return table;
}

const KeyTable& part_keys() {
  static const KeyTable table{"part",
                              {
                                  {"image", any_text(), "An image, of which one level is bound"},
                                  {"level", quantity(), "That level"},
                                  {"buffer", any_text(), "A buffer, of which some bytes are bound"},
                                  {"offset", quantity(), "The first of those bytes. Default: 0"},
                                  {"size", quantity(), "Their number. Default: all the rest"},
                              }};
  return table;
}

const KeyTable& indirect_keys() {
  static const KeyTable table{"indirect",
                              {
                                  {"buffer", any_text(), "It holds the three group counts"},
                                  {"offset", quantity(), "In bytes"},
                              }};
  return table;
}

const KeyTable& sequence_keys() {
  static const KeyTable table{
      "sequence",
      {
          {"sequence", one_or_more(either({table_of(dispatch_keys), table_of(draw_keys)})),
           "Dispatches and draws that run in turn, round after round"},
          {"repeat", quantity(), "The number of rounds"},
          {"counter", any_text(), "The name of the round's number. Default: round"},
          {"swap", list_of(one_or_more(any_text())), "Pairs of buffers that change places after each round"},
      }};
  return table;
}

const KeyTable& check_keys() {
  static const KeyTable table{
      "check",
      Keys{
          {"buffer", any_text(), "A buffer, or a part of one: bodies.velocity"},
          {"image", any_text(), "An image"},
          {"equals", either({no_table(), table_of(equals_keys)}),
           "Known values, another buffer, a reference, or \"snapshot\""},
          ideal_row(),
          {"unordered", any_flag(), "Compare whole elements, in any order"},
          {"holds", any_text(), "Instead of all else: a GLSL predicate over the buffers, `initial_NAME` and `i`"},
          {"over", quantity(), "With `holds`: `i` counts from 0 to below this"},
      } + tolerance_rows()};
  return table;
}

const KeyTable& equals_keys() {
  static const KeyTable table{
      "equals", contents_keys().keys + Keys{
                                           {"buffer", any_text(), "Another buffer"},
                                           {"reference", text_in({"sum", "min", "max", "scan", "sort", "histogram"}),
                                            "An algorithm on the host"},
                                           {"of", one_or_more(any_text()), "The buffers that the algorithm reads"},
                                           {"initial", any_flag(), "Read those as they were at the start"},
                                           {"exclusive", any_flag(), "A scan leaves out each element itself"},
                                           {"operation", text_in({"sum", "min", "max"}), "Of a scan"},
                                       }};
  return table;
}

const KeyTable& function_keys() {
  static const KeyTable table{"function",
                              call_rows() +
                                  Keys{
                                      {"inputs", map_of(table_of(input_keys)), "The arguments, by name"},
                                      {"type", any_text(), "The default type of the inputs"},
                                      {"everywhere", any_flag(), "The default for the inputs"},
                                      {"stage", text_in({shader::stage_names.begin(), shader::stage_names.end()}),
                                       "Where it runs. Default: compute"},
                                      {"count", quantity(), "The number of samples. Default: 65,536"},
                                      {"equals", either({no_table(), table_of(contents_keys)}),
                                       "Instead of `against`: known results, or \"snapshot\""},
                                      ideal_row(),
                                  } +
                                  tolerance_rows()};
  return table;
}

const KeyTable& input_keys() {
  static const KeyTable table{
      "input", Keys{{"type", any_text(), "Such as `mediump vec3`, or a structure of the library. Default: float"}} +
                   sample_rows()};
  return table;
}

const KeyTable& input_member_keys() {
  static const KeyTable table{"input_member", sample_rows()};
  return table;
}

const KeyTable& sweep_keys() {
  static const KeyTable table{
      "sweep", call_rows() +
                   Keys{
                       {"inputs", map_of(table_of(sweep_input_keys)), "Those that need a type or a range of their own"},
                       {"range", any_text(), "Of every other input, with both ends: -10:10"},
                       {"stride", quantity(), "Only every so-manyth bit pattern"},
                       {"samples", quantity(), "Where there are over 2^32 inputs. Default: 1,048,576"},
                   } +
                   tolerance_rows()};
  return table;
}

const KeyTable& sweep_input_keys() {
  static const KeyTable table{"sweep_input",
                              {
                                  {"type", any_text(), "A scalar type, such as `uint` or `mediump float`"},
                                  {"range", any_text(), "With both ends: -10:10"},
                              }};
  return table;
}

}  // namespace glparity::toml
