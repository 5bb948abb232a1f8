// What the compilers' start-up code calls, to tell the runtime of its kernels and variables.
#include "api/call.hpp"
#include "device/host.hpp"
#include "device/stop.hpp"

namespace samebrot::device::api {
namespace {

Module& module_at(void* handle) { return *static_cast<Module*>(handle); }

}  // namespace

void* __cudaRegisterFatBinary(Caller /*caller*/, const void* wrapper) {
  Device& device = the_device();
  const std::scoped_lock lock(device.mutex);
  return device.modules.emplace_back(std::make_shared<Module>(device.memory, wrapper)).get();
}

void __cudaRegisterFatBinaryEnd(Caller /*caller*/, void* /*module*/) {}

void __cudaUnregisterFatBinary(Caller /*caller*/, void* module) {
  // A thread that is gone may have held the lock.
  if (other_threads_were_killed() || is_forked_child()) return;
  Device& device = the_device();
  const std::scoped_lock lock(device.mutex);
  // The program may be ending, and a GPU then prints what is left.
  device.print_pending();
  device.announce([](Listener& listener) { listener.unloading(); });
  device.unload(*module_at(module).shared_from_this());
}

void __cudaRegisterFunction(Caller /*caller*/, void* module, const void* host_function,
                            const char* /*device_function*/, const char* name) {
  const std::scoped_lock lock(the_device().mutex);
  the_device().functions.emplace(host_function, Symbol{module_at(module).shared_from_this(), name});
}

void __cudaRegisterVar(Caller /*caller*/, void* module, const void* host_variable,
                       const char* /*device_address*/, const char* name, int external,
                       std::size_t size, int constant) {
  const std::scoped_lock lock(the_device().mutex);
  the_device().variables.emplace(host_variable, Symbol{module_at(module).shared_from_this(), name});
  if (constant != 0 && external == 0) module_at(module).add_constant(size);
}

void __cudaRegisterManagedVar(Caller /*caller*/, void* module, void** pointer,
                              const char* /*device_address*/, const char* name) {
  const std::scoped_lock lock(the_device().mutex);
  module_at(module).add_managed(pointer, name);
}

/// Comes before the host's first use of a __managed__ variable.
char __cudaInitModule(Caller caller, void* module) {
  if (module == nullptr) {
    stop(Cause::fault,
         "a constructor uses a __managed__ variable before all files of relocatable code have been "
         "registered");
  }
  return static_cast<char>(run_query(caller, [&](Query&) { module_at(module).load_managed(); }) ==
                           cudaSuccess);
}

}  // namespace samebrot::device::api
