pkg_check_modules(re2 REQUIRED IMPORTED_TARGET re2)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

glparity_component(run PUBLIC glparity_findings glparity_plan glparity_gl glparity_judge glparity_report glparity_sweep
                   PRIVATE glparity_reduce glparity_twin PkgConfig::re2 PkgConfig::xxhash)
set_source_files_properties(bundled.cpp PROPERTIES COMPILE_DEFINITIONS GLPARITY_SOURCE_ROOT="${PROJECT_SOURCE_DIR}")
