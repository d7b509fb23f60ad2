#include <glparity/gtest.hpp>

int main(int argc, char** argv) { return glparity::run_all_tests(argc, argv); }
