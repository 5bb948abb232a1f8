#include "view/thread_status.hpp"

#include <unistd.h>

#include <fstream>
#include <sstream>
#include <string>

namespace samebrot::view {

ThreadStatus thread_status(pid_t thread) {
  std::string line, skipped;
  std::getline(std::ifstream("/proc/" + std::to_string(thread) + "/stat"), line, '\0');
  // The name before these fields may hold any character.
  std::istringstream fields(line.substr(line.rfind(')') + 1));
  ThreadStatus status;
  fields >> status.state;
  constexpr int fields_between = 18;
  for (int index = 0; index < fields_between; ++index) fields >> skipped;
  double ticks = 0;
  fields >> ticks;
  status.start_seconds = ticks / static_cast<double>(sysconf(_SC_CLK_TCK));
  return status;
}

}  // namespace samebrot::view
