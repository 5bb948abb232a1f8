// What the program needs of the renderer beside its commands. CMake picks renderer_present.cpp or,
// for the kit's commands alone, renderer_absent.cpp.
#pragma once

namespace samebrot::cli {

/// Tells the other processes of a cluster's job, if there are any, how this one ends.
void leave_job(int status);

}  // namespace samebrot::cli
