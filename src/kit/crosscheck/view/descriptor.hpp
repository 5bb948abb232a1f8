// The descriptors of the view, and both ends of a pipe.
#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>

#include "trace/descriptor.hpp"

namespace samebrot::view {

using trace::Descriptor;

struct Pipe {
  Pipe() {
    std::array ends{-1, -1};
    if (pipe2(ends.data(), O_CLOEXEC) != 0)
      throw std::system_error(errno, std::generic_category(), "pipe");
    reader = {ends[0], "pipe"};
    writer = {ends[1], "pipe"};
  }

  Descriptor reader, writer;
};

}  // namespace samebrot::view
