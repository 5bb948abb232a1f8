# The part of SamebrotReachesHost.cmake that adds to `broken` the calls of virtual host code.
#
# Such a function leaves a zero in its class's table, but PTX does not say whose table a call reads.
# So a call is broken if its slot is empty in a class that the GPU builds, and no other can be meant.

# The class's own part of a table's name, without its namespaces and template arguments.
function(class_name result table)
  string(REGEX REPLACE "^_ZTVN?" "" rest "${table}")
  set(own "${rest}")
  while(rest MATCHES "^([0-9]+)")
    string(LENGTH "${CMAKE_MATCH_1}" digits)
    math(EXPR end "${digits} + ${CMAKE_MATCH_1}")
    string(SUBSTRING "${rest}" 0 ${end} own)
    string(SUBSTRING "${rest}" ${end} -1 rest)
  endwhile()
  set(${result} "${own}" PARENT_SCOPE)
endfunction()

# By offset: empty_X are the classes with no function there, and filled_X<sizes> those with one.
while(NOT table_uses STREQUAL "")
  list(POP_FRONT table_uses user table start)
  class_name(class "${table}")
  string(REGEX MATCHALL "[^{}, ]+" slots "${values_${table}}")
  if("${values_${table}}" STREQUAL "" AND DEFINED "values_${table}") # Zeros, counted in bytes.
    string(REGEX MATCH "[0-9]+" bytes "${length_${table}}")
    foreach(unused RANGE 8 ${bytes} 8)
      list(APPEND slots 0)
    endforeach()
  endif()
  # A pure function leaves a zero too, but its class is only ever a base. C2 constructs a base, and
  # may do so by calling C1, which otherwise constructs a whole object.
  set(is_whole TRUE)
  if(user MATCHES "^_ZT|(C2|D[012])[EI]" OR (user MATCHES "C1[EI]" AND NOT is_called_${user}))
    set(is_whole FALSE)
  endif()
  math(EXPR offset "-${start}")
  foreach(function IN LISTS slots)
    if(function MATCHES "^[1-9]" AND offset GREATER_EQUAL 0) # The part for the next base begins.
      break()
    elseif(NOT function STREQUAL "0")
      list(APPEND "filled_${offset}" "${class}")
      list(APPEND "filled_${offset}${sizes_${function}}" "${class}")
    elseif(is_whole)
      list(APPEND "empty_${offset}" "${class}")
    endif()
    math(EXPR offset "${offset} + 8")
  endforeach()
endwhile()

while(NOT virtual_calls STREQUAL "")
  list(POP_FRONT virtual_calls block owner offset sizes)
  math(EXPR offset "${offset}")
  list(JOIN "empty_${offset}" | empty)
  list(JOIN "filled_${offset}${sizes}" | filled)
  # A template that calls its own argument means a class that its name holds.
  set(names "I(.*[^0-9])?")
  if(NOT empty STREQUAL "" AND (filled STREQUAL "" OR
      (owner MATCHES "${names}(${empty}).*E" AND NOT owner MATCHES "${names}(${filled}).*E")))
    list(APPEND broken "${block}")
  endif()
endwhile()
