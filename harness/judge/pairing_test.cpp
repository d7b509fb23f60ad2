#include "harness/judge/pairing.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <numeric>
#include <random>

namespace glparity::judge {

namespace {

/// Each target takes what is within its own distance, in every key.
struct Scatter {
  Scatter(std::mt19937& random, std::size_t count, std::size_t width, std::uint64_t spread) : distances(count) {
    problem.width = width;
    for (auto* const keys : {&problem.item_keys, &problem.target_keys}) {
      keys->resize(count * width);
      std::ranges::generate(*keys, [&] { return 10 + (random() % spread); });
    }
    std::ranges::generate(distances, [&] { return random() % 4; });
    problem.reach = [this](std::size_t target, std::size_t part) {
      const std::uint64_t key = problem.target_keys[(target * problem.width) + part];
      return KeySpan{key - distances[target], key + distances[target]};
    };
    problem.fits = [this](std::size_t item, std::size_t target) {
      for (std::size_t part = 0; part < problem.width; ++part) {
        const std::uint64_t key = problem.item_keys[(item * problem.width) + part];
        if (const KeySpan span = problem.reach(target, part); key < span.low || key > span.high) return false;
      }
      return true;
    };
  }

  /// The size of a maximum matching, by Kuhn's algorithm on all edges.
  [[nodiscard]] std::size_t most_pairs() const {
    const std::size_t count = distances.size();
    std::vector<std::size_t> target_of(count, count);
    std::vector<bool> seen;
    const std::function<bool(std::size_t)> place = [&](std::size_t target) {
      for (std::size_t item = 0; item < count; ++item) {
        if (seen[item] || !problem.fits(item, target)) continue;
        seen[item] = true;
        if (target_of[item] != count && !place(target_of[item])) continue;
        target_of[item] = target;
        return true;
      }
      return false;
    };
    std::size_t pairs = 0;
    for (std::size_t target = 0; target < count; ++target) {
      seen.assign(count, false);
      pairs += place(target) ? 1 : 0;
    }
    return pairs;
  }

  PairingProblem problem;
  std::vector<std::uint64_t> distances;
};

TEST(Pairing, FindsAsManyPartnersAsThereCanBe) {
  std::mt19937 random(7);
  int complete = 0;
  for (std::size_t round = 0; round < 400; ++round) {
    const std::size_t count = 1 + (random() % 60);
    const Scatter scatter(random, count, 1 + (round % 3), 3 + (random() % 6));
    const Pairing pairing = pair_up(scatter.problem);
    std::vector<std::size_t> all(count);
    std::iota(all.begin(), all.end(), 0);
    ASSERT_TRUE(std::ranges::is_permutation(pairing.item_of, all));
    const auto fits = [&](std::size_t target) { return scatter.problem.fits(pairing.item_of[target], target); };
    ASSERT_EQ(std::ranges::count_if(all, fits), scatter.most_pairs()) << "round " << round;
    ASSERT_EQ(pairing.complete, scatter.most_pairs() == count);
    complete += pairing.complete ? 1 : 0;
  }
  EXPECT_GT(complete, 40);
  EXPECT_LT(complete, 360);
}

TEST(Pairing, AsksAboutAFewItemsForEachTarget) {
  std::mt19937 random(11);
  for (const auto& [width, spread] : {std::pair{1U, 30'000U}, {1U, 12U}, {2U, 600U}, {3U, 100U}}) {
    constexpr std::size_t count = 100'000;
    Scatter scatter(random, count, width, spread);
    std::size_t questions = 0;
    scatter.problem.fits = [&, fits = scatter.problem.fits](std::size_t item, std::size_t target) {
      ++questions;
      return fits(item, target);
    };
    pair_up(scatter.problem);
    EXPECT_LT(questions, 40 * count) << width << " keys";
  }
}

}  // namespace

}  // namespace glparity::judge
