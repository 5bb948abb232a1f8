// cuBLAS's handles, settings and copies.
#include <utility>

#include "api/blas_call.hpp"
#include "api/copies.hpp"
#include "device/stop.hpp"

namespace samebrot::device::api {
namespace {

bool has_device_pointers(const BlasHandle& handle) { return handle.settings[0] != 0; }

// Of two letters, as in Scnrm2 and Csscal, the complex one names the elements.
DataType type_in_name(std::string_view letters) {
  const auto has = [&](const char* some) { return letters.find_first_of(some) != letters.npos; };
  return {has("DdZz") ? ptx::Type::f64 : has("H") ? ptx::Type::f16 : ptx::Type::f32, has("CcZz")};
}

int blas_release(Caller caller) { return caller.major == 12 ? 120900 : 130000; }

}  // namespace

DataType data_type(int number) {
  using enum ptx::Type;
  constexpr std::array<DataType, 16> types{{{f32},
                                            {f64},
                                            {f16},
                                            {s8},
                                            {f32, true},
                                            {f64, true},
                                            {f16, true},
                                            {s8, true},
                                            {u8},
                                            {u8, true},
                                            {s32},
                                            {s32, true},
                                            {u32},
                                            {u32, true},
                                            {bf16},
                                            {bf16, true}}};
  require(number >= 0 && number < std::ssize(types), cudaErrorNotSupported);
  return types.at(static_cast<std::size_t>(number));
}

BlasCall::BlasCall(Call& call, Handle handle)
    : type(type_in_name(call.caller.letters)),
      is_variant(call.caller.variant != 0),
      call_(call),
      handle_(look_up(call.device.blas_handles, handle)) {}

Operand BlasCall::matrix(const void* start, Count rows, Count columns, Count step) const {
  require(rows >= 0 && columns >= 0 && step >= std::max<Count>(rows, 1));
  return {address_of(start), type, rows, columns, step};
}

Operand BlasCall::triangle(const void* start, Count size, Count step, int fill_mode) const {
  require(fill_mode == 0 || fill_mode == 1);
  Operand operand = matrix(start, size, size, step);
  operand.part = static_cast<Operand::Part>(fill_mode);
  return operand;
}

Operand BlasCall::vector(const void* start, Count count, Count step) const {
  return {address_of(start), type, 1, std::max<Count>(count, 0), step};
}

Factor BlasCall::factor(const void* place, DataType its_type) const {
  const std::span bytes = at(static_cast<const std::byte*>(place), its_type.bytes());
  if (has_device_pointers(handle_)) return {std::nullopt, {address_of(place), its_type}};
  return {blas::decode(bytes, its_type, 1, 1).at(0, 0)};
}

TaskId BlasCall::submit_work(std::function<void(Work&)> work, Count batch) const {
  static bool has_told = false;
  require(batch >= 0);
  if (!std::exchange(has_told, true))
    print_notice(
        "cuBLAS's results are the emulator's own: the same on every machine, but not a GPU's bits");
  if (call_.context().gpu != handle_.context->gpu)
    stop(Cause::fault,
         call_.caller.name + (" is called on GPU " + std::to_string(call_.context().gpu)) +
             " with a handle that was made on GPU " + std::to_string(handle_.context->gpu));
  Stream& stream = call_.use(handle_.stream);
  return submit(
      call_.device, stream,
      LibraryCall{call_.caller.name, stream.context,
                  [each = std::move(work), batch](Operands& memory) {
                    blas::run_batch(memory, batch, each);
                  },
                  call_.caller.name + (" with math mode " + std::to_string(handle_.settings[2])) +
                      ", atomics mode " + std::to_string(handle_.settings[1]) + ", SM count " +
                      std::to_string(handle_.settings[3]) + choices});
}

void BlasCall::run(std::function<void(Work&)> work, Count batch) const {
  submit_work(std::move(work), batch);
}

void BlasCall::run_for(void* result, DataType its_type, std::function<Scalar(Work&)> work) const {
  require(result != nullptr);
  const Operand place{
      .start = address_of(result), .type = its_type, .is_hosts = !has_device_pointers(handle_)};
  if (place.is_hosts) static_cast<void>(call_.use_uncaptured(handle_.stream));
  const TaskId task = submit_work(
      [place, find = std::move(work)](Work& member) { member.store(place, find(member)); }, 1);
  if (place.is_hosts) call_.device.wait(task);
}

void accumulate(Work& work, const Operand& c, Scalar alpha, const std::function<Matrix()>& product,
                Scalar beta) {
  if (c.rows == 0 || c.columns == 0 || (alpha == Scalar{} && beta == Scalar{1})) return;
  Matrix sum = alpha != Scalar{} ? alpha * product()
                                 : Matrix(static_cast<std::size_t>(c.rows),
                                          static_cast<std::size_t>(c.columns), false);
  if (beta != Scalar{}) sum = std::move(sum) + beta * work.load(c);
  work.store(c, sum);
}

void cublasCreate(Call& call, Handle* handle) {
  require(handle != nullptr, cudaErrorInvalidResourceHandle);
  call.device.blas_handles[*handle = call.device.new_handle()] = {&call.context()};
}

void cublasDestroy(Query& query, Handle handle) {
  Device& device = query.device;
  Context& context = *look_up(device.blas_handles, handle).context;
  device.blas_handles.erase(handle);
  // It waits, since it frees memory.
  if (device.captures.empty() && device.unreported == cudaSuccess && !Queue::is_in_host_function())
    device.wait_for_all(context);
}

cudaError cublasGetVersion(Caller caller, Handle /*handle*/, int* version) {
  return guarded(caller, [&] { at(version) = blas_release(caller); });
}

cudaError cublasGetProperty(Caller caller, int part, int* value) {
  return guarded(caller, [&] {
    require(part >= 0 && part <= 2);
    at(value) = blas_release(caller) / (part == 0 ? 10000 : part == 1 ? 100 : 1) % 100;
  });
}

void cublasSetStream(Query& query, Handle handle, Handle stream) {
  look_up(query.device.blas_handles, handle).stream = stream;
}

void cublasGetStream(Query& query, Handle handle, Handle* stream) {
  at(stream) = look_up(query.device.blas_handles, handle).stream;
}

void cublasSetWorkspace(Query& query, Handle handle, void* workspace) {
  look_up(query.device.blas_handles, handle);
  require(address_of(workspace) % 256 == 0);
}

void cublasSetPointerMode(Query& query, Handle handle, int value) {
  const auto setting = static_cast<std::size_t>(query.caller.variant);
  int& kept = look_up(query.device.blas_handles, handle).settings.at(setting);
  require(value >= 0 && (setting >= 2 || value <= 1));
  kept = value;
}

void cublasGetPointerMode(Query& query, Handle handle, int* value) {
  at(value) = look_up(query.device.blas_handles, handle)
                  .settings.at(static_cast<std::size_t>(query.caller.variant));
}

// There is nothing to log.
void cublasLoggerConfigure(Query& /*query*/) {}

void cublasSetMatrixAsync(Call& call, Count rows, Count columns, Count each, const void* from,
                          Count from_step, void* to, Count to_step, Handle stream) {
  require(rows >= 0 && columns >= 0 && each > 0 && from_step > 0 && to_step > 0);
  const auto bytes = [&](Count count) { return static_cast<std::size_t>(count * each); };
  const bool is_dense = from_step == rows && to_step == rows;
  const Size size{bytes(is_dense ? rows * columns : rows),
                  is_dense ? 1 : static_cast<std::size_t>(columns)};
  send(call,
       copy_between(call.device, {address_of(to), is_dense ? 0 : bytes(to_step)},
                    {address_of(from), is_dense ? 0 : bytes(from_step)}, size, cudaMemcpyDefault),
       stream);
}

void cublasSetVectorAsync(Call& call, Count count, Count each, const void* from, Count from_step,
                          void* to, Count to_step, Handle stream) {
  cublasSetMatrixAsync(call, 1, count, each, from, from_step, to, to_step, stream);
}

}  // namespace samebrot::device::api
