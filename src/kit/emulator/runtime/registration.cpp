// What the compilers' start-up code calls, to tell the runtime of its kernels and variables.
#include "runtime/context.hpp"
#include "runtime/host.hpp"

namespace samebrot::runtime {

extern "C" Module* __cudaRegisterFatBinary(const void* wrapper) {
  Context& context = the_context();
  const std::scoped_lock lock(context.mutex);
  return &context.modules.emplace_back(context.memory, wrapper);
}

extern "C" void __cudaRegisterFatBinaryEnd(Module* /*module*/) {}

extern "C" void __cudaUnregisterFatBinary(Module* module) {
  // Windows has killed the other threads by now, perhaps while one held the lock.
  if (other_threads_were_killed()) return;
  Context& context = the_context();
  const std::scoped_lock lock(context.mutex);
  const auto is_its = [module](const auto& entry) { return entry.second.module == module; };
  std::erase_if(context.functions, is_its);
  std::erase_if(context.variables, is_its);
  context.modules.remove_if([module](const Module& other) { return &other == module; });
}

extern "C" void __cudaRegisterFunction(Module* module, const void* host_function,
                                       const char* /*device_function*/, const char* name) {
  Context& context = the_context();
  const std::scoped_lock lock(context.mutex);
  context.functions.emplace(host_function, Symbol{module, name});
}

extern "C" void __cudaRegisterVar(Module* module, const void* host_variable,
                                  const char* /*device_address*/, const char* name, int external,
                                  std::size_t size, int constant) {
  Context& context = the_context();
  const std::scoped_lock lock(context.mutex);
  context.variables.emplace(host_variable, Symbol{module, name});
  if (constant != 0 && external == 0) module->add_constant(size);
}

extern "C" void __cudaRegisterManagedVar(Module* module, void** pointer,
                                         const char* /*device_address*/, const char* name) {
  const std::scoped_lock lock(the_context().mutex);
  module->add_managed(pointer, name);
}

/// Comes before the host's first use of a __managed__ variable.
extern "C" char __cudaInitModule(Module* module) {
  return static_cast<char>(call([&](Context&) { module->load_managed(); }) == cudaSuccess);
}

}  // namespace samebrot::runtime
