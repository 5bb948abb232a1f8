// The API for copies and sets. Every one goes through copy() or fill().
#include <cstring>

#include "runtime/allocations.hpp"
#include "runtime/stop.hpp"

namespace samebrot::runtime {
namespace {

/// The stream of an asynchronous call; nothing for a call that waits.
using Queue = std::optional<Handle>;

/// Rows of bytes, in slices.
struct Box {
  const void* start = nullptr;
  std::size_t pitch = 0, slice_pitch = 0;

  [[nodiscard]] std::byte* row(std::size_t y, std::size_t z) const {
    return machine::bytes_at(address_of(start) + y * pitch + z * slice_pitch);
  }
};

Box box_of(const cudaPitchedPtr& whole, cudaPos corner, cudaExtent extent) {
  require(extent.depth <= 1 || corner.y + extent.height <= whole.ysize);
  Box box{whole.ptr, whole.pitch, whole.pitch * whole.ysize};
  box.start = machine::bytes_at(address_of(box.row(corner.y, corner.z)) + corner.x);
  return box;
}

bool is_empty(cudaExtent extent) {
  return extent.width == 0 || extent.height == 0 || extent.depth == 0;
}

/// The program's own memory can only be taken on trust.
void check_bounds(const Context& context, const Box& box, cudaExtent extent, bool on_device) {
  const auto allocation = context.memory.find(address_of(box.start));
  require(box.start != nullptr && (allocation || !on_device));
  if (!allocation) return;
  require(allocation->kind != machine::Allocation::Kind::heap);
  // Step by step, so that nothing overflows.
  std::size_t span = extent.width;
  for (const auto& [count, pitch] :
       {std::pair(extent.height, box.pitch), std::pair(extent.depth, box.slice_pitch)}) {
    require(span <= allocation->size && (pitch == 0 || count - 1 <= allocation->size / pitch));
    span += (count - 1) * pitch;
  }
  require(fits(*allocation, box.start, span));
}

void copy(Context& context, const Box& to, const Box& from, cudaExtent extent, cudaMemcpyKind kind,
          Queue queue) {
  require(kind >= cudaMemcpyHostToHost && kind <= cudaMemcpyDefault,
          cudaErrorInvalidMemcpyDirection);
  if (queue) context.stream(*queue);
  if (is_empty(extent)) return;
  require(extent.width <= std::min(to.pitch, from.pitch),
          extent.height > 1 ? cudaErrorInvalidPitchValue : cudaErrorInvalidValue);
  const bool within_device = kind == cudaMemcpyDeviceToDevice;
  check_bounds(context, to, extent, within_device || kind == cudaMemcpyHostToDevice);
  check_bounds(context, from, extent, within_device || kind == cudaMemcpyDeviceToHost);
  if (!queue) context.synchronize();
  if (context.unreported != cudaSuccess) return;
  for (std::size_t z = 0; z < extent.depth; ++z) {
    for (std::size_t y = 0; y < extent.height; ++y) {
      std::memmove(to.row(y, z), from.row(y, z), extent.width);
    }
  }
}

void fill(Context& context, const Box& box, int value, cudaExtent extent, Handle stream) {
  context.stream(stream);
  if (is_empty(extent)) return;
  require(extent.height == 1 || extent.width <= box.pitch);
  check_bounds(context, box, extent, true);
  if (context.unreported != cudaSuccess) return;
  for (std::size_t z = 0; z < extent.depth; ++z) {
    for (std::size_t y = 0; y < extent.height; ++y) std::memset(box.row(y, z), value, extent.width);
  }
}

cudaError copy_2d(const Box& to, const Box& from, std::size_t width, std::size_t height,
                  cudaMemcpyKind kind, Queue queue) {
  return call([&](Context& context) { copy(context, to, from, {width, height, 1}, kind, queue); });
}

cudaError copy_3d(const cudaMemcpy3DParms* parameters, Queue queue) {
  return call([&](Context& context) {
    const cudaMemcpy3DParms& given = at(parameters);
    if (given.srcArray != nullptr || given.dstArray != nullptr) refuse("CUDA arrays");
    copy(context, box_of(given.dstPtr, given.dstPos, given.extent),
         box_of(given.srcPtr, given.srcPos, given.extent), given.extent, given.kind, queue);
  });
}

cudaError copy_peer(void* to, int to_device, const void* from, int from_device, std::size_t size,
                    Handle stream) {
  return call([&](Context& context) {
    require_device(to_device);
    require_device(from_device);
    copy(context, {to, size}, {from, size}, {size, 1, 1}, cudaMemcpyDeviceToDevice, stream);
  });
}

machine::Allocation variable_of(Context& context, const void* symbol) {
  // The host knows a __managed__ variable by its real address.
  for (const Module& module : context.modules) {
    if (module.manages(address_of(symbol))) return *context.memory.find(address_of(symbol));
  }
  const Symbol& registered = look_up(context.variables, symbol, cudaErrorInvalidSymbol);
  const auto variable = registered.module->variable(registered.name);
  require(variable.has_value(), cudaErrorInvalidSymbol);
  return *variable;
}

/// `direction` says whether the variable is written or read.
cudaError copy_symbol(cudaMemcpyKind direction, const void* symbol, const void* other,
                      std::size_t size, std::size_t offset, cudaMemcpyKind kind, Queue queue) {
  return call([&](Context& context) {
    if (size == 0) return;
    const machine::Allocation variable = variable_of(context, symbol);
    require(offset <= variable.size && size <= variable.size - offset);
    require(kind == direction || kind == cudaMemcpyDeviceToDevice || kind == cudaMemcpyDefault,
            cudaErrorInvalidMemcpyDirection);
    Box to{machine::bytes_at(variable.address + offset), size}, from{other, size};
    if (direction == cudaMemcpyDeviceToHost) std::swap(to, from);
    copy(context, to, from, {size, 1, 1}, kind, queue);
  });
}

}  // namespace

extern "C" cudaError cudaMemcpy(void* to, const void* from, std::size_t size, cudaMemcpyKind kind) {
  return copy_2d({to, size}, {from, size}, size, 1, kind, {});
}

extern "C" cudaError cudaMemcpyAsync(void* to, const void* from, std::size_t size,
                                     cudaMemcpyKind kind, Handle stream) {
  return copy_2d({to, size}, {from, size}, size, 1, kind, stream);
}

extern "C" cudaError cudaMemcpy2D(void* to, std::size_t to_pitch, const void* from,
                                  std::size_t from_pitch, std::size_t width, std::size_t height,
                                  cudaMemcpyKind kind) {
  return copy_2d({to, to_pitch}, {from, from_pitch}, width, height, kind, {});
}

extern "C" cudaError cudaMemcpy2DAsync(void* to, std::size_t to_pitch, const void* from,
                                       std::size_t from_pitch, std::size_t width,
                                       std::size_t height, cudaMemcpyKind kind, Handle stream) {
  return copy_2d({to, to_pitch}, {from, from_pitch}, width, height, kind, stream);
}

extern "C" cudaError cudaMemcpy3D(const cudaMemcpy3DParms* parameters) {
  return copy_3d(parameters, {});
}

extern "C" cudaError cudaMemcpy3DAsync(const cudaMemcpy3DParms* parameters, Handle stream) {
  return copy_3d(parameters, stream);
}

extern "C" cudaError cudaMemcpyPeer(void* to, int to_device, const void* from, int from_device,
                                    std::size_t size) {
  return copy_peer(to, to_device, from, from_device, size, Handle::none);
}

extern "C" cudaError cudaMemcpyPeerAsync(void* to, int to_device, const void* from, int from_device,
                                         std::size_t size, Handle stream) {
  return copy_peer(to, to_device, from, from_device, size, stream);
}

extern "C" cudaError cudaMemcpyToSymbol(const void* symbol, const void* from, std::size_t size,
                                        std::size_t offset, cudaMemcpyKind kind) {
  return copy_symbol(cudaMemcpyHostToDevice, symbol, from, size, offset, kind, {});
}

extern "C" cudaError cudaMemcpyToSymbolAsync(const void* symbol, const void* from, std::size_t size,
                                             std::size_t offset, cudaMemcpyKind kind,
                                             Handle stream) {
  return copy_symbol(cudaMemcpyHostToDevice, symbol, from, size, offset, kind, stream);
}

extern "C" cudaError cudaMemcpyFromSymbol(void* to, const void* symbol, std::size_t size,
                                          std::size_t offset, cudaMemcpyKind kind) {
  return copy_symbol(cudaMemcpyDeviceToHost, symbol, to, size, offset, kind, {});
}

extern "C" cudaError cudaMemcpyFromSymbolAsync(void* to, const void* symbol, std::size_t size,
                                               std::size_t offset, cudaMemcpyKind kind,
                                               Handle stream) {
  return copy_symbol(cudaMemcpyDeviceToHost, symbol, to, size, offset, kind, stream);
}

extern "C" cudaError cudaGetSymbolAddress(void** pointer, const void* symbol) {
  return call([&](Context& context) {
    at(pointer) = machine::bytes_at(variable_of(context, symbol).address);
  });
}

extern "C" cudaError cudaGetSymbolSize(std::size_t* size, const void* symbol) {
  return call([&](Context& context) { at(size) = variable_of(context, symbol).size; });
}

extern "C" cudaError cudaMemset3DAsync(cudaPitchedPtr whole, int value, cudaExtent extent,
                                       Handle stream) {
  return call(
      [&](Context& context) { fill(context, box_of(whole, {}, extent), value, extent, stream); });
}

extern "C" cudaError cudaMemset3D(cudaPitchedPtr whole, int value, cudaExtent extent) {
  return cudaMemset3DAsync(whole, value, extent, Handle::none);
}

extern "C" cudaError cudaMemset2DAsync(void* pointer, std::size_t pitch, int value,
                                       std::size_t width, std::size_t height, Handle stream) {
  return cudaMemset3DAsync({pointer, pitch, width, height}, value, {width, height, 1}, stream);
}

extern "C" cudaError cudaMemset2D(void* pointer, std::size_t pitch, int value, std::size_t width,
                                  std::size_t height) {
  return cudaMemset2DAsync(pointer, pitch, value, width, height, Handle::none);
}

extern "C" cudaError cudaMemsetAsync(void* pointer, int value, std::size_t size, Handle stream) {
  return cudaMemset2DAsync(pointer, size, value, size, 1, stream);
}

extern "C" cudaError cudaMemset(void* pointer, int value, std::size_t size) {
  return cudaMemsetAsync(pointer, value, size, Handle::none);
}

}  // namespace samebrot::runtime
