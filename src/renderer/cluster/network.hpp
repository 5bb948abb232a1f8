// Messages between the processes of one job: network_mpi.cpp, or network_none.cpp without MPI.
// Only the main thread may call these.
#pragma once

#include <optional>
#include <string>

#include "support/byte_sink.hpp"

namespace samebrot::cluster {

/// This process's place in its job.
struct Member {
  unsigned rank = 0;
  unsigned ranks = 1;
  /// The same among the ranks on this machine.
  unsigned local_rank = 0;
  unsigned local_ranks = 1;
  std::string host;
};

/// The name and version of the MPI library; empty in a build without one.
std::string mpi_library();

/// Throws MachineError in a build without MPI.
Member join_job();

/// With status 0, waits for the other ranks to leave; with any other, ends the whole job with it.
/// Does nothing in a process that has joined no job.
void leave_job(int status);

/// A message of any size. It may wait for the receiver.
void send(unsigned rank, ByteSpan message);
/// Waits, with a core spinning: ask waiting_sender() first.
Bytes receive(unsigned rank);
/// A rank whose message can be received now.
std::optional<unsigned> waiting_sender();

}  // namespace samebrot::cluster
