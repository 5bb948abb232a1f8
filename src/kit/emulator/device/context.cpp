#include "device/context.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <string_view>

#include "base/strings.hpp"
#include "base/system.hpp"
#include "device/card.hpp"
#include "device/device.hpp"
#include "device/stop.hpp"
#include "launcher/variables.hpp"
#include "ptx/line_table.hpp"

namespace samebrot::device {
namespace {

// It has no destructor, since the destructor of a static object may call CUDA.
struct ContextStack {
  std::array<Context*, 256> contexts{};
  std::size_t count = 0;
};
thread_local ContextStack own_stack;

// CUDA_VISIBLE_DEVICES ends at its first entry that names no GPU. A real one's UUID names the next.
std::vector<unsigned> find_visible_gpus() {
  const std::uint64_t count = std::clamp<std::uint64_t>(
      ptx::parse_number(environment_variable(launcher::gpus_variable)).value_or(1), 1, most_gpus);
  std::vector<unsigned> gpus;
  const char* setting = std::getenv("CUDA_VISIBLE_DEVICES");
  while (setting == nullptr && gpus.size() < count)
    gpus.push_back(static_cast<unsigned>(gpus.size()));
  if (setting == nullptr) return gpus;
  for (std::string_view list = setting; !list.empty();) {
    const std::string text(take_until(list, ','));
    char* end = nullptr;
    const std::uint64_t gpu =
        text.starts_with("GPU-") ? gpus.size() : std::strtoull(text.c_str(), &end, 10);
    if (end == text.c_str() || gpu >= count || std::ranges::count(gpus, gpu) != 0) break;
    gpus.push_back(static_cast<unsigned>(gpu));
  }
  return gpus;
}

}  // namespace

Context& Contexts::create(Device& device, unsigned gpu) {
  const Handle handle = device.new_handle();
  Context& context = all[handle];
  context.handle = handle;
  context.gpu = gpu;
  context.legacy.context = &context;
  return context;
}

Context& Contexts::primary(Device& device, unsigned gpu) {
  for (auto& [handle, context] : all) {
    if (context.is_primary && context.gpu == gpu) return context;
  }
  Context& context = create(device, gpu);
  context.is_primary = true;
  return context;
}

Context& Contexts::find(Handle handle) {
  Context& context = look_up(all, handle, cudaErrorDeviceUninitialized);
  require(!context.is_destroyed, cudaErrorContextIsDestroyed);
  return context;
}

Context* Contexts::current() {
  return own_stack.count == 0 ? nullptr : own_stack.contexts[own_stack.count - 1];
}

void Contexts::make_current(Context& context) {
  pop();
  push(context);
}

void Contexts::push(Context& context) {
  if (own_stack.count == own_stack.contexts.size()) refuse("contexts pushed over 256 deep");
  own_stack.contexts[own_stack.count++] = &context;
}

Context* Contexts::pop() {
  return own_stack.count == 0 ? nullptr : own_stack.contexts[--own_stack.count];
}

const std::vector<unsigned>& visible_gpus() {
  static const auto& gpus = *new std::vector(find_visible_gpus());
  return gpus;
}

}  // namespace samebrot::device
