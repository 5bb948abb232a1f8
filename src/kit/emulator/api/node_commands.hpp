// Makes the command that a node's parameters describe. Each throws Failure where CUDA would refuse
// them.
#pragma once

#include "api/graphs.hpp"

namespace samebrot::device::api {

void take_attributes(Launch& to, const Launch& from);
/// It keeps the attributes of `earlier`.
Launch launch_for(Call& call, const cudaKernelNodeParams& given, const Node* earlier = nullptr);
Fill fill_for(Call& call, const cudaMemsetParams& given);
HostCall host_call_for(const cudaHostNodeParams& given);
ChildGraph child_for(Call& call, Handle graph);
Handle event_at(Call& call, Handle event);
Conditional conditional_for(Call& call, const cudaConditionalNodeParams& given);
/// Of the kinds that can be changed once they are made.
Command command_for(Call& call, const cudaGraphNodeParams& given, const Node* earlier = nullptr);
/// A stream passes over a copy of no bytes, but a graph takes none.
Command with_work(Command command);

}  // namespace samebrot::device::api
