# The private view of the files, in which crosscheck runs a program.
samebrot_add_layer(view TOGETHER
  SOURCES calls.cpp changes.cpp copies.cpp lookup.cpp processor_${CMAKE_SYSTEM_PROCESSOR}.cpp
    redirect.cpp supervisor.cpp thread_status.cpp timers.cpp tracee.cpp view.cpp
  USES support trace
  LIBRARIES Threads::Threads)
