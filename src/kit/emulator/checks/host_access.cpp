#include "checks/host_access.hpp"

#include <cstdlib>

#include "device/host.hpp"

namespace samebrot::checks {
namespace {

const machine::Memory* device_memory = nullptr;
Buffers* device_buffers = nullptr;

}  // namespace

void explain_host_accesses(const machine::Memory& memory, Buffers& buffers) {
  device_memory = &memory;
  device_buffers = &buffers;
  catch_crashes();
}

bool is_device_address(machine::Address address) { return device_memory->is_hidden(address); }

void explain_crash(machine::Address address, const std::vector<void*>& calls) {
  const std::shared_ptr<Buffer> buffer = device_buffers->find(address);
  Place place = place_of_calls(calls);
  const std::string where = buffer ? "byte " + with_commas(address - buffer->address)
                                   : "a byte " + device_memory->describe(address);
  const std::string story =
      "the host touches " + where +
      (place.line != 0 ? " at " + place.text : " (for its line, build with -g)");
  if (place.line == 0) place.text = "the host";
  report({Hazard::host_access,
          "host access to " + (buffer ? buffer->description() : "global memory"), story,
          "with a GPU the program crashes here: copy with cudaMemcpy(), or use cudaMallocManaged()",
          place});
  device::flush_program_output();
  std::_Exit(1);
}

}  // namespace samebrot::checks
