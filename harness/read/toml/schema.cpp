#include "harness/read/toml/schema.hpp"

#include <nlohmann/json.hpp>

#include "harness/read/toml/keys.hpp"

namespace glparity::toml {
namespace {

using Json = nlohmann::json;

class SchemaWriter {
 public:
  Json whole() {
    Json schema = of(case_keys());
    schema["$schema"] = "http://json-schema.org/draft-07/schema#";
    schema["title"] = "glparity case file";
    schema["definitions"] = definitions_;
    return schema;
  }

 private:
  Json of(const KeyTable& table) {
    Json schema{{"type", "object"}, {"additionalProperties", table.others ? of(*table.others) : Json(false)}};
    for (const Key& key : table.keys) {
      Json property = of(key.shape);
      // Draft 7 ignores whatever stands beside a reference.
      if (property.contains("$ref")) property = {{"allOf", Json::array({property})}};
      property["description"] = key.help;
      schema["properties"][key.name] = std::move(property);
    }
    return schema;
  }

  Json reference_to(const KeyTable& table) {
    if (!definitions_.contains(table.name)) {
      definitions_[table.name] = nullptr;  // a table may hold its like
      definitions_[table.name] = of(table);
    }
    return {{"$ref", "#/definitions/" + table.name}};
  }

  Json of(const Shape& shape) {
    Json schema = Json::object();
    switch (shape.kind) {
      case Shape::Kind::anything:
        break;
      case Shape::Kind::text:
        schema["type"] = "string";
        if (!shape.choices.empty()) schema["enum"] = shape.choices;
        if (!shape.pattern.empty()) schema["pattern"] = shape.pattern;
        break;
      case Shape::Kind::flag:
        return {{"type", "boolean"}};
      case Shape::Kind::number:
        return {{"type", "number"}};
      case Shape::Kind::amount:
        return {{"type", "number"}, {"minimum", 0}};
      case Shape::Kind::list:
        return {{"type", "array"}, {"items", of(shape.parts.front())}};
      case Shape::Kind::map:
        return {{"type", "object"}, {"additionalProperties", of(shape.parts.front())}};
      case Shape::Kind::table:
        return reference_to(shape.table());
      case Shape::Kind::any_of:
        for (const Shape& part : shape.parts) schema["anyOf"].push_back(of(part));
    }
    return schema;
  }

  Json definitions_ = Json::object();
};

}  // namespace

std::string case_schema() { return SchemaWriter().whole().dump(2) + "\n"; }

}  // namespace glparity::toml
