// child.hpp for Linux.
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "samebrot/error.hpp"
#include "support/child.hpp"

namespace samebrot {

void become(const Invocation& invocation) {
  for (const auto& [name, value] : invocation.variables) setenv(name.c_str(), value.c_str(), 1);
  std::vector<char*> words;
  words.reserve(invocation.words.size() + 1);
  for (const std::string& word : invocation.words) words.push_back(const_cast<char*>(word.c_str()));
  words.push_back(nullptr);
  execvp(words[0], words.data());
  const int cause = errno;
  const std::string& program = invocation.words[0];
  const bool is_here = program.find('/') == std::string::npos && access(words[0], F_OK) == 0;
  throw InputError("cannot start " + program + ": " + std::generic_category().message(cause) +
                   (is_here ? " (try ./" + program + ")" : ""));
}

std::filesystem::path own_program() { return std::filesystem::read_symlink("/proc/self/exe"); }

}  // namespace samebrot
