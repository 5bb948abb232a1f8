// For code that must fork by itself, as a tracer must.
#pragma once

#include "base/child.hpp"

namespace samebrot {

/// An invocation as exec takes it. It is made beforehand, since a forked child may not allocate.
class ExecLists {
 public:
  explicit ExecLists(const Invocation& invocation);
  ExecLists(const ExecLists&) = delete;
  ExecLists& operator=(const ExecLists&) = delete;

  [[nodiscard]] const char* program() const { return arguments_.front(); }
  [[nodiscard]] char* const* arguments() const { return arguments_.data(); }
  [[nodiscard]] char* const* environment() const { return environment_.data(); }

 private:
  std::vector<std::string> words_, variables_;
  std::vector<char*> arguments_, environment_;
};

}  // namespace samebrot
