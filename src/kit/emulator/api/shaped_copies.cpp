// The API for copies that may have an array on either side, and the driver's for rows and slices.
#include "api/arrays.hpp"
#include "api/copies.hpp"
#include "api/driver_abi.hpp"

namespace samebrot::device::api {
namespace {

/// In bytes, as all that follows is.
struct CopySide {
  Handle array = Handle::none;
  cudaPitchedPtr memory{};
  cudaPos corner{};
};

CopySide in_array(Handle array, std::size_t x, std::size_t y) {
  require(array != Handle::none, cudaErrorInvalidResourceHandle);
  return {array, {}, {x, y, 0}};
}

CopySide in_rows(const void* memory, std::size_t pitch) {
  return {Handle::none, {const_cast<void*>(memory), pitch, 0, 0}};
}

Box box_of(const Device& device, CopySide side, const Size& size, bool may_be_array) {
  const auto [x, y, z] = side.corner;
  cudaPitchedPtr& whole = side.memory;
  if (side.array != Handle::none) {
    const Array& array = plain_array(device, side.array);
    const machine::Image& image = array.image;
    require(may_be_array, cudaErrorInvalidMemcpyDirection);
    require(whole.ptr == nullptr && x % array.format.bytes() == 0 &&
            size.width % array.format.bytes() == 0 && x + size.width <= image.pitch &&
            y + size.height <= image.size[1] && z + size.depth <= image.size[2]);
    whole = {machine::pointer_to(image.first), image.pitch, 0, image.size[1]};
  }
  const bool has_pitch = whole.pitch != 0 || size.height > 1 || size.depth > 1;
  require(size.depth <= 1 || size.height <= whole.ysize, cudaErrorInvalidPitchValue);
  require(size.height <= 1 || size.width <= whole.pitch, cudaErrorInvalidPitchValue);
  require(!has_pitch || x + size.width <= whole.pitch);
  require((whole.ysize == 0 && size.depth <= 1) || y + size.height <= whole.ysize);
  const std::size_t slice_pitch = whole.pitch * whole.ysize;
  return {address_of(whole.ptr) + x + y * whole.pitch + z * slice_pitch, whole.pitch, slice_pitch};
}

Copy copy_of(Device& device, const CopySide& to, const CopySide& from, const Size& size,
             cudaMemcpyKind kind) {
  if (is_empty(size)) return {};
  const bool on_device = kind >= cudaMemcpyDeviceToDevice;
  return copy_between(device, box_of(device, to, size, on_device || kind == cudaMemcpyHostToDevice),
                      box_of(device, from, size, on_device || kind == cudaMemcpyDeviceToHost), size,
                      kind);
}

// An array's rows have no gaps, so bytes in a row may run on into the next.
void* byte_of(const Device& device, Handle array, std::size_t x, std::size_t y) {
  const machine::Image& image = plain_array(device, array).image;
  require(x < image.pitch && y < image.size[1]);
  return machine::pointer_to(image.first + y * image.pitch + x);
}

// One row needs no pitch, nor one slice a height.
CopySide side_of(const Side3D& side, const Size& size) {
  require(side.type >= CU_MEMORYTYPE_HOST && side.type <= CU_MEMORYTYPE_UNIFIED && side.level == 0);
  if (side.type == CU_MEMORYTYPE_ARRAY)
    return {in_array(side.array, 0, 0).array, {}, {side.x, side.y, side.z}};
  const bool is_row = size.height == 1 && size.depth == 1 && side.y == 0 && side.z == 0;
  return {Handle::none,
          {side.type == CU_MEMORYTYPE_HOST ? side.host : side.device, is_row ? 0 : side.pitch, 0,
           size.depth == 1 && side.z == 0 ? 0 : side.height},
          {side.x, side.y, side.z}};
}

cudaMemcpy3DParms without_devices(const cudaMemcpy3DPeerParms& given) {
  require_device(given.from.device);
  require_device(given.to.device);
  return {given.from.array,  given.from.position, given.from.memory, given.to.array,
          given.to.position, given.to.memory,     given.extent,      cudaMemcpyDeviceToDevice};
}

}  // namespace

// Where there is an array, widths count its elements.
Copy copy_of(Device& device, const cudaMemcpy3DParms& given) {
  const auto element_of = [&](Handle array) -> std::size_t {
    return array == Handle::none ? 1 : plain_array(device, array).format.bytes();
  };
  const std::size_t from = element_of(given.srcArray), to = element_of(given.dstArray);
  require(from == to || given.srcArray == Handle::none || given.dstArray == Handle::none);
  return copy_of(
      device, {given.dstArray, given.dstPtr, {given.dstPos.x * to, given.dstPos.y, given.dstPos.z}},
      {given.srcArray, given.srcPtr, {given.srcPos.x * from, given.srcPos.y, given.srcPos.z}},
      {given.extent.width * std::max(from, to), given.extent.height, given.extent.depth},
      given.kind);
}

Copy copy_of(Device& device, const CUDA_MEMCPY3D& given) {
  const Size size{given.WidthInBytes, given.Height, given.Depth};
  return copy_of(device, side_of(given.to, size), side_of(given.from, size), size,
                 cudaMemcpyDefault);
}

void cudaMemcpy3DAsync(Call& call, const cudaMemcpy3DParms* given, Handle stream) {
  send(call, copy_of(call.device, at(given)), stream);
}

void cudaMemcpy3DPeerAsync(Call& call, const cudaMemcpy3DPeerParms* given, Handle stream) {
  send(call, copy_of(call.device, without_devices(at(given))), stream);
}

void cudaMemcpy2DToArrayAsync(Call& call, Handle to, std::size_t x, std::size_t y, const void* from,
                              std::size_t pitch, std::size_t width, std::size_t height,
                              cudaMemcpyKind kind, Handle stream) {
  send(call, copy_of(call.device, in_array(to, x, y), in_rows(from, pitch), {width, height}, kind),
       stream);
}

void cudaMemcpy2DFromArrayAsync(Call& call, void* to, std::size_t pitch, Handle from, std::size_t x,
                                std::size_t y, std::size_t width, std::size_t height,
                                cudaMemcpyKind kind, Handle stream) {
  send(call, copy_of(call.device, in_rows(to, pitch), in_array(from, x, y), {width, height}, kind),
       stream);
}

void cudaMemcpy2DArrayToArray(Call& call, Handle to, std::size_t to_x, std::size_t to_y,
                              Handle from, std::size_t from_x, std::size_t from_y,
                              std::size_t width, std::size_t height, cudaMemcpyKind kind) {
  send(call,
       copy_of(call.device, in_array(to, to_x, to_y), in_array(from, from_x, from_y),
               {width, height}, kind),
       Handle::none);
}

void cudaMemcpyToArrayAsync(Call& call, Handle to, std::size_t x, std::size_t y, const void* from,
                            std::size_t size, cudaMemcpyKind kind, Handle stream) {
  send(call, copy_of(call.device, byte_of(call.device, to, x, y), from, size, kind), stream);
}

void cudaMemcpyFromArrayAsync(Call& call, void* to, Handle from, std::size_t x, std::size_t y,
                              std::size_t size, cudaMemcpyKind kind, Handle stream) {
  send(call, copy_of(call.device, to, byte_of(call.device, from, x, y), size, kind), stream);
}

void cudaMemcpyArrayToArray(Call& call, Handle to, std::size_t to_x, std::size_t to_y, Handle from,
                            std::size_t from_x, std::size_t from_y, std::size_t size,
                            cudaMemcpyKind kind) {
  cudaMemcpyToArrayAsync(call, to, to_x, to_y, byte_of(call.device, from, from_x, from_y), size,
                         kind, Handle::none);
}

void cuMemcpy3DAsync_v2(Call& call, const CUDA_MEMCPY3D* given, Handle stream) {
  send(call, copy_of(call.device, at(given)), stream);
}

void cuMemcpy2DAsync_v2(Call& call, const CUDA_MEMCPY2D* given, Handle stream) {
  send(call, copy_of(call.device, in_three_axes(at(given))), stream);
}

void cuMemcpyHtoAAsync_v2(Call& call, Handle to, std::size_t offset, const void* from,
                          std::size_t size, Handle stream) {
  cudaMemcpyToArrayAsync(call, to, offset, 0, from, size, cudaMemcpyDefault, stream);
}

void cuMemcpyAtoHAsync_v2(Call& call, void* to, Handle from, std::size_t offset, std::size_t size,
                          Handle stream) {
  cudaMemcpyFromArrayAsync(call, to, from, offset, 0, size, cudaMemcpyDefault, stream);
}

void cuMemcpyAtoA_v2(Call& call, Handle to, std::size_t to_offset, Handle from,
                     std::size_t from_offset, std::size_t size) {
  cudaMemcpyArrayToArray(call, to, to_offset, 0, from, from_offset, 0, size, cudaMemcpyDefault);
}

}  // namespace samebrot::device::api
