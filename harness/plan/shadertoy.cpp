#include "harness/plan/shadertoy.hpp"

#include <initializer_list>

namespace glparity::plan {

using model::Value;

namespace {

Value numbers(std::initializer_list<double> all) {
  Value::List list;
  for (const double number : all) list.push_back({model::Decimal{number}});
  return {std::move(list)};
}

}  // namespace

void set_shadertoy_uniforms(const runtime::Launch& launch, data::Uniforms& uniforms) {
  const auto size = [](const auto& extent) {
    return numbers({static_cast<double>(extent[0]), static_cast<double>(extent[1]), 1});
  };
  Value::List channels(4, numbers({1, 1, 1}));
  for (std::size_t i = 0; i < launch.bindings.size(); ++i) {
    const std::string& name = launch.module->resources[i].name;
    if (name.starts_with("iChannel") && name.size() == 9 && name.back() >= '0' && name.back() <= '3')
      channels[name.back() - '0'] = size(launch.bindings[i].image.shape.extent);
  }
  uniforms.set("iResolution", size(launch.drawing.value_or(runtime::Drawing{}).size));
  uniforms.set("iChannelResolution", {std::move(channels)});
  uniforms.set("iTime", numbers({1}));
  uniforms.set("iChannelTime", numbers({1, 1, 1, 1}));
  uniforms.set("iTimeDelta", numbers({1.0 / 60}));
  uniforms.set("iFrameRate", numbers({60}));
  uniforms.set("iFrame", {std::int64_t{60}});
  uniforms.set("iMouse", numbers({0, 0, 0, 0}));
  uniforms.set("iDate", numbers({2000, 0, 1, 1}));
  uniforms.set("iSampleRate", numbers({44100}));
}

}  // namespace glparity::plan
