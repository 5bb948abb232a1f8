// Keeps a journal of the files that the program changes, with a copy of each original, so that
// crosscheck can take the results away and put everything back.
#pragma once

#include <fcntl.h>

namespace samebrot::tracer {

/// A path as the program gives it.
struct GivenPath {
  const char* text;
  int directory = AT_FDCWD;
};

/// Before a write to the file, which links lead to.
void note_writing(GivenPath path);
/// Before the name itself is made or removed.
void note_naming(GivenPath path);
/// Before a move, which takes along all that is in a folder.
void note_moving(GivenPath from, GivenPath to);
/// After the C library has picked a new name, and made it.
void note_made(GivenPath path);

}  // namespace samebrot::tracer
