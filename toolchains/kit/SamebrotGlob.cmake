# file(GLOB) takes the brackets in a folder's name for a pattern, and then finds nothing there.
include_guard(GLOBAL)

# samebrot_glob(<out> <folder> <pattern> [<option of file(GLOB)>...])
function(samebrot_glob out folder pattern)
  string(REPLACE "[" "[[]" folder "${folder}")
  file(GLOB files ${ARGN} "${folder}/${pattern}")
  set(${out} "${files}" PARENT_SCOPE)
endfunction()
