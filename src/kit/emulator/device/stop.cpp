#include "device/stop.hpp"

#include <array>
#include <charconv>
#include <cstdio>
#include <cstdlib>

#include "launcher/variables.hpp"

namespace samebrot::device {
namespace {

std::string place_of(const Frame& frame) {
  if (const auto line = source_line(frame)) return *line;
  std::array<char, 20> digits{};
  std::to_chars(digits.data(), digits.data() + digits.size(), frame.address, 16);
  return frame.module + "+0x" + digits.data();
}

void tell(int status, const std::string& message) {
  if (file_notice(static_cast<char>('0' + status), message)) return;
  std::fputs(("samebrot: " + message + (message.ends_with('\n') ? "" : "\n")).c_str(), stderr);
  std::fflush(stderr);
}

}  // namespace

bool file_notice(char kind, const std::string& message) {
  const char* notices = std::getenv(launcher::notices_variable);
  std::FILE* file = notices == nullptr ? nullptr : std::fopen(notices, "ab");
  if (file == nullptr) return false;
  std::fprintf(file, "%c%s%c", kind, message.c_str(), '\0');
  std::fclose(file);
  return true;
}

void print_notice(const std::string& message) { tell(0, message); }

void stop(Cause cause, const std::string& message) {
  flush_program_output();
  tell(static_cast<int>(cause), message);
  std::_Exit(static_cast<int>(cause));
}

void refuse(const std::string& what) {
  const std::vector<Frame> frames = callers();
  refuse(what, frames.empty() ? Frame{} : frames.front());
}

void refuse(const std::string& what, const Frame& caller) {
  stop(Cause::unsupported,
       "the emulator does not support " + what + ", called at " + place_of(caller));
}

void refuse_static_runtime(const std::string& module) {
  stop(Cause::bad_build,
       module +
           " has the CUDA runtime linked into it, so the emulator cannot take its place. Link the "
           "shared runtime:\n"
           "  nvcc:  -cudart shared\n"
           "  clang: -lcudart, not -lcudart_static\n"
           "  CMake: -DCMAKE_CUDA_RUNTIME_LIBRARY=Shared, and CUDA::cudart, not "
           "CUDA::cudart_static\n"
           "  or, with no edit: -DSAMEBROT_TRACEABLE=ON, or $(samebrot flags --traceable)");
}

}  // namespace samebrot::device
