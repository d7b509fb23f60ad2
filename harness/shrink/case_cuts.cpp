#include "harness/shrink/case_cuts.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <functional>
#include <set>

#include "harness/base/errors.hpp"
#include "harness/base/files.hpp"
#include "harness/data/values.hpp"
#include "harness/explore/document.hpp"
#include "harness/explore/saved_case.hpp"
#include "harness/explore/subject.hpp"
#include "harness/front/glsl/kernel_source.hpp"
#include "harness/front/glsl/tokens.hpp"
#include "harness/plan/bindings.hpp"
#include "harness/shrink/source_cuts.hpp"

namespace glparity::shrink {

using explore::field_at;
using model::Value;

namespace {

Value texts_of(const glsl::KernelSource& source) {
  if (source.is_spirv())
    throw InputError(source.units.front().path.string(), 0,
                     "`shrink` cuts GLSL; for a SPIR-V module there are `--repro` and spirv-reduce");
  const auto has_include = [](const shader::SourceFile& unit) {
    return RE2::PartialMatch(unit.text, R"(#\s*include)");
  };
  const std::vector<std::string> whole =
      std::ranges::any_of(source.units, has_include) ? glsl::prepare(source, {}).units : std::vector<std::string>{};
  Value::List texts;
  for (std::size_t i = 0; i < source.units.size(); ++i) {
    std::string text = glsl::strip_comments(base::clean_text(source.units[i].text));
    if (!whole.empty()) {
      // A prepared unit starts with a #version and the defines, which the case still gives.
      std::size_t start = 0;
      for (std::size_t line = 0; line <= source.defines.size(); ++line) start = whole[i].find('\n', start) + 1;
      std::string version;
      RE2::PartialMatch(text, R"((#\s*version.*\n))", &version);
      text = version + whole[i].substr(start);
    }
    texts.push_back({Cut{}.of(text)});
  }
  return texts.size() == 1 ? texts.front() : Value{std::move(texts)};
}

/// Calls `visit` for each field at any depth.
void for_each_field(Value::Table& table, const std::function<void(model::Field&)>& visit) {
  const auto enter = [&visit](Value& value) {
    if (auto* const inner = std::get_if<Value::Table>(&value.data)) for_each_field(*inner, visit);
  };
  for (model::Field& field : table) {
    visit(field);
    enter(field.value);
    if (auto* const list = std::get_if<Value::List>(&field.value.data)) std::ranges::for_each(*list, enter);
  }
}

bool is_table(const Value& value) { return std::holds_alternative<Value::Table>(value.data); }

/// Removes the entry of a table, or the table of a list, that has this number in a walk. False if there are fewer.
bool erase_part(Value& value, std::size_t& number) {
  const auto erase_from = [&number](auto& items, auto value_of) {
    for (auto item = items.begin(); item != items.end(); ++item) {
      if (number-- == 0) return items.erase(item), true;
      if (erase_part(std::invoke(value_of, *item), number)) return true;
    }
    return false;
  };
  if (auto* const table = std::get_if<Value::Table>(&value.data)) return erase_from(*table, &model::Field::value);
  auto* const list = std::get_if<Value::List>(&value.data);
  return list != nullptr && std::ranges::all_of(*list, is_table) && erase_from(*list, std::identity());
}

/// The numbers that say how much there is.
std::vector<std::int64_t*> sizes_in(Document& document) {
  std::vector<std::int64_t*> sizes;
  const auto add = [&sizes](Value& value) {
    if (auto* const number = std::get_if<std::int64_t>(&value.data)) sizes.push_back(number);
  };
  for_each_field(document, [&](model::Field& field) {
    constexpr std::array keys{"count", "groups", "invocations", "repeat", "size", "vertices"};
    if (field.name == "params" && is_table(field.value)) {
      for (model::Field& parameter : std::get<Value::Table>(field.value.data)) add(parameter.value);
    }
    if (std::ranges::count(keys, field.name) == 0) return;
    add(field.value);
    if (auto* const list = std::get_if<Value::List>(&field.value.data)) std::ranges::for_each(*list, add);
  });
  return sizes;
}

std::vector<Value::List*> contents_in(Document& document) {
  std::vector<Value::List*> lists;
  for_each_field(document, [&](model::Field& field) {
    auto* const list = std::get_if<Value::List>(&field.value.data);
    if (list != nullptr && (field.name == "values" || field.name == "equals" || field.name == "bits"))
      lists.push_back(list);
  });
  return lists;
}

Document halved(Document document, std::int64_t size, bool keeps_first) {
  const std::int64_t half = (size + 1) / 2;
  for (std::int64_t* const each : sizes_in(document)) *each = *each == size ? half : *each;
  for (Value::List* const list : contents_in(document)) {
    if (std::ssize(*list) == size)
      *list =
          keeps_first ? Value::List(list->begin(), list->begin() + half) : Value::List(list->end() - half, list->end());
  }
  for (std::string* const source : sources_in(document))
    RE2::GlobalReplace(source, fmt::format(R"((local_size_[xyz]\s*=\s*){}\b)", size), fmt::format("\\1{}", half));
  return document;
}

}  // namespace

Document with_its_sources(const read::CaseRef& ref, const model::Overrides& overrides,
                          const std::filesystem::path& to) {
  const explore::Subject subject(ref, overrides);
  const data::Scope scope(subject.test, {});
  Document document = subject.document;
  // The script has its steps in the order of their lines, and the document its draws after its dispatches.
  std::vector<Value::Table*> entries;
  explore::for_each_dispatch(document, [&](Value::Table& entry) { entries.push_back(&entry); });
  std::ranges::stable_sort(entries, {}, [](const Value::Table* entry) { return entry->front().value.line; });
  const std::vector<model::CaseStep>& steps = std::get<model::Script>(subject.test.body).steps;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    const auto& dispatch = std::get<model::Dispatch>(steps.at(i));
    for (const std::string_view key : {"kernel", "fragment", "vertex", "source", "vertex_source"})
      explore::erase_field(*entries[i], key);
    if (dispatch.draw.vertex)
      entries[i]->push_back(
          {"vertex_source", texts_of(plan::with_parameters(*dispatch.draw.vertex, scope, dispatch.line))});
    entries[i]->push_back({"source", texts_of(plan::with_parameters(*dispatch.kernel, scope, dispatch.line))});
  }
  explore::move_paths(document, subject.test.file.parent_path(), to);
  return document;
}

std::vector<std::string*> sources_in(Document& document) {
  std::vector<std::string*> sources;
  explore::for_each_dispatch(document, [&](Value::Table& entry) {
    for (const std::string_view key : {"vertex_source", "source"}) {
      Value* const value = field_at(entry, key);
      if (value == nullptr) continue;
      auto* const units = std::get_if<Value::List>(&value->data);
      for (Value& unit : units != nullptr ? std::span(*units) : std::span(value, 1))
        sources.push_back(&std::get<std::string>(unit.data));
    }
  });
  return sources;
}

std::vector<Document> with_fewer_parts(const Document& document) {
  std::vector<Document> smaller;
  for (std::size_t part = 0;; ++part) {
    Value copy{document};
    std::size_t number = part;
    if (!erase_part(copy, number)) return smaller;
    smaller.push_back(std::get<Document>(std::move(copy.data)));
  }
}

std::vector<Document> with_fewer_inputs(const Document& document) {
  Document copy = document;
  std::set<std::int64_t, std::greater<>> sizes;
  for (const std::int64_t* const size : sizes_in(copy)) sizes.insert(*size);
  for (const Value::List* const list : contents_in(copy)) sizes.insert(std::ssize(*list));
  std::vector<Document> smaller;
  for (const std::int64_t size : sizes) {
    if (size < 2) continue;
    for (const bool keeps_first : {true, false}) smaller.push_back(halved(document, size, keeps_first));
  }
  return smaller;
}

}  // namespace glparity::shrink
