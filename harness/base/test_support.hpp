#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <random>
#include <string>

#include "harness/base/errors.hpp"

// For tests only.

namespace glparity::base {

/// An empty folder, with a space in its name, that is removed with this object.
struct ScratchFolder {
  ScratchFolder() {
    std::string pattern = testing::TempDir() + "glparity test XXXXXX";
    path = mkdtemp(pattern.data());
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path, ignored);
  }

  std::filesystem::path write(const std::string& name, const std::string& bytes) const {
    std::filesystem::create_directories((path / name).parent_path());
    std::ofstream(path / name, std::ios::binary) << bytes;
    return path / name;
  }

  std::filesystem::path path;
};

/// The message of the InputError that `action` throws.
std::string input_error_of(auto action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "no error";
}

/// Gives `read` 1,000 seeded truncations and mutations of `valid`, and counts those that it refuses with an
/// InputError. Any other exception fails the test.
int count_refused_mutations(const std::string& valid, auto read) {
  std::mt19937 random(1);
  int refused = 0;
  for (int round = 0; round < 1000; ++round) {
    std::string text = valid;
    const std::size_t at = random() % text.size();
    switch (round % 5) {
      case 0:
        text.resize(at);
        break;
      case 1:
        text[at] = static_cast<char>(random());
        break;
      case 2:
        text.erase(at, 1 + (random() % 8));
        break;
      case 3:
        text.insert(at, valid, random() % valid.size(), 1 + (random() % 16));
        break;
      default:
        text.insert(at, round % 2 == 0 ? "99999999999999999999" : "-");
    }
    refused += input_error_of([&] { read(text); }) == "no error" ? 0 : 1;
  }
  return refused;
}

}  // namespace glparity::base
