pkg_check_modules(re2 REQUIRED IMPORTED_TARGET re2)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

glparity_component(run COLD PUBLIC glparity_findings glparity_plan glparity_backends glparity_judge glparity_report glparity_sweep
                   PRIVATE PkgConfig::re2 PkgConfig::xxhash)
target_compile_definitions(glparity_run PRIVATE GLPARITY_SOURCE_ROOT="${PROJECT_SOURCE_DIR}")
