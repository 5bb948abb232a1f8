#include "runtime/context.hpp"

#include <cstdio>
#include <cstdlib>
#include <new>
#include <string_view>

#include "runtime/stop.hpp"
#include "samebrot/error.hpp"

namespace samebrot::runtime {
namespace {

/// The list ends at its first entry that names no device.
bool device_is_visible() {
  const char* setting = std::getenv("CUDA_VISIBLE_DEVICES");
  if (setting == nullptr) return true;
  const std::string_view list = setting;
  return list.starts_with('0') || list.starts_with("GPU-");
}

}  // namespace

void Context::print_pending() {
  if (unprinted.empty()) return;
  std::fwrite(unprinted.data(), 1, unprinted.size(), stdout);
  std::fflush(stdout);
  unprinted.clear();
}

void Context::synchronize() {
  print_pending();
  sticky = unreported;
  require(sticky == cudaSuccess, sticky);
}

Context& the_context() {
  static auto* const context = new Context;
  return *context;
}

void require_visible_device() {
  static const bool visible = device_is_visible();
  static const std::uint64_t first_user = process_id();
  require(visible, cudaErrorNoDevice);
  // A forked child has neither the GPU's context nor the emulator's threads.
  require(process_id() == first_user, cudaErrorInitializationError);
}

cudaError& last_error() {
  thread_local cudaError error = cudaSuccess;
  return error;
}

cudaError handle_exception() {
  try {
    throw;
  } catch (const Failure& failure) {
    return failure.error;
  } catch (const InputError& error) {
    stop(Cause::bad_build, error.what());
  } catch (const std::bad_alloc&) {
    stop(Cause::unsupported, "the emulator is out of memory");
  } catch (const std::exception& error) {
    stop(Cause::unsupported, error.what());
  }
}

}  // namespace samebrot::runtime
