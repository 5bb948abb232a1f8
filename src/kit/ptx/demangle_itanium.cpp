// Demangling with libstdc++ or libc++abi.
#include <cxxabi.h>

#include <cstdlib>
#include <memory>

#include "ptx/symbol.hpp"

namespace samebrot::ptx {

std::optional<std::string> demangle(const std::string& symbol) {
  const auto release = [](char* text) { std::free(text); };
  const std::unique_ptr<char, decltype(release)> text(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), release);
  if (!text) return std::nullopt;
  return text.get();
}

}  // namespace samebrot::ptx
