// What the hooks of the runtime and of the driver tell the tracer. Those that take a call's result
// return it.
#pragma once

#include "tracer/tracer.hpp"

namespace samebrot::tracer {

cudaError waited(cudaError result, const Wait& wait);
cudaError calling_back(cudaError result, Handle stream);
std::size_t room_for(std::size_t size);
cudaError launch(const void* kernel, const api::cudaLaunchConfig_t& config, void** arguments,
                 const Tracer::Start& start);
cudaError launch_graph(Handle graph, Handle stream, const Tracer::Start& start);
cudaError allocated(cudaError result, void** address, std::size_t size, Buffer::Kind kind,
                    Handle stream = Handle::none);
/// Before an allocation. The emulator's addresses are otherwise the same on every run.
void move_addresses();
void freeing(const void* address);
/// A reset takes that device's memory of no context with it too.
void ending_context(Handle context, std::optional<int> reset_device = std::nullopt);

}  // namespace samebrot::tracer
