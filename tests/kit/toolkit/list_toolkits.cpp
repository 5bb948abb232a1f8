// Prints what our programs find, for test_search.py to hold against what CMake finds.
#include <cstdio>

#include "base/strings.hpp"
#include "toolkit/search.hpp"

int main() {
  for (const auto& root : samebrot::installed_toolkits()) {
    std::puts(samebrot::path_to_utf8(root).c_str());
  }
}
