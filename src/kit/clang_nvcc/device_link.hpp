// Links relocatable device code with NVIDIA's own tools, step for step as nvcc does.
#pragma once

#include "clang.hpp"

namespace samebrot::clang_nvcc {

bool is_object_file(const std::string& word);

class DeviceLink {
 public:
  /// Reads the objects and static libraries that a linker's arguments name, by path or with -l.
  explicit DeviceLink(const Words& link_arguments);

  /// Whether any of them has relocatable code that is not yet linked.
  bool is_needed() const { return !architectures_.empty(); }

  /// Writes the host object that holds the linked code and registers it. It must come before the
  /// static libraries in the host's link.
  void write(Session& session, const Toolkit& toolkit, const Clang& clang,
             const Words& nvlink_options, const Path& object) const;

 private:
  Words files_;
  Words linked_;  ///< modules that an earlier device link has dealt with
  Words architectures_;
};

}  // namespace samebrot::clang_nvcc
