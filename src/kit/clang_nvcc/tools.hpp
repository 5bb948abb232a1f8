// Finds clang, the CUDA toolkit and the kit's shims, and asks them what they are.
#pragma once

#include "session.hpp"

namespace samebrot::clang_nvcc {

class Toolkit {
 public:
  explicit Toolkit(Path root) : root_(std::move(root)) {}

  /// The one in `chosen`, if that is not empty, else the one that the toolchain files would pick.
  static Toolkit find(const std::string& chosen);

  const Path& root() const { return root_; }
  std::string program(const std::string& name) const;
  Path headers() const;
  Words library_folders() const;
  int major_version() const;

  /// The DLL that stands for the runtime under MinGW-w64. `folders` are searched first.
  Path windows_runtime(const Words& folders) const;

 private:
  Path root_;
};

struct Clang {
  std::string program;
  int version = 0;  ///< 0 if the program is no clang
  std::string target;
  /// As MinGW-w64's libstdc++ does before GCC 16. std::call_once needs the two to agree.
  bool emulates_tls = false;

  /// `flags` may choose a target.
  static Clang identify(Session& session, const std::string& program, const Words& flags);

  /// SAMEBROT_CLANG, else the first that is new enough of `preferred`, clang++ and clang++-N.
  static Clang find(Session& session, const Toolkit& toolkit, const std::string& preferred,
                    const Words& flags);

  bool targets_windows() const { return target.find("windows") != std::string::npos; }
  bool targets_mingw() const { return target.ends_with("windows-gnu"); }
};

/// toolchains/shims, of the installation or the source tree that this program belongs to.
Path find_shims();

/// The value of the last `name=value` among `flags`.
std::string flag_value(const Words& flags, const std::string& name);

}  // namespace samebrot::clang_nvcc
