set(system $<IF:$<PLATFORM_ID:Windows>,windows,posix>)
samebrot_add_layer(machine EMULATOR TOGETHER
  SOURCES access.cpp atomic_order.cpp atomics.cpp barriers.cpp block.cpp builder.cpp built_in.cpp
    bulk_copies.cpp cluster.cpp cluster_instructions.cpp collectives.cpp control.cpp decode.cpp
    directives.cpp filter.cpp flow.cpp fragments.cpp frame.cpp heap.cpp launch.cpp
    linker.cpp matrix_products.cpp matrix_transfers.cpp memory.cpp memory_barriers.cpp names.cpp
    hearing.cpp native.cpp native_round.cpp tiers.cpp
    pages_${system}.cpp position.cpp printf.cpp program.cpp registers.cpp reporter.cpp sampling.cpp
    schedule.cpp special.cpp stack.cpp standstill.cpp tensor_copies.cpp texture_instructions.cpp transfers.cpp
    types.cpp warp.cpp warpgroups.cpp
  USES base isa ptx
  LIBRARIES Threads::Threads)
# Each has its own private names for operands and deeds.
set_property(SOURCE barriers.cpp built_in.cpp filter.cpp memory_barriers.cpp sampling.cpp
  PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
# samebrot::portable turns GCC's vectoriser off for the sake of floats, which these only move.
set_property(SOURCE access.cpp collectives.cpp frame.cpp native.cpp special.cpp transfers.cpp
  PROPERTY COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-ftree-vectorize>)
