#pragma once

// Users of the library catch the same errors.
#include "glparity/errors.hpp"  // IWYU pragma: export
