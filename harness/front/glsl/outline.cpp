#include "harness/front/glsl/outline.hpp"

#include <algorithm>
#include <array>

namespace glparity::glsl {
namespace {

bool is_qualifier(std::string_view word) {
  constexpr auto words = std::to_array<std::string_view>({"const",
                                                          "in",
                                                          "out",
                                                          "inout",
                                                          "uniform",
                                                          "buffer",
                                                          "shared",
                                                          "coherent",
                                                          "volatile",
                                                          "restrict",
                                                          "readonly",
                                                          "writeonly",
                                                          "highp",
                                                          "mediump",
                                                          "lowp",
                                                          "precise",
                                                          "invariant",
                                                          "devicecoherent",
                                                          "queuefamilycoherent",
                                                          "workgroupcoherent",
                                                          "subgroupcoherent",
                                                          "nonprivate",
                                                          "nonuniformEXT",
                                                          "attribute",
                                                          "varying",
                                                          "flat",
                                                          "smooth",
                                                          "noperspective",
                                                          "centroid",
                                                          "sample"});
  return std::ranges::find(words, word) != words.end();
}

/// A keyword that a name may follow, and that is no type.
bool starts_other_statement(std::string_view word) {
  return word == "return" || word == "else" || word == "do" || word == "case" || word == "precision";
}

}  // namespace

Outline::Outline(std::string_view code) : tokens_(code_tokens(code)) {
  std::vector<std::size_t> open;
  for (std::size_t i = 0; i < tokens_.size(); ++i) {
    partners_.push_back(i);
    if (at(i) == "(" || at(i) == "[" || at(i) == "{") open.push_back(i);
    if ((at(i) == ")" || at(i) == "]" || at(i) == "}") && !open.empty()) {
      std::swap(partners_[i], partners_[open.back()]);
      open.pop_back();
    }
  }
  scan({0, tokens_.size()}, true);
}

std::size_t Outline::find(std::size_t i, std::string_view stops) const {
  while (i < tokens_.size() && partner(i) >= i && stops.find(at(i)) == std::string_view::npos) i = partner(i) + 1;
  return i;
}

std::size_t Outline::after_brackets(std::size_t i) const {
  while (at(i) == "[") i = partner(i) + 1;
  return i;
}

std::size_t Outline::after_qualifiers(std::size_t i) const {
  while (at(i) == "layout" || is_qualifier(at(i))) {
    // In some versions `precise` and others are names.
    if (at(i) != "layout" && !is_word(i + 1) && at(i + 1) != ";") break;
    i = at(i) == "layout" ? partner(i + 1) + 1 : i + 1;
  }
  return i;
}

std::optional<Declaration> Outline::declaration_at(std::size_t i, bool is_parameter) const {
  Declaration found{.qualifiers = {i, after_qualifiers(i)}};
  const bool is_qualified = found.qualifiers.end > i;
  i = found.type.first = found.qualifiers.end;
  if (is_word(i) && !starts_other_statement(at(i))) {
    if (at(i) == "struct") ++i;
    if (is_word(i)) found.type_name = at(i++);
    if (at(i) == "{" && (is_qualified || at(found.type.first) == "struct")) {
      found.members = declarations_in(i);
      i = partner(i) + 1;
    }
    i = after_brackets(i);
  }
  found.type.end = i;
  if (found.type.first == i && !is_qualified) return std::nullopt;
  if (!is_word(i) && !is_qualified && !is_parameter && found.members.empty()) return std::nullopt;
  while (is_word(i)) {
    const std::size_t sizes_end = after_brackets(i + 1);
    const std::size_t end = at(sizes_end) == "=" ? find(sizes_end, ",;") : sizes_end;
    found.declarators.push_back({i, {i + 1, sizes_end}, {sizes_end, end}});
    i = at(end) == "," && !is_parameter ? end + 1 : end;
  }
  found.end = i;
  return found;
}

std::vector<Declaration> Outline::declarations_in(std::size_t bracket) const {
  std::vector<Declaration> found;
  const bool are_parameters = at(bracket) == "(";
  for (std::size_t i = bracket + 1; i < partner(bracket); i = find(i, are_parameters ? "," : ";") + 1) {
    if (std::optional<Declaration> next = declaration_at(i, are_parameters)) found.push_back(*std::move(next));
  }
  return found;
}

std::size_t Outline::after_other_statement(std::size_t i) const {
  if (at(i) == "for" || at(i) == "while") return i + 2;  // either may declare a variable
  if (at(i) == "if" || at(i) == "switch") return partner(i + 1) + 1;
  if (at(i) == "else" || at(i) == "do") return i + 1;
  if (at(i) == "[") return partner(i) + 1;  // an attribute
  return find(i, at(i) == "case" || at(i) == "default" ? ":" : ";") + 1;
}

void Outline::scan(TokenRange statements, bool is_global) {
  for (std::size_t i = statements.first; i < statements.end;) {
    if (at(i) == "{") {
      scan({i + 1, partner(i)}, false);
      i = partner(i) + 1;
      continue;
    }
    std::optional<Declaration> declaration = declaration_at(i, false);
    if (!declaration) {
      i = after_other_statement(i);
    } else if (at(declaration->end) == "(" && !declaration->declarators.empty()) {
      i = partner(declaration->end) + 1;
      functions_.push_back({declaration->declarators.front().name, declaration->type, declarations_in(declaration->end),
                            at(i) == "{" ? std::optional(i) : std::nullopt});
    } else {
      i = declaration->end + 1;
      declaration->scope_end = statements.end;
      declaration->is_global = is_global;
      declarations_.push_back(*std::move(declaration));
    }
  }
}

bool Outline::has_qualifier(const Declaration& declaration, std::string_view word) const {
  for (std::size_t i = declaration.qualifiers.first; i < declaration.qualifiers.end; i = partner(i) + 1) {
    if (at(i) == word) return true;
  }
  return false;
}

std::vector<std::string> Outline::layout_ids(const Declaration& declaration) const {
  std::vector<std::string> ids;
  for (std::size_t i = declaration.qualifiers.first; i < declaration.qualifiers.end; i = partner(i) + 1) {
    for (std::size_t id = i + 1; id < partner(i); id = find(id, ",") + 1) ids.push_back(layout_id(tokens_[id]));
  }
  return ids;
}

}  // namespace glparity::glsl
