// network.hpp through MPI. MPI's default handler ends the job at any error, so no call is checked.
#include <mpi.h>

#include <algorithm>
#include <array>
#include <cstddef>

#include "cluster/network.hpp"

namespace samebrot::cluster {
namespace {

/// MPI counts in int, so a message travels as parts of this size and then a shorter one.
constexpr std::size_t part_bytes = std::size_t{1} << 30;
constexpr int tag = 0;

bool joined = false;

unsigned ask(int (*question)(MPI_Comm, int*), MPI_Comm group) {
  int answer = 0;
  question(group, &answer);
  return static_cast<unsigned>(answer);
}

}  // namespace

std::string mpi_library() {
  std::array<char, MPI_MAX_LIBRARY_VERSION_STRING> text{};
  int length = 0;
  MPI_Get_library_version(text.data(), &length);
  const std::string version = text.data();
  return version.substr(0, version.find_first_of(",\n"));
}

Member join_job() {
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  joined = true;

  MPI_Comm machine = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  std::array<char, MPI_MAX_PROCESSOR_NAME> host{};
  int length = 0;
  MPI_Get_processor_name(host.data(), &length);
  Member member{ask(MPI_Comm_rank, MPI_COMM_WORLD), ask(MPI_Comm_size, MPI_COMM_WORLD),
                ask(MPI_Comm_rank, machine), ask(MPI_Comm_size, machine), host.data()};
  MPI_Comm_free(&machine);
  return member;
}

void leave_job(int status) {
  if (!joined) return;
  if (status != 0) MPI_Abort(MPI_COMM_WORLD, status);
  MPI_Finalize();
}

void send(unsigned rank, ByteSpan message) {
  for (std::size_t size = part_bytes; size == part_bytes; message = message.subspan(size)) {
    size = std::min(message.size(), part_bytes);
    MPI_Send(message.data(), static_cast<int>(size), MPI_BYTE, static_cast<int>(rank), tag,
             MPI_COMM_WORLD);
  }
}

Bytes receive(unsigned rank) {
  Bytes message;
  for (std::size_t size = part_bytes; size == part_bytes;) {
    MPI_Status status;
    MPI_Probe(static_cast<int>(rank), tag, MPI_COMM_WORLD, &status);
    int count = 0;
    MPI_Get_count(&status, MPI_BYTE, &count);
    size = static_cast<std::size_t>(count);
    message.resize(message.size() + size);
    MPI_Recv(std::span(message).last(size).data(), count, MPI_BYTE, static_cast<int>(rank), tag,
             MPI_COMM_WORLD, &status);
  }
  return message;
}

std::optional<unsigned> waiting_sender() {
  int waiting = 0;
  MPI_Status status;
  MPI_Iprobe(MPI_ANY_SOURCE, tag, MPI_COMM_WORLD, &waiting, &status);
  if (waiting == 0) return std::nullopt;
  return static_cast<unsigned>(status.MPI_SOURCE);
}

}  // namespace samebrot::cluster
