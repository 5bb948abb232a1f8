// What matters of one PTX module, kept until its end gives the source files their names.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "audit/audit.hpp"
#include "audit/maths_calls.hpp"
#include "ptx/syntax.hpp"

namespace samebrot::audit {

struct FunctionBody {
  struct Occurrences {
    std::uint64_t first_ptx_line = 0, count = 0;
  };
  using ByFrame = std::map<std::pair<ptx::LineTable::Frame, std::string>, Occurrences>;

  bool is_kernel = false, has_lines = false;
  /// By frame and callee.
  ByFrame calls;
  /// By frame and instruction.
  ByFrame hazardous;
  std::vector<MathsCall> maths_calls;
};

class Module {
 public:
  void add(const ptx::Function& function, const ptx::LineTable& lines);
  [[nodiscard]] const std::map<std::string, FunctionBody>& functions() const { return functions_; }

 private:
  std::map<std::string, FunctionBody> functions_;
};

}  // namespace samebrot::audit
