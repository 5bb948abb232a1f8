// The API for one GPU's access to another's memory. Every pair is linked, as by NVLink.
#include "api/call.hpp"

namespace samebrot::device::api {
namespace {

void set_peer(Context& context, unsigned peer, bool is_enabled) {
  require(!is_enabled || peer != context.gpu, cudaErrorPeerAccessUnsupported);
  require(((context.peers >> peer & 1) != 0) != is_enabled,
          is_enabled ? cudaErrorPeerAccessAlreadyEnabled : cudaErrorPeerAccessNotEnabled);
  context.peers ^= 1U << peer;
}

}  // namespace

void cudaDeviceCanAccessPeer(Query& /*query*/, int* can, int device, int peer) {
  at(can) = require_device(device) != require_device(peer) ? 1 : 0;
}

void cudaDeviceGetP2PAttribute(Query& /*query*/, int* value, int attribute, int device, int peer) {
  constexpr int performance_rank = 1, only_some_atomics = 5;
  require(require_device(device) != require_device(peer), cudaErrorInvalidDevice);
  require(attribute >= performance_rank && attribute <= only_some_atomics);
  at(value) = attribute == performance_rank || attribute == only_some_atomics ? 0 : 1;
}

void cudaDeviceEnablePeerAccess(Call& call, int peer, unsigned flags) {
  require(flags == 0);
  set_peer(call.context(), require_device(peer), true);
}

void cudaDeviceDisablePeerAccess(Call& call, int peer) {
  set_peer(call.context(), require_device(peer), false);
}

void cuCtxEnablePeerAccess(Call& call, Handle peer, unsigned flags) {
  cudaDeviceEnablePeerAccess(call, static_cast<int>(call.device.contexts.find(peer).gpu), flags);
}

void cuCtxDisablePeerAccess(Call& call, Handle peer) {
  set_peer(call.context(), call.device.contexts.find(peer).gpu, false);
}

}  // namespace samebrot::device::api
