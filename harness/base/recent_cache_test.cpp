#include "harness/base/recent_cache.hpp"

#include <gtest/gtest.h>

#include <memory>
#include <stdexcept>

namespace glparity::base {
namespace {

/// How many values `cache` has to make for one round over the keys 0 to `keys` - 1.
int made_in_round(RecentCache<int, int>& cache, int keys) {
  int made = 0;
  for (int key = 0; key < keys; ++key) EXPECT_EQ(cache.get(key, [&] { return ++made, -key; }), -key);
  return made;
}

TEST(RecentCache, HoldsAsManyAsItsCapacity) {
  RecentCache<int, int> cache(8);
  EXPECT_EQ(made_in_round(cache, 8), 8);
  EXPECT_EQ(made_in_round(cache, 8), 0);
  EXPECT_EQ(made_in_round(cache, 9), 1);
  EXPECT_EQ(made_in_round(cache, 9), 9);
}

TEST(RecentCache, LetsGoOfTheLeastRecentlyUsed) {
  RecentCache<int, std::shared_ptr<int>> cache(2);
  const auto make = [] { return std::make_shared<int>(); };
  const std::weak_ptr first = cache.get(1, make);
  const std::weak_ptr second = cache.get(2, make);
  EXPECT_EQ(cache.get(1, make), first.lock());
  cache.get(3, make);
  EXPECT_FALSE(first.expired());
  EXPECT_TRUE(second.expired());
}

TEST(RecentCache, CanBeUsedWhileAValueIsMade) {
  RecentCache<int, int> cache(2);
  const auto overtaken = [&] { return cache.get(1, [] { return 10; }) + 1; };
  EXPECT_EQ(cache.get(1, overtaken), 10);
}

TEST(RecentCache, KeepsNothingOfAFailure) {
  RecentCache<int, int> cache(1);
  EXPECT_EQ(made_in_round(cache, 1), 1);
  EXPECT_THROW(cache.get(1, []() -> int { throw std::runtime_error("no value"); }), std::runtime_error);
  EXPECT_EQ(made_in_round(cache, 1), 0);
}

}  // namespace
}  // namespace glparity::base
