// Notices when the host touches managed memory, by protecting its pages. Only a survey in the
// emulator does this: a GPU's driver protects those pages itself, and a system call that meets one
// fails, which would spoil a run whose output counts.
#pragma once

#include <cstdint>

namespace samebrot::tracer {

/// `tripped` gets the address of each fault, and returns whether that was one of its own.
void listen_for_touches(bool (*tripped)(std::uint64_t address));

/// The range must have its pages to itself.
void set_tripwire(std::uint64_t address, std::uint64_t size, bool armed);

}  // namespace samebrot::tracer
