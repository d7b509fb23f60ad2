#include "harness/base/parallel.hpp"

#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>

#include <stdexcept>
#include <string>
#include <vector>

namespace glparity::base {
namespace {

std::vector<int> visits(std::size_t count, unsigned threads) {
  std::vector<int> seen(count);
  for_each_index(count, threads, [&seen](std::size_t index) { ++seen[index]; });
  return seen;
}

TEST(Parallel, VisitsEachIndexOnce) {
  for (const unsigned threads : {0U, 1U, 7U}) {
    for (const std::size_t count : {0, 1, 1000}) EXPECT_EQ(visits(count, threads), std::vector(count, 1));
  }
}

TEST(Parallel, ThrowsTheErrorOfTheLowestIndex) {
  const auto fail_from_40 = [](std::size_t index) {
    if (index >= 40) throw std::runtime_error(std::to_string(index));
  };
  for (int turn = 0; turn < 100; ++turn) {
    EXPECT_THAT([&] { for_each_index(1000, 0, fail_from_40); },
                testing::ThrowsMessage<std::runtime_error>(testing::StrEq("40")));
  }
}

TEST(Parallel, BackgroundTasksGiveTheirResultsAndErrors) {
  Background background;
  std::future<int> answer = background.start([] { return 42; });
  std::future<int> error = background.start([]() -> int { throw std::runtime_error("no"); });
  EXPECT_EQ(answer.get(), 42);
  EXPECT_THROW(error.get(), std::runtime_error);
}

TEST(Parallel, TheChildOfAForkHasThreadsOfItsOwn) {
  EXPECT_EQ(visits(1000, 0), std::vector(1000, 1));
  end_threads();
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);  // without threads, nobody would ever run the task
    Background background;
    _exit(background.start([] { return 7; }).get());
  }
  int status = 0;
  waitpid(child, &status, 0);
  EXPECT_TRUE(WIFEXITED(status) && WEXITSTATUS(status) == 7);
}

}  // namespace
}  // namespace glparity::base
