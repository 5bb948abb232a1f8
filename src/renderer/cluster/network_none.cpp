// network.hpp for a build without MPI, which can join no job.
#include "cluster/network.hpp"
#include "samebrot/error.hpp"

namespace samebrot::cluster {
namespace {

[[noreturn]] void refuse() {
  throw MachineError(
      "started by an MPI launcher, but built without MPI: configure with -DSAMEBROT_MPI=ON, or "
      "pass --no-mpi to let each process work alone");
}

}  // namespace

std::string mpi_library() { return {}; }
Member join_job() { refuse(); }
void leave_job(int /*status*/) {}
void send(unsigned /*rank*/, ByteSpan /*message*/) { refuse(); }
Bytes receive(unsigned /*rank*/) { refuse(); }
std::optional<unsigned> waiting_sender() { refuse(); }

}  // namespace samebrot::cluster
