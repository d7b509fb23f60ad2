#include "harness/front/glsl/rewrite.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "harness/front/glsl/outline.hpp"
#include "references/builtins.hpp"

namespace glparity::glsl {
namespace {

constexpr std::string_view own_prefix = "glparity_own_";
constexpr std::string_view copy_prefix = "glparity_copy_";
constexpr std::string_view nothing_prefix = "glparity_nothing_";
constexpr std::string_view mark_prefix = "glparity_mark_";
constexpr std::string_view group_size_name = "gl_WorkGroupSize";

bool is_opaque_type(std::string_view word) {
  const auto is_image = [](std::string_view rest) {
    return rest.starts_with("image") || rest.starts_with("sampler") || rest.starts_with("texture");
  };
  return word == "atomic_uint" || is_image(word) ||
         ((word.starts_with('i') || word.starts_with('u')) && is_image(word.substr(1)));
}

/// A builtin function with an argument that must be a constant.
bool takes_constant(std::string_view name) {
  if (!name.starts_with("tex") && !name.starts_with("subgroup")) return false;
  return std::ranges::any_of(std::array{"Offset", "Gather", "Clustered", "Broadcast"},
                             [name](const char* part) { return name.find(part) != std::string_view::npos; });
}

bool may_be_builtin(std::string_view name) {
  return std::ranges::count(references::builtins(), name, &references::Builtin::name) != 0 ||
         std::ranges::any_of(std::array{"tex", "image", "atomic", "subgroup", "noise"},
                             [name](const char* start) { return name.starts_with(start); });
}

class Rewriter {
 public:
  explicit Rewriter(std::string_view code)
      : outline_(code),
        tokens_(outline_.tokens()),
        editor_(code),
        must_fold_(tokens_.size()),
        constants_(tokens_.size()) {}

  std::string run(shader::Language language, Parameters parameters) {
    const bool es = language.es;
    assigns_arrays_ = language.version >= (es ? 300 : 120);
    resolve_constants();
    find_constant_contexts();
    for (std::size_t i = 0; i < tokens_.size(); ++i) {
      if (is_glslang_name(at(i))) editor_.replace(tokens_[i], spelling(i));
      if (must_fold_[i]) continue;
      if (at(i) == "?") editor_.insert_after(tokens_[i], " 0,");
      const bool declares = outline_.is_word(i + 2) && outline_.is_word(i + 3);
      if ((at(i) == "if" || at(i) == "switch" || at(i) == "while") && !declares) {
        editor_.insert_after(tokens_[i + 1], "-(0,0),");
      }
      if (es && constants_[i].declaration != nullptr) read_through_variable(i);
      if (es && at(i) == group_size_name) read_group_size_through_variable(i);
    }
    for (const Signature& function : outline_.functions()) {
      if (parameters == Parameters::by_value || !may_be_builtin(at(function.name))) pass_by_value(function);
    }
    mark_ends_of_inout_arguments();
    for (const Declaration& declaration : outline_.declarations()) {
      if (!declaration.is_global) mark_missing_values(declaration);
    }
    return editor_.text();
  }

 private:
  /// What a name stands for; null for anything but a `const`.
  struct Constant {
    const Declaration* declaration = nullptr;
    const Declarator* declarator = nullptr;
  };

  [[nodiscard]] std::string_view at(std::size_t i) const { return outline_.at(i); }

  [[nodiscard]] std::string spelling(std::size_t i) const {
    return fmt::format("{}{}", is_glslang_name(at(i)) ? own_prefix : "", at(i));
  }

  /// The tokens side by side: two characters of one operator stay together.
  [[nodiscard]] std::string spelling(TokenRange range) const {
    std::string text;
    for (std::size_t i = range.first; i < range.end; ++i) {
      if (i > range.first && tokens_[i - 1].text.end() != tokens_[i].text.begin()) text += ' ';
      text += spelling(i);
    }
    return text;
  }

  /// A variable with the type and the precision of a declaration.
  [[nodiscard]] std::string variable_like(const Declaration& declaration, const Declarator& declarator,
                                          std::string_view name, std::string_view value) const {
    std::string text;
    for (const char* qualifier : {"precise", "highp", "mediump", "lowp"}) {
      if (outline_.has_qualifier(declaration, qualifier)) text += fmt::format(" {}", qualifier);
    }
    const std::string type =
        declaration.members.empty() ? spelling(declaration.type) : spelling(declaration.type.first + 1);
    return fmt::format("{} {} {}{} = {};", text, type, name, spelling(declarator.sizes), value);
  }

  void resolve_constants() {
    struct Scoped {
      Constant constant;
      std::size_t end;
    };
    std::multimap<std::size_t, std::pair<std::string_view, Scoped>> starts;
    std::set<std::size_t> declared;
    const auto declare = [&](const Declaration& declaration, bool is_constant, std::size_t end) {
      for (const Declarator& declarator : declaration.declarators) {
        const Constant constant = is_constant ? Constant{&declaration, &declarator} : Constant{};
        starts.emplace(declarator.initializer.end, std::pair(at(declarator.name), Scoped{constant, end}));
        declared.insert(declarator.name);
      }
    };
    for (const Declaration& declaration : outline_.declarations()) {
      declare(declaration, outline_.has_qualifier(declaration, "const"), declaration.scope_end);
      for (const Declaration& member : declaration.members) declare(member, false, 0);
    }
    for (const Signature& function : outline_.functions()) {
      for (const Declaration& parameter : function.parameters) {
        declare(parameter, false, function.body ? outline_.partner(*function.body) : 0);
      }
    }
    std::map<std::string_view, std::vector<Scoped>> visible;
    for (std::size_t i = 0; i < tokens_.size(); ++i) {
      for (auto [start, last] = starts.equal_range(i); start != last; ++start) {
        visible[start->second.first].push_back(start->second.second);
      }
      const auto meanings = visible.find(at(i));
      if (meanings == visible.end() || at(i - 1) == "." || at(i + 1) == "(" || declared.contains(i)) continue;
      while (!meanings->second.empty() && meanings->second.back().end <= i) meanings->second.pop_back();
      if (!meanings->second.empty()) constants_[i] = meanings->second.back().constant;
    }
  }

  void fold(TokenRange range) {
    for (std::size_t i = range.first; i < range.end; ++i) must_fold_[i] = true;
  }

  void fold_sizes(const Declaration& declaration) {
    fold({declaration.qualifiers.first, declaration.type.end});
    for (const Declarator& declarator : declaration.declarators) fold(declarator.sizes);
  }

  [[nodiscard]] bool is_array_constructor(std::size_t type) const {
    return at(type + 1) == "[" && at(outline_.after_brackets(type + 1)) == "(";
  }

  /// True if it names no variable, unless for its length.
  [[nodiscard]] bool is_constant_expression(TokenRange range) const {
    for (std::size_t i = range.first; i < range.end; ++i) {
      const bool is_name = outline_.is_word(i) && at(i - 1) != "." && at(i + 1) != "(" && at(i + 2) != "length" &&
                           !is_array_constructor(i) && at(i) != "true" && at(i) != "false";
      if (is_name && constants_[i].declaration == nullptr && at(i) != group_size_name) return false;
    }
    return true;
  }

  void fold_constant_arguments(std::size_t open) {
    for (std::size_t first = open + 1; first < outline_.partner(open);) {
      const TokenRange argument{first, outline_.find(first, ",")};
      if (is_constant_expression(argument)) fold(argument);
      first = argument.end + 1;
    }
  }

  void find_constant_contexts() {
    for (const Declaration& declaration : outline_.declarations()) {
      fold_sizes(declaration);
      const bool is_const = outline_.has_qualifier(declaration, "const");
      if (!is_const && !outline_.has_qualifier(declaration, "uniform")) continue;
      // On the desktop a local `const` may have any initializer.
      for (const Declarator& declarator : declaration.declarators) {
        if (declaration.is_global || is_constant_expression(declarator.initializer)) fold(declarator.initializer);
      }
    }
    for (const Signature& function : outline_.functions()) {
      fold(function.type);
      for (const Declaration& parameter : function.parameters) fold_sizes(parameter);
    }
    for (std::size_t i = 0; i < tokens_.size(); ++i) {
      if (must_fold_[i]) continue;
      // Arrays of blocks and images need constant indices, and the others are cheaper with them.
      if (at(i) == "[" && is_constant_expression({i, outline_.partner(i)})) fold({i, outline_.partner(i)});
      if (at(i + 1) == "(" && takes_constant(at(i))) fold_constant_arguments(i + 1);
      if (at(i) != "case") continue;
      for (int colons = 1; colons > 0 && i < tokens_.size(); ++i) {
        colons += at(i) == "?" ? 1 : at(i) == ":" ? -1 : 0;
        must_fold_[i] = true;
      }
      --i;
    }
  }

  void read_through_variable(std::size_t use) {
    const auto [declaration, declarator] = constants_[use];
    // A later `case` sees the constant, but would jump over its variable.
    const std::size_t scope = outline_.partner(declaration->scope_end);
    if (!declaration->is_global && at(outline_.partner(scope - 1) - 1) == "switch") return;
    const std::string copy = fmt::format("{}{}", copy_prefix, at(use));
    editor_.replace(tokens_[use], copy);
    if (!copied_.insert(declarator->name).second) return;
    editor_.insert_after(tokens_[declaration->end], variable_like(*declaration, *declarator, copy, spelling(use)));
  }

  /// It can only be named after the `layout` that gives it.
  void read_group_size_through_variable(std::size_t use) {
    for (const Declaration& declaration : outline_.declarations()) {
      if (!outline_.has_qualifier(declaration, "in") || declaration.end > use) continue;
      editor_.replace(tokens_[use], fmt::format("{}{}", copy_prefix, group_size_name));
      if (copied_.insert(declaration.end).second) {
        editor_.insert_after(tokens_[declaration.end],
                             fmt::format(" highp uvec3 {0}{1} = {1};", copy_prefix, group_size_name));
      }
      return;
    }
  }

  [[nodiscard]] bool can_assign(const Declarator& declarator) const {
    return assigns_arrays_ || declarator.sizes.first == declarator.sizes.end;
  }

  /// `float w;` becomes `float nothing, w = nothing;`, which may stand wherever it stood.
  void mark_missing_values(const Declaration& declaration) {
    for (const Declarator& declarator : declaration.declarators) {
      const bool lacks_size = spelling(declaration.type).ends_with("[]") ||
                              (at(declarator.sizes.first) == "[" && at(declarator.sizes.first + 1) == "]");
      if (declarator.initializer.first != declarator.initializer.end || lacks_size || !can_assign(declarator)) continue;
      const std::string nothing = fmt::format("{}{}", nothing_prefix, declarator.name);
      editor_.insert_before(tokens_[declarator.name], fmt::format("{}{}, ", nothing, spelling(declarator.sizes)));
      editor_.insert_after(tokens_[declarator.sizes.end - 1], " = " + nothing);
    }
  }

  void pass_by_value(const Signature& function) {
    for (const Declaration& parameter : function.parameters) {
      const auto is = [&](std::string_view qualifier) { return outline_.has_qualifier(parameter, qualifier); };
      if (is("out") || is("inout") || parameter.type_name == "void" || is_opaque_type(parameter.type_name)) continue;
      if (!parameter.declarators.empty() && !can_assign(parameter.declarators.front())) continue;
      if (!is("const")) editor_.insert_before(tokens_[parameter.qualifiers.first], "const ");
      if (!function.body || parameter.declarators.empty()) continue;
      const Declarator& declarator = parameter.declarators.front();
      const std::string copy = fmt::format("{}{}", copy_prefix, at(declarator.name));
      editor_.replace(tokens_[declarator.name], copy);
      editor_.insert_after(tokens_[*function.body],
                           variable_like(parameter, declarator, spelling(declarator.name), copy));
    }
  }

  /// All overloads of a name get the same marks, so that a call need not be resolved.
  void mark_ends_of_inout_arguments() {
    std::map<std::string_view, std::set<std::size_t>> places;
    std::set<std::size_t> signatures;
    for (const Signature& function : outline_.functions()) {
      signatures.insert(function.name);
      for (std::size_t k = 0; k < function.parameters.size() && !may_be_builtin(at(function.name)); ++k) {
        if (outline_.has_qualifier(function.parameters[k], "inout")) places[at(function.name)].insert(k);
      }
    }
    for (std::size_t i = 0; i < tokens_.size(); ++i) {
      const auto marked = places.find(at(i));
      if (marked == places.end() || at(i + 1) != "(" || at(i - 1) == ".") continue;
      for (std::size_t k = 0, end = outline_.find(i + 2, ","); at(end) == ","; ++k, end = outline_.find(end + 1, ",")) {
        if (marked->second.contains(k))
          editor_.insert_after(tokens_[end],
                               signatures.contains(i) ? fmt::format("const int {}{},", mark_prefix, k) : "-(0,0),");
      }
    }
  }

  Outline outline_;
  const std::vector<Token>& tokens_;
  TokenEditor editor_;
  std::vector<bool> must_fold_;  ///< by token: it is part of something that must stay a constant expression
  std::vector<Constant> constants_;
  std::set<std::size_t> copied_;  ///< the constants that have their variable, by a token of their declaration
  bool assigns_arrays_ = true;
};

}  // namespace

std::string rewrite_for_spirv(std::string_view code, shader::Language language, Parameters parameters) {
  return Rewriter(code).run(language, parameters);
}

std::string_view original_name(std::string_view name) {
  for (const std::string_view prefix : {own_prefix, copy_prefix}) {
    if (name.starts_with(prefix)) return name.substr(prefix.size());
  }
  return name;
}

bool is_glslang_name(std::string_view name) {
  return name == "param" || name == "arg" || name == "indexable" || name == "swizzleTemp";
}

bool names_nothing(std::string_view name) { return name.starts_with(nothing_prefix); }

bool names_a_mark(std::string_view name) { return name.starts_with(mark_prefix); }

std::string without_mediump(std::string_view code) {
  TokenEditor editor(code);
  for (const Token& token : code_tokens(code)) {
    if (token == "mediump") editor.replace(token, "highp");
  }
  return editor.text();
}

}  // namespace glparity::glsl
