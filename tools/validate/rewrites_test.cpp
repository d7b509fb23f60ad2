// Changes to the textbook kernels that keep their meaning, and that no snapshot may fail.
#include <gtest/gtest.h>

#include <array>
#include <string_view>

#include "harness/read/load.hpp"
#include "harness/report/text.hpp"
#include "tools/validate/snapshot_trial.hpp"

namespace glparity::validate {
namespace {

struct Rewrite {
  std::string_view test;
  std::string_view from;
  std::string_view to;
};

constexpr auto harmless_rewrites = std::to_array<Rewrite>({
    {"blur", "for (int dy = -2; dy <= 2; ++dy)", "for (int dy = 2; dy >= -2; --dy)"},
    {"blur", "sum += weight * pixel;", "sum = fma(vec4(weight), pixel, sum);"},
    {"bodies", "inverse_distance * inverse_distance * inverse_distance", "pow(squared, -1.5)"},
    {"bodies", "inversesqrt(squared)", "1.0 / sqrt(squared)"},
    {"bodies", "vec4 other = bodies[j];", "vec4 other = bodies[count - 1u - j];"},
    {"fft", "p.x * q.y + p.y * q.x", "(p.x + p.y) * (q.x + q.y) - p.x * q.x - p.y * q.y"},
    {"heat", "here + 0.2 * (across + along - 4.0 * here)", "(here + across + along) / 5.0"},
    {"layer-norm", "sum / float(width)", "sum * (1.0 / float(width))"},
    {"layer-norm", "squares += deviation * deviation;",
     "squares += features[row + k] * features[row + k] - mean * mean;"},
    {"matmul", "for (uint k = 0u; k < 8u; ++k)", "for (uint k = 8u; k-- > 0u;)"},
    {"options", "t * (0.4361836 + t * (-0.1201676 + t * 0.937298))",
     "0.4361836 * t - 0.1201676 * t * t + 0.937298 * t * t * t"},
    {"options", "log(contract.x / contract.y)", "log(contract.x) - log(contract.y)"},
    {"particles", "exp(-0.7 * seconds)", "exp2(-1.00988653 * seconds)"},
    {"scan", "total += values[i];", "total += values[i ^ 7u];"},
    {"sobel", "length(vec2(right - left, below - above))",
     "sqrt(pow(abs(left - right), 2.0) + (above - below) * (above - below))"},
    {"softmax", "exp(logit - partial[0])", "exp(logit)"},
    {"softmax", "power / partial[0]", "power * (1.0 / partial[0])"},
    {"srgb", "pow(c, 1.0 / 2.4)", "exp2(log2(c) / 2.4)"},
    {"tone-map", "mix(vec3(luminance), exposed, 0.8)", "luminance + 0.8 * (exposed - luminance)"},
    {"tone-map", "color * (2.5 * color + 0.04)", "2.5 * color * color + 0.04 * color"},
    {"deep/lorenz", "p.x * (28.0 - p.z) - p.y", "28.0 * p.x - p.y - p.x * p.z"},
    {"deep/julia", "z.x * z.x - z.y * z.y", "(z.x + z.y) * (z.x - z.y)"},
    {"deep/kalman", "advance * covariance * transpose(advance)", "advance * (covariance * transpose(advance))"},
    {"deep/attention", "max(highest, score)", "max(highest, score) + 0.25"},
    {"deep/perceptron", "tanh(sum)", "1.0 - 2.0 / (exp(2.0 * sum) + 1.0)"},
});

TEST(Snapshots, PassHarmlessRewrites) {
  int changed = 0;
  for (const Rewrite& rewrite : harmless_rewrites) {
    const std::filesystem::path file = GLPARITY_SOURCE_DIR "/suites/textbook/" + std::string(rewrite.test) + ".toml";
    const SnapshotTrial trial(read::load_case(read::find_cases(std::span(&file, 1)).at(0)));
    std::string text = trial.kernel().text;
    ASSERT_NE(text.find(rewrite.from), std::string::npos) << rewrite.from;
    const SnapshotTrial::Answer answer =
        trial.with_kernel(text.replace(text.find(rewrite.from), rewrite.from.size(), rewrite.to));
    EXPECT_EQ(answer.result.status, model::Status::pass) << rewrite.to << "\n" << report::to_text(answer.result);
    changed += answer.changed ? 1 : 0;
  }
  EXPECT_GE(changed, 20) << "a rewrite that keeps every bit tests nothing";
}

}  // namespace
}  // namespace glparity::validate
