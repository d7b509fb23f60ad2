// All of glparity but its GoogleTest front.
#pragma once

#include "glparity/backend.hpp"
#include "glparity/builder.hpp"
