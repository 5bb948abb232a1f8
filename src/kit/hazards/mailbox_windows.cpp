#include <windows.h>

#include <string>

#include "base/whole_file.hpp"
#include "hazards/mailbox.hpp"

namespace samebrot::hazards {

Mailbox::Mailbox()
    : path(std::filesystem::temp_directory_path() /
           ("samebrot-hazards-" + std::to_string(GetCurrentProcessId()))) {
  write_file(path, "");
}

Mailbox::~Mailbox() {
  std::error_code in_use;
  std::filesystem::remove(path, in_use);
}

}  // namespace samebrot::hazards
