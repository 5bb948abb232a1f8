// The API for copies and sets.
#include "api/copies.hpp"

#include <algorithm>
#include <cstring>

#include "api/memory.hpp"

namespace samebrot::device::api {
namespace {

Box box_at(const void* start, std::size_t pitch = 0) { return {address_of(start), pitch}; }

Size size_of(cudaExtent extent) { return {extent.width, extent.height, extent.depth}; }

Copy::Side checked(const Device& device, const Box& box, Size size, bool on_device, bool writes) {
  const auto allocation = find_allocation(device, box.start);
  require(box.start != 0 && (allocation || !on_device));
  if (!allocation) return {box, true};
  require(allocation->kind != MemoryKind::heap &&
          (writes ? allocation->reach.writers : allocation->reach.readers) != 0);
  // Step by step, so that nothing overflows.
  std::size_t span = size.width;
  for (const auto& [count, pitch] :
       {std::pair(size.height, box.pitch), std::pair(size.depth, box.slice_pitch)}) {
    require(span <= allocation->size && (pitch == 0 || count - 1 <= allocation->size / pitch));
    span += (count - 1) * pitch;
  }
  require(fits(*allocation, box.start, span));
  return {box, false};
}

machine::Allocation variable_of(Device& device, const void* symbol) {
  // The host knows a __managed__ variable by its real address.
  for (const std::shared_ptr<Module>& module : device.modules) {
    if (module->manages(address_of(symbol))) return *device.memory.find(address_of(symbol));
  }
  const Symbol& registered = look_up(device.variables, symbol, cudaErrorInvalidSymbol);
  const auto variable = registered.module->variable(Contexts::current(), registered.name);
  require(variable.has_value(), cudaErrorInvalidSymbol);
  return *variable;
}

/// `direction` says whether the variable is written or read.
void* place_in(Device& device, const void* symbol, std::size_t size, std::size_t offset,
               cudaMemcpyKind kind, cudaMemcpyKind direction) {
  if (size == 0) return nullptr;
  const machine::Allocation variable = variable_of(device, symbol);
  require(offset <= variable.size && size <= variable.size - offset);
  require(kind == direction || kind == cudaMemcpyDeviceToDevice || kind == cudaMemcpyDefault,
          cudaErrorInvalidMemcpyDirection);
  return machine::pointer_to(variable.address + offset);
}

bool is_on_host(const Device& device, const Box& box) {
  return type_of(device, machine::pointer_to(box.start)) < cudaMemoryTypeDevice;
}

/// Takes the bytes of a copy that is held up, as CUDA would have, so that the call can return.
void stage(Device& device, TaskId task) {
  device.queue.advance();
  Task* held = device.queue.find(task);
  if (held == nullptr) return;
  Copy& copy = std::get<Copy>(held->command);
  const auto [width, height, depth] = copy.size;
  copy.staged.resize(width * height * depth);
  const Box staged{address_of(copy.staged.data()), width, width * height};
  for_each_row(staged, copy.from, copy.size, [&](Address to, Address from) {
    std::memcpy(machine::pointer_to(to), device.memory.bytes_at(from), copy.size.width);
  });
  copy.from = {staged, true};
}

/// A synchronous copy from one GPU to another takes its turn in the legacy streams of both.
std::vector<Stream*> streams_of_peers(Device& device, const Copy& copy) {
  std::vector<Stream*> streams;
  for (const Box& box : {copy.to, copy.from}) {
    const auto found = device.memory.find(box.start);
    if (!found || found->kind != MemoryKind::device) return {};
    const auto holding = device.allocations.holdings.find(found->address);
    Context& context =
        holding != device.allocations.holdings.end() && holding->second.context != nullptr
            ? device.contexts.all.at(holding->second.context->handle)
            : device.contexts.primary(device, found->reach.gpu);
    streams.push_back(&context.legacy);
  }
  if (streams[0] == streams[1]) streams.clear();
  return streams;
}

bool is_asynchronous(const Call& call) { return std::strstr(call.caller.name, "Async") != nullptr; }

void set(Call& call, Box to, Size size, int value, Handle stream, unsigned value_bytes = 1) {
  Stream& used = call.use(stream);
  if (is_empty(size)) return;
  const Fill fill = fill_of(call.device, to, size, static_cast<unsigned>(value), value_bytes);
  const TaskId task = submit(call.device, used, fill);
  if (!is_asynchronous(call) &&
      type_of(call.device, machine::pointer_to(to.start)) != cudaMemoryTypeDevice)
    call.device.wait(task);
}

Box whole_box(const cudaPitchedPtr& whole, cudaExtent extent) {
  require(extent.depth <= 1 || extent.height <= whole.ysize);
  return {address_of(whole.ptr), whole.pitch, whole.pitch * whole.ysize};
}

}  // namespace

Copy copy_between(const Device& device, Box to, Box from, Size size, cudaMemcpyKind kind) {
  if (is_empty(size)) return {};
  require(kind >= cudaMemcpyHostToHost && kind <= cudaMemcpyDefault,
          cudaErrorInvalidMemcpyDirection);
  for (const std::size_t pitch : {to.pitch, from.pitch}) {
    require(size.height == 1 || size.width <= pitch, cudaErrorInvalidPitchValue);
    require(pitch == 0 || size.width <= pitch);
  }
  const bool within_device = kind == cudaMemcpyDeviceToDevice;
  return {checked(device, to, size, within_device || kind == cudaMemcpyHostToDevice, true),
          checked(device, from, size, within_device || kind == cudaMemcpyDeviceToHost, false), size,
          kind};
}

// Which calls wait for their copy is in CUDA's "API synchronization behavior".
void send(Call& call, const Copy& copy, Handle stream) {
  const bool is_async = is_asynchronous(call);
  Stream& used = call.use(stream);
  if (is_empty(copy.size)) return;
  if (used.capture && !is_async) used.capture->fail(cudaErrorStreamCaptureUnsupported);
  Device& device = call.device;
  const auto is_plain = [&](const Box& box) {
    return type_of(device, machine::pointer_to(box.start)) == cudaMemoryTypeDevice;
  };
  const bool waits = is_async ? copy.to.is_pageable ||
                                    (is_on_host(device, copy.to) && is_on_host(device, copy.from))
                              : !is_plain(copy.to) || !is_plain(copy.from);
  const std::vector<Stream*> peers =
      is_async ? std::vector<Stream*>() : streams_of_peers(device, copy);
  for (const Stream* peer : peers) follow(device, used, *peer);
  const TaskId task = submit(device, used, copy);
  if (task == 0) return;
  for (Stream* peer : peers) follow(device, *peer, used);
  if (waits) {
    device.wait(task);
  } else if (copy.from.is_pageable) {
    stage(device, task);
  }
}

bool is_empty(const Size& size) { return size.width == 0 || size.height == 0 || size.depth == 0; }

Copy copy_of(Device& device, void* to, const void* from, std::size_t size, cudaMemcpyKind kind) {
  return copy_between(device, box_at(to), box_at(from), {size}, kind);
}

Copy copy_to_symbol(Device& device, const void* symbol, const void* from, std::size_t size,
                    std::size_t offset, cudaMemcpyKind kind) {
  void* to = place_in(device, symbol, size, offset, kind, cudaMemcpyHostToDevice);
  return copy_of(device, to, from, size, kind);
}

Copy copy_from_symbol(Device& device, void* to, const void* symbol, std::size_t size,
                      std::size_t offset, cudaMemcpyKind kind) {
  const void* from = place_in(device, symbol, size, offset, kind, cudaMemcpyDeviceToHost);
  return copy_of(device, to, from, size, kind);
}

Fill fill_of(Device& device, Box to, Size size, unsigned value, unsigned value_bytes) {
  if (is_empty(size)) return {};
  require(size.height == 1 || size.width <= to.pitch);
  return {checked(device, to, size, true, true), size, value, value_bytes};
}

void cudaMemcpyAsync(Call& call, void* to, const void* from, std::size_t size, cudaMemcpyKind kind,
                     Handle stream) {
  send(call, copy_of(call.device, to, from, size, kind), stream);
}

void cudaMemcpy2DAsync(Call& call, void* to, std::size_t to_pitch, const void* from,
                       std::size_t from_pitch, std::size_t width, std::size_t height,
                       cudaMemcpyKind kind, Handle stream) {
  send(call,
       copy_between(call.device, box_at(to, to_pitch), box_at(from, from_pitch), {width, height},
                    kind),
       stream);
}

void cudaMemcpyPeerAsync(Call& call, void* to, int to_device, const void* from, int from_device,
                         std::size_t size, Handle stream) {
  require_device(to_device);
  require_device(from_device);
  cudaMemcpyAsync(call, to, from, size, cudaMemcpyDeviceToDevice, stream);
}

void cuMemcpyAsync(Call& call, void* to, const void* from, std::size_t size, Handle stream) {
  cudaMemcpyAsync(call, to, from, size, cudaMemcpyKind{call.caller.variant}, stream);
}

void cuMemcpyPeerAsync(Call& call, void* to, Handle to_context, const void* from,
                       Handle from_context, std::size_t size, Handle stream) {
  cudaMemcpyPeerAsync(call, to, static_cast<int>(call.device.contexts.find(to_context).gpu), from,
                      static_cast<int>(call.device.contexts.find(from_context).gpu), size, stream);
}

void cudaMemcpyBatchAsync(Call& call, void* const* to, const void* const* from,
                          const std::size_t* sizes, std::size_t count,
                          const cudaMemcpyAttributes* attributes, const std::size_t* firsts,
                          std::size_t attribute_count, Handle stream) {
  Stream& used = call.use_uncaptured(stream);
  const std::span starts = at(firsts, attribute_count);
  require(used.handle != Handle::legacy_stream && !starts.empty() && starts.front() == 0 &&
          starts.back() < count && std::ranges::is_sorted(starts));
  for (const cudaMemcpyAttributes& each : at(attributes, attribute_count))
    require(each.srcAccessOrder >= read_in_stream_order && each.srcAccessOrder <= read_at_any_time);
  std::vector<Copy> copies(count);
  for (std::size_t index = 0; index < count; ++index) {
    copies[index] = copy_of(call.device, at(to, count)[index], at(from, count)[index],
                            at(sizes, count)[index], cudaMemcpyDefault);
  }
  for (std::size_t index = 0; index < count; ++index) {
    if (is_empty(copies[index].size)) continue;
    const TaskId task = submit(call.device, call.stream(stream), copies[index]);
    const auto group = std::ranges::upper_bound(starts, index) - starts.begin() - 1;
    if (attributes[group].srcAccessOrder != read_during_call) continue;
    stage(call.device, task);
    // The program may reuse the source, as if it had waited.
    call.device.announce([&](Listener& listener) { listener.waited(task); });
  }
}

void cudaMemcpyBatchAsync_12(Call& call, void* const* to, const void* const* from,
                             const std::size_t* sizes, std::size_t count,
                             const cudaMemcpyAttributes* attributes, const std::size_t* firsts,
                             std::size_t attribute_count, std::size_t* failed, Handle stream) {
  give(failed, SIZE_MAX);
  cudaMemcpyBatchAsync(call, to, from, sizes, count, attributes, firsts, attribute_count, stream);
}

void cudaMemcpyToSymbolAsync(Call& call, const void* symbol, const void* from, std::size_t size,
                             std::size_t offset, cudaMemcpyKind kind, Handle stream) {
  send(call, copy_to_symbol(call.device, symbol, from, size, offset, kind), stream);
}

void cudaMemcpyFromSymbolAsync(Call& call, void* to, const void* symbol, std::size_t size,
                               std::size_t offset, cudaMemcpyKind kind, Handle stream) {
  send(call, copy_from_symbol(call.device, to, symbol, size, offset, kind), stream);
}

void cudaGetSymbolAddress(Call& call, void** pointer, const void* symbol) {
  at(pointer) = machine::pointer_to(variable_of(call.device, symbol).address);
}

void cudaGetSymbolSize(Call& call, std::size_t* size, const void* symbol) {
  at(size) = variable_of(call.device, symbol).size;
}

void cudaMemsetAsync(Call& call, void* pointer, int value, std::size_t size, Handle stream) {
  set(call, box_at(pointer), {size}, value, stream);
}

void cudaMemset2DAsync(Call& call, void* pointer, std::size_t pitch, int value, std::size_t width,
                       std::size_t height, Handle stream) {
  set(call, box_at(pointer, pitch), {width, height}, value, stream);
}

void cudaMemset3DAsync(Call& call, cudaPitchedPtr whole, int value, cudaExtent extent,
                       Handle stream) {
  set(call, whole_box(whole, extent), size_of(extent), value, stream);
}

// Its width counts values.
void cuMemsetD2D8Async(Call& call, void* pointer, std::size_t pitch, int value, std::size_t width,
                       std::size_t height, Handle stream) {
  const auto bytes = static_cast<unsigned>(call.caller.variant);
  require((address_of(pointer) | pitch) % bytes == 0 && width <= SIZE_MAX / bytes);
  set(call, box_at(pointer, pitch), {width * bytes, height}, value, stream, bytes);
}

void cuMemsetD8Async(Call& call, void* pointer, int value, std::size_t count, Handle stream) {
  cuMemsetD2D8Async(call, pointer, 0, value, count, 1, stream);
}

}  // namespace samebrot::device::api
