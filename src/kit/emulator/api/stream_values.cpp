// The driver's API for a stream that writes a word, or waits for one. A kernel of our own does
// both, so that the queue and the checks take the word for a flag.
#include "api/driver_abi.hpp"
#include "api/launches.hpp"
#include "api/memory.hpp"
#include "api/modules.hpp"

namespace samebrot::device::api {
namespace {

// As a batch numbers them.
enum ValueOperation : std::uint8_t {
  wait_32 = 1,
  write_32,
  flush_remote_writes,
  wait_64,
  write_64,
  barrier
};

// A wait is for: a difference that is not negative, equality, a bit in common, or a bit clear in
// both.
std::string flag_kernels() {
  std::string text = ".version 8.0\n.target sm_90\n.address_size 64\n";
  for (const std::string bits : {"32", "64"}) {
    const auto add = [&](const std::string& name, const std::string& body) {
      std::string kernel = ".entry " + name;
      kernel +=
          "#(.param .u64 a, .param .u64 v, .param .u32 h) {"
          ".reg .b64 %a; .reg .b# %v, %x; .reg .b32 %h; .reg .pred %p, %q;"
          "ld.param.u64 %a, [a]; ld.param.b# %v, [v]; ld.param.u32 %h, [h];";
      kernel.append(body).append("}\n");
      for (std::size_t mark = 0; (mark = kernel.find('#')) != kernel.npos;)
        kernel.replace(mark, 1, bits);
      text += kernel;
    };
    add("cuStreamWriteValue", "st.release.sys.b# [%a], %v;");
    add("cuStreamWaitValue",
        ".reg .b# %y; again: ld.acquire.sys.b# %x, [%a];"
        "setp.eq.u32 %q, %h, 0; sub.s# %y, %x, %v; setp.ge.and.s# %p, %y, 0, %q; @%p ret;"
        "setp.eq.u32 %q, %h, 1; setp.eq.and.b# %p, %x, %v, %q; @%p ret;"
        "setp.eq.u32 %q, %h, 2; and.b# %y, %x, %v; setp.ne.and.b# %p, %y, 0, %q; @%p ret;"
        "setp.eq.u32 %q, %h, 3; or.b# %y, %x, %v; setp.ne.and.s# %p, %y, -1, %q; @%p ret; bra "
        "again;");
  }
  return text;
}

void operate(Call& call, Handle stream, int operation, void* address, std::uint64_t value,
             unsigned flags) {
  Stream& used = call.use(stream);
  require(operation >= wait_32 && operation <= barrier);
  require(operation != flush_remote_writes, cudaErrorNotSupported);
  if (operation == barrier) return;
  const bool waits = operation == wait_32 || operation == wait_64, is_wide = operation >= wait_64;
  require(type_of(call.device, address) != cudaMemoryTypeUnregistered &&
          address_of(address) % (is_wide ? 8 : 4) == 0 && flags <= (waits ? 3 : 1));
  Handle& library = call.device.own_library;
  if (library == Handle::none) library = load_image(call, flag_kernels(), "", nullptr);
  const std::string name =
      std::string(waits ? "cuStreamWaitValue" : "cuStreamWriteValue") + (is_wide ? "64" : "32");
  Launch launch = launch_of(call, *used.context, kernel_handle(call.device, library, name),
                            {1, 1, 1}, {1, 1, 1}, 0);
  const std::array<void*, 3> arguments{static_cast<void*>(&address), &value, &flags};
  pack_arguments(launch, arguments.data(), nullptr);
  submit(call.device, used, std::move(launch));
}

}  // namespace

// For these two, `variant` is the operation.
void cuStreamWaitValue32_v2(Call& call, Handle stream, void* address, std::uint32_t value,
                            unsigned flags) {
  operate(call, stream, call.caller.variant, address, value, flags);
}

void cuStreamWaitValue64_v2(Call& call, Handle stream, void* address, std::uint64_t value,
                            unsigned flags) {
  operate(call, stream, call.caller.variant, address, value, flags);
}

void cuStreamBatchMemOp_v2(Call& call, Handle stream, unsigned count,
                           const CUstreamBatchMemOpParams* list, unsigned flags) {
  require(flags == 0);
  for (const CUstreamBatchMemOpParams& each : at(list, count))
    operate(call, stream, each.onValue.operation, each.onValue.address, each.onValue.value,
            each.onValue.flags);
}

}  // namespace samebrot::device::api
