// The families of instructions that do more than compute. Each function decodes the builder's
// instruction, or returns false if that is not of its family.
#pragma once

#include "machine/builder.hpp"

namespace samebrot::machine {

struct Cluster;

bool decode_transfer(Builder& builder, const ptx::Opcode& opcode);
bool decode_atomic(Builder& builder, const ptx::Opcode& opcode);
bool decode_control(Builder& builder, const ptx::Opcode& opcode);
bool decode_stack(Builder& builder, const ptx::Opcode& opcode);
bool decode_collective(Builder& builder, const ptx::Opcode& opcode);
bool decode_barrier(Builder& builder, const ptx::Opcode& opcode);
bool decode_memory_barrier(Builder& builder, const ptx::Opcode& opcode);
bool decode_cluster(Builder& builder, const ptx::Opcode& opcode);
bool decode_bulk_copy(Builder& builder, const ptx::Opcode& opcode);
bool decode_tensor_map(Builder& builder, const ptx::Opcode& opcode);
bool decode_matrix_product(Builder& builder, const ptx::Opcode& opcode);
bool decode_matrix_transfer(Builder& builder, const ptx::Opcode& opcode);
bool decode_warpgroup(Builder& builder, const ptx::Opcode& opcode);
bool decode_texture(Builder& builder, const ptx::Opcode& opcode);

/// Adds a plain load of `results`, or else a plain store of `sources`.
void add_transfer(Builder& builder, const Values& results, Values sources, const Place& place,
                  Type type);
/// Adds the steps of an atomic, whose operands are named as those of atom.
void add_atomic(Builder& builder, const ptx::Opcode& opcode, const Place& place);
/// Adds a step that commits a group of asynchronous work, or one that waits for all but `a` groups.
void add_group_steps(Builder& builder, AsyncEvent::Kind kind, bool commits);
/// Adds the steps that bring all 32 lanes together, and stop the kernel if some cannot come.
void gather_warp(Builder& builder, bool orders_memory);
/// Adds a barrier for the four warps of a warpgroup.
void gather_warpgroup(Builder& builder);

/// Its rule is the opcode's.
Atomic describe_atomic(const ptx::Opcode& opcode, Type type);
/// Applies it to each element.
void reduce_bytes(const Atomic& atomic, Space space, std::byte* bytes,
                  std::span<const std::byte> operands);

/// Nothing unless `name` is a special register, such as %tid.x.
std::optional<ValueIndex> read_special(Builder& builder, std::string_view name);
/// The address in local memory at which the running frame starts.
ValueIndex read_frame_start(Builder& builder);

/// The action for a call of printf, malloc and the like, whose `detail` is the index of the Call.
/// Throws Unsupported for another function.
Action built_in(Builder& builder, const std::string& symbol, const Call& call);

/// Adds a step that, for an address in global memory, holds the warp until its block has the turn.
void await_turn(Builder& builder, const Place& place, bool polls);
/// If the block lacks the turn and needs it, holds these lanes at their step and returns false.
bool take_turn(Warp& warp, const Step& step, Mask lanes);

/// Tells an mbarrier in shared memory that so many bytes of a lane's have come.
void deliver_bytes(Warp& warp, const Step& step, unsigned lane, Address barrier, Space space,
                   std::uint32_t bytes);
/// Adds a step that does so for st.async or red.async, and nothing for their plain forms.
void deliver_stored_bytes(Builder& builder, const ptx::Opcode& opcode);

/// Adds a step that stops the kernel, saying that it "reaches `what`".
void stop_as_unsupported(Builder& builder, const std::string& what);
/// Adds a step that leaves the routine.
void leave_routine(Builder& builder);

// An exit may be what other lanes, or other warps, were waiting for.
void settle_collectives(Warp& warp);
void settle_barriers(Warp& warp);
/// False if some of its threads have yet to arrive.
bool open_cluster_barrier(Cluster& cluster);

}  // namespace samebrot::machine
