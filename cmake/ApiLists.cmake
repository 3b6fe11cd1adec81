# Lists of API functions, read from the toolkit's headers, for code that treats all of them alike.

include_guard(GLOBAL)

# heddle_list_functions(OUTPUT HEADERS ... [ONLY names...]) writes, for each prototype in HEADERS:
#   HEDDLE_FUNCTION(result, name, (parameters), (the parameters' names))
function(heddle_list_functions output)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "HEADERS;ONLY")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${arg_HEADERS})
  set(rows "")
  foreach(header IN LISTS arg_HEADERS)
    file(READ ${header} text)
    string(REGEX REPLACE "[ \n]+HEDDLE_DEFAULT\\([^)]*\\)" "" text "${text}")
    string(REPLACE "HEDDLE_ALSO_IN_KERNELS " "" text "${text}")
    set(prototype "\n(CUresult|cudaError_t|unsigned int) ([_A-Za-z0-9]+)\\(([^)]*)\\)")
    string(REGEX MATCHALL "${prototype}" declarations "${text}")
    foreach(declaration IN LISTS declarations)
      string(REGEX MATCH "${prototype}" declaration "${declaration}")
      set(result ${CMAKE_MATCH_1})
      set(name ${CMAKE_MATCH_2})
      string(REGEX REPLACE "^void$" "" parameters "${CMAKE_MATCH_3}")
      string(REGEX REPLACE "[ \n]+" " " parameters "${parameters}")
      string(REGEX REPLACE "[^,]* ([a-z_]+)" "\\1" names "${parameters}")
      if(NOT arg_ONLY OR name IN_LIST arg_ONLY)
        string(APPEND rows "HEDDLE_FUNCTION(${result}, ${name}, (${parameters}), (${names}))\n")
      endif()
    endforeach()
  endforeach()
  file(CONFIGURE OUTPUT ${output} CONTENT "${rows}#undef HEDDLE_FUNCTION\n")
endfunction()

set(api ${PROJECT_SOURCE_DIR}/toolkit/include/heddle)
set(lists ${PROJECT_BINARY_DIR}/api-lists)

file(GLOB headers CONFIGURE_DEPENDS ${api}/driver/*.h)
heddle_list_functions(${lists}/driver_functions.inc HEADERS ${headers})

file(GLOB headers CONFIGURE_DEPENDS ${api}/runtime/*.h)
file(STRINGS ${api}/runtime/per_thread_stream.h names REGEX redefine_extname)
list(TRANSFORM names REPLACE "#pragma redefine_extname ([^ ]+).*" "\\1")
heddle_list_functions(${lists}/per_thread_functions.inc HEADERS ${headers} ONLY ${names})

heddle_list_functions(${lists}/unsupported_functions.inc HEADERS ${api}/runtime/unsupported.h)
heddle_list_functions(${lists}/unsupported_driver_functions.inc HEADERS ${api}/driver/unsupported.h)

# For code that implements an API: the toolkit's headers and those lists.
add_library(heddle-api INTERFACE)
target_include_directories(heddle-api INTERFACE ${PROJECT_SOURCE_DIR}/toolkit/include ${lists})
