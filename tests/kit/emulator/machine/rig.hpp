// Runs a kernel given as PTX text, with one array of words for its only parameter.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "machine/launch.hpp"

namespace samebrot::machine::test {

using Words = std::vector<std::uint32_t>;

inline constexpr auto fault = Outcome::Kind::fault, unsupported = Outcome::Kind::unsupported;

/// Null unless every kernel is to be compiled.
inline Compiler* default_compiler = nullptr;

struct Setup {
  Extent grid{1, 1, 1}, block{32, 1, 1};
  unsigned threads = 1;
  /// The array's length; 0 for one word a thread.
  std::size_t words = 0;
  /// What comes before the kernel in its module.
  std::string declarations{};
  /// A module to link with it.
  std::string other_module{};
  std::uint32_t dynamic_shared_bytes = 0;
  /// What the array holds at the start, if that is not all zeros. It then has this length.
  Words initial{};
  std::vector<KernelListener*> listeners{};
  /// Is given the kernel before it is loaded.
  void (*edit)(ptx::Function& kernel) = nullptr;
  std::optional<Extent> cluster{};
  Compiler* compiler = default_compiler;
};

struct Result {
  Outcome outcome;
  Words words;
};

inline std::string module_of(const std::string& text) {
  return ".version 8.7\n.target sm_90a\n.address_size 64\n" + text;
}

/// `body` starts with %t its thread's x, %b its block's, %i its number in a grid of one dimension,
/// %array the array and %own the word %i. The registers %r, %rd, %f and %p, 0 to 15, are its to
/// use.
inline std::string kernel_of(const std::string& body, const std::string& directives = "") {
  return "\n.visible .entry test(.param .u64 array) " + directives + R"({
  .reg .b32 %r<16>, %t, %b, %i;
  .reg .b64 %rd<16>, %array, %own;
  .reg .f32 %f<16>;
  .reg .pred %p<16>;
  ld.param.u64 %array, [array];
  mov.u32 %t, %tid.x;
  mov.u32 %b, %ctaid.x;
  mov.u32 %i, %ntid.x;
  mad.lo.u32 %i, %i, %b, %t;
  mul.wide.u32 %own, %i, 4;
  add.u64 %own, %own, %array;
)" + body +
         "\nret;\n}\n";
}

Result run(const std::string& body, const Setup& setup = {});
/// The array after a run that must end well.
Words words_after(const std::string& body, const Setup& setup = {});
/// The message of a run that must end in this way.
std::string message_of(Outcome::Kind kind, const std::string& body, const Setup& setup = {});

template <class Make>
Words table_of(unsigned count, const Make& make) {
  Words words;
  for (unsigned index = 0; index < count; ++index)
    words.push_back(static_cast<std::uint32_t>(make(index)));
  return words;
}

}  // namespace samebrot::machine::test
