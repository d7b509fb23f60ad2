#include "harness/base/recent_cache.hpp"

#include <gtest/gtest.h>

#include <memory>

namespace glparity::base {
namespace {

/// How many values `cache` has to make for one round over the keys 0 to `keys` - 1.
int made_in_round(RecentCache<int, int>& cache, int keys) {
  int made = 0;
  for (int key = 0; key < keys; ++key) EXPECT_EQ(cache.get(key, [&] { return ++made, -key; }), -key);
  return made;
}

TEST(RecentCache, GrowsToHoldWhatComesBack) {
  RecentCache<int, int> cache(8);
  EXPECT_EQ(made_in_round(cache, 8), 8);
  EXPECT_EQ(made_in_round(cache, 8), 7);
  EXPECT_EQ(made_in_round(cache, 8), 0);
  EXPECT_EQ(made_in_round(cache, 9), 1);
  EXPECT_EQ(made_in_round(cache, 9), 9);
}

TEST(RecentCache, LetsGoOfWhatIsUsedOnce) {
  RecentCache<int, std::shared_ptr<int>> cache(8);
  const auto make = [] { return std::make_shared<int>(); };
  const std::weak_ptr first = cache.get(1, make);
  EXPECT_EQ(cache.get(1, make), first.lock());
  cache.get(2, make);
  EXPECT_TRUE(first.expired());
}

}  // namespace
}  // namespace glparity::base
