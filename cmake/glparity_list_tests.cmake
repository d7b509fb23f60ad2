# The part of glparity_discover_tests that ctest runs when it starts.

function(glparity_list_tests program folder prefix labels options)
  execute_process(COMMAND "${program}" --gtest_list_tests --gtest_filter=* ${options} WORKING_DIRECTORY "${folder}"
                  OUTPUT_VARIABLE listing RESULT_VARIABLE result ERROR_QUIET TIMEOUT 120)
  # Parameters are printed as comments, and may hold anything.
  string(REGEX REPLACE "  #[^\n]*" "" listing "${listing}")
  string(REGEX MATCHALL "[^\n]+" lines "${listing}")
  if(NOT result EQUAL 0)
    set(lines "")
  endif()

  set(count 0)
  foreach(line IN LISTS lines)
    if(line MATCHES "^([^ ]+\\.)$")
      set(suite "${CMAKE_MATCH_1}")
    elseif(line MATCHES "^  ([^ ]+)$")
      set(name "${suite}${CMAKE_MATCH_1}")
      set(own_labels ${labels})
      if(name MATCHES "/(cpu|gl(es)?[0-9]_[0-9])$")
        string(REPLACE "_" "." backend "${CMAKE_MATCH_1}")
        list(APPEND own_labels ${backend})
      endif()
      # By its exit code, not by its output: a pattern for skips would outrank a failure.
      add_test("${prefix}${name}" "${program}" "--gtest_filter=${name}" --skip-exits-77 ${options})
      set_tests_properties("${prefix}${name}" PROPERTIES WORKING_DIRECTORY "${folder}" SKIP_RETURN_CODE 77
                           LABELS "${own_labels}")
      if(name MATCHES "(^|[./])DISABLED_")
        set_tests_properties("${prefix}${name}" PROPERTIES DISABLED TRUE)
      endif()
      math(EXPR count "${count} + 1")
    endif()
  endforeach()

  # A program that is missing, broken or empty must not pass as having no tests. This test shows why, and fails.
  if(count EQUAL 0)
    get_filename_component(name "${program}" NAME)
    add_test("${prefix}${name}_lists_its_tests" "${program}" --gtest_list_tests ${options})
    set_tests_properties("${prefix}${name}_lists_its_tests" PROPERTIES WORKING_DIRECTORY "${folder}"
                         FAIL_REGULAR_EXPRESSION ".*" LABELS "${labels}")
  endif()
endfunction()
