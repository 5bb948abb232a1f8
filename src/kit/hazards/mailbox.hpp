// An empty file to which any process that this one starts can add: mailbox_linux.cpp or
// mailbox_windows.cpp.
#pragma once

#include <filesystem>

namespace samebrot::hazards {

class Mailbox {
 public:
  /// Throws MachineError.
  Mailbox();
  Mailbox(const Mailbox&) = delete;
  Mailbox& operator=(const Mailbox&) = delete;
  ~Mailbox();

  std::filesystem::path path;
};

}  // namespace samebrot::hazards
