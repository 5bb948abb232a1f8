// The file has no name in any folder, so nothing is left however this process ends.
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <string>

#include "hazards/mailbox.hpp"
#include "samebrot/error.hpp"

namespace samebrot::hazards {

Mailbox::Mailbox() {
  // Where this process has closed a standard stream, the file must not take its number.
  const int first = memfd_create("hazards", MFD_CLOEXEC);
  const int number = fcntl(first, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  close(first);
  if (number < 0) throw MachineError("cannot make a file for the checks' findings");
  path = std::filesystem::canonical("/proc/self") / "fd" / std::to_string(number);
}

Mailbox::~Mailbox() { close(std::stoi(path.filename())); }

}  // namespace samebrot::hazards
