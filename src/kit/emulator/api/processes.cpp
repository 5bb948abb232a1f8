// The API for memory and events that processes share.
#include <bit>

#include "api/memory.hpp"
#include "device/host.hpp"
#include "machine/pages.hpp"

namespace samebrot::device::api {
namespace {

/// What the handle of an allocation holds.
struct Loan {
  machine::pages::Lent pages;
  std::uint64_t size;
  std::array<std::uint64_t, 4> unused;
};

void note_sharing(Device& device, Address address) {
  device.queue.expect_other_processes();
  announce_memory(device, &Listener::sharing, address);
}

IpcHandle lend(Call& call, const void* pointer, bool is_from_pool) {
  const auto allocation = call.device.memory.find(address_of(pointer));
  require(allocation && allocation->kind == MemoryKind::device);
  const Holding& holding =
      look_up(call.device.allocations.holdings, allocation->address, cudaErrorInvalidValue);
  require((holding.pool != Handle::none) == is_from_pool);
  call.device.queue.wait_for_all();
  const auto pages = machine::pages::lend(
      address_of(call.device.memory.bytes_at(allocation->address)), allocation->size);
  if (!pages) refuse_call(call.caller.name);
  note_sharing(call.device, allocation->address);
  return std::bit_cast<IpcHandle>(Loan{*pages, allocation->size, {}});
}

void* borrow(Call& call, const IpcHandle& handle, Handle pool) {
  const auto loan = std::bit_cast<Loan>(handle);
  require(loan.size != 0);
  require(loan.pages.process != process_id(), cudaErrorDeviceUninitialized);
  // Its pages are its own, and it lies as far into the first as the lender's does.
  const std::uint64_t lead = loan.pages.address % machine::pages::size;
  machine::Memory& memory = call.device.memory;
  const Address first =
      memory.keep_free(lead + loan.size + machine::pages::size, machine::pages::size);
  require(first != 0 && machine::pages::borrow(address_of(memory.bytes_at(first)), lead + loan.size,
                                               loan.pages),
          cudaErrorInvalidResourceHandle);
  const Address address = first + lead;
  const unsigned gpu = call.context().gpu;
  auto reach = machine::Reach::of_only(gpu, true);
  if (pool != Handle::none) {
    Pool& found = look_up(call.device.allocations.pools, pool, cudaErrorInvalidValue);
    reach = found.reach;
    found.used += loan.size;
  }
  memory.place(address, loan.size, reach);
  call.device.allocations.holdings[address] = {.pool = pool, .context = &call.context()};
  announce_memory(call.device, &Listener::allocated, address);
  note_sharing(call.device, address);
  return machine::pointer_to(address);
}

constexpr int file_descriptor = 1;

}  // namespace

void cudaIpcGetMemHandle(Call& call, IpcHandle* handle, const void* pointer) {
  at(handle) = lend(call, pointer, false);
}

void cudaIpcOpenMemHandle(Call& call, void** pointer, IpcHandle handle, unsigned flags) {
  require(flags <= 1);
  at(pointer) = borrow(call, handle, Handle::none);
}

// A record of such an event returns only when it has happened, so no other process need wait.
void cudaIpcGetEventHandle(Call& call, IpcHandle* handle, Handle event) {
  Event& found = look_up(call.device.events, event);
  require(found.sharing != Event::Sharing::forbidden, cudaErrorInvalidResourceHandle);
  found.sharing = Event::Sharing::begun;
  call.device.queue.wait(found.task);
  at(handle) = {};
}

void cudaIpcOpenEventHandle(Call& call, Handle* event, IpcHandle /*handle*/) {
  call.device.events[at(event) = call.device.new_handle()] = {&call.context(), false,
                                                              Event::Sharing::begun};
}

// A pool's pointers say all that is needed, so its descriptor only has to be one.
void cudaMemPoolExportToShareableHandle(Call& call, int* file, Handle pool, int type) {
  const Pool& found = look_up(call.device.allocations.pools, pool, cudaErrorInvalidValue);
  require(type == file_descriptor && found.is_between_processes);
  const auto token = file_holding(visible_gpus()[found.reach.gpu]);
  if (!token) refuse_call(call.caller.name);
  at(file) = *token;
}

void cudaMemPoolImportFromShareableHandle(Call& call, Handle* pool, const void* file, int type) {
  const auto place = number_in_file(static_cast<int>(address_of(file)));
  require(type == file_descriptor && place);
  const auto gpu = require_device(
      static_cast<int>(std::ranges::find(visible_gpus(), *place) - visible_gpus().begin()));
  call.device.allocations.pools[at(pool) = call.device.new_handle()].reach =
      machine::Reach::of_only(gpu);
}

void cudaMemPoolExportPointer(Call& call, IpcHandle* handle, const void* pointer) {
  at(handle) = lend(call, pointer, true);
}

void cudaMemPoolImportPointer(Call& call, void** pointer, Handle pool, const IpcHandle* handle) {
  require(pool != Handle::none);
  at(pointer) = borrow(call, at(handle), pool);
}

}  // namespace samebrot::device::api
