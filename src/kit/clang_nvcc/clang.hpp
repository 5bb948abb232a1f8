// Finds clang, and asks it what it is.
#pragma once

#include "rewrites.hpp"
#include "session.hpp"
#include "toolkit/toolkit.hpp"

namespace samebrot::clang_nvcc {

struct Clang {
  std::string program;
  int version = 0;  ///< 0 if the program is no clang
  std::string target;
  /// As MinGW-w64's libstdc++ does before GCC 16. std::call_once needs the two to agree.
  bool emulates_tls = false;
  Rewrites rewrites;

  /// `flags` may choose a target.
  static Clang identify(const std::string& program, const Words& flags);

  /// SAMEBROT_CLANG, else the first that is new enough of `preferred`, clang++ and clang++-N.
  static Clang find(const Toolkit& toolkit, const std::string& preferred, const Words& flags);

  /// Where clang's own headers are.
  Path resource_folder() const;

  bool needs(Rewrite rewrite) const { return rewrites.contains(rewrite); }
  bool targets_windows() const { return target.find("windows") != std::string::npos; }
  bool targets_mingw() const { return target.ends_with("windows-gnu"); }
};

}  // namespace samebrot::clang_nvcc
