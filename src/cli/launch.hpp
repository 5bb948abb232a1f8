// `render` and `zoom` as one of several tasks that a launcher started.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <set>
#include <vector>

#include "cluster/network.hpp"
#include "support/partial_file.hpp"

namespace samebrot::cli {

class Launch {
 public:
  /// Joins the MPI job that this process was launched in, if there is one.
  explicit Launch(bool no_mpi);

  [[nodiscard]] const std::optional<cluster::Member>& member() const { return member_; }

  /// Acts only among tasks that MPI does not join. Warns of that, and throws InputError if another
  /// of them is making one of these files. Empty paths are ignored.
  void claim(const std::set<std::filesystem::path>& outputs);

 private:
  std::optional<cluster::Member> member_;
  unsigned unjoined_tasks_ = 1;
  std::vector<std::unique_ptr<PartialFile>> claims_;
};

}  // namespace samebrot::cli
