// Mends what clang gets wrong in an object with relocatable device code.
#pragma once

#include "session.hpp"

namespace samebrot::driver {

/// `command` has just compiled `source` into `object`.
void mend_relocatable(Session& session, Words command, const std::string& source,
                      const Path& object);

}  // namespace samebrot::driver
