// Streams whose work goes into a graph.
#include <thread>

#include "graphs.hpp"

namespace {

using enum Kernel;

cudaStream_t capturing(cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal,
                       unsigned flags = cudaStreamDefault) {
  cudaStream_t stream = new_stream(flags);
  OK(cudaStreamBeginCapture(stream, mode));
  return stream;
}

cudaGraph_t captured(cudaStream_t stream) {
  cudaGraph_t graph = nullptr;
  OK(cudaStreamEndCapture(stream, &graph));
  return graph;
}

int state_of(cudaStream_t stream) {
  cudaStreamCaptureStatus state{};
  OK(cudaStreamIsCapturing(stream, &state));
  return state;
}

/// What a call gives during a capture, and what ending that capture then gives.
template <class Call>
std::string during_capture(cudaStreamCaptureMode mode, unsigned flags, const Call& call) {
  cudaStream_t stream = capturing(mode, flags);
  cudaGraph_t graph = nullptr;
  const std::string result = text_of(call(stream));
  return result + ", then " + text_of(cudaStreamEndCapture(stream, &graph));
}

}  // namespace

#define ASK_DURING(mode, flags, ...)                                    \
  answer(#mode " " #flags " " #__VA_ARGS__,                             \
         during_capture(cudaStreamCaptureMode##mode, cudaStream##flags, \
                        [&]([[maybe_unused]] cudaStream_t stream) { return __VA_ARGS__; }))

TOPIC("a capture forks and joins") {
  int *digits = on_device(), *other = on_device(), *host = pinned(), pageable = 7;
  cudaEvent_t fork = new_event(), join = new_event(), outside = new_event();
  cudaStream_t side = new_stream(), stream = capturing();
  OK(cudaMemcpyAsync(digits, &pageable, 4, cudaMemcpyHostToDevice, stream));
  OK(launch(append, digits, 1, stream));
  OK(cudaEventRecord(fork, stream));
  ASK(state_of(side));
  OK(cudaStreamWaitEvent(side, fork));
  ASK(state_of(side));
  OK(cudaMemsetAsync(other, 1, 8, side));
  OK(cudaEventRecord(join, side));
  OK(launch(append, digits, 2, stream));
  OK(cudaStreamWaitEvent(stream, join));
  OK(cudaMemcpyAsync(host, digits, 4, cudaMemcpyDeviceToHost, stream));
  OK(cudaLaunchHostFunc(stream, [](void* place) { ++*static_cast<int*>(place); }, host));
  OK(cudaEventRecordWithFlags(outside, stream, cudaEventRecordExternal));
  OK(cudaStreamWaitEvent(stream, outside, cudaEventWaitExternal));
  cudaGraph_t graph = captured(stream);
  ASK(state_of(side));
  ASK(shape_of(graph));
  ASK(peek(digits));
  ASK(cudaEventQuery(fork));
  ASK(cudaStreamWaitEvent(side, fork));
  pageable = 8;
  cudaGraphExec_t executable = instantiate(graph);
  OK(cudaGraphDestroy(graph));
  OK(cudaGraphLaunch(executable, side));
  ASK_FOR(*host, cudaEventSynchronize(outside));
  ASK(peek(other + 1));

  stream = capturing();
  OK(cudaEventRecord(fork, stream));
  OK(launch(append, digits, 1, stream));
  OK(cudaEventRecord(join, stream));
  OK(launch(append, digits, 2, stream));
  OK(cudaStreamWaitEvent(stream, join));
  OK(cudaStreamWaitEvent(stream, fork));
  OK(cudaMemcpyAsync(host, digits, 0, cudaMemcpyDeviceToHost, stream));
  OK(launch(append, digits, 3, stream));
  ASK(shape_of(captured(stream)));
  ASK(shape_of(captured(capturing())));
}

TOPIC("what a capture forbids") {
  int *digits = on_device(), *spare = on_device(), *movable = managed(), number = 0;
  void* memory = nullptr;
  cudaStream_t idle = new_stream();
  cudaEvent_t done = new_event(), inside = new_event();
  cudaGraphExec_t executable = instantiate(new_graph());
  cudaGraph_t graph = nullptr;
  std::size_t size = 0;
  float time = 0;
  OK(cudaEventRecord(done, idle));
  OK(cudaDeviceSynchronize());
  const auto on_other_thread = [](auto call) {
    cudaError_t result = cudaSuccess;
    std::thread([&] { result = call(); }).join();
    return result;
  };
  const auto allocate = [&] { return cudaMalloc(&memory, 4); };
  const auto allocate_in = [&](cudaStreamCaptureMode mode) {
    cudaThreadExchangeStreamCaptureMode(&mode);
    const cudaError_t result = allocate();
    cudaThreadExchangeStreamCaptureMode(&mode);
    return result;
  };
  const auto recorded_in = [&](cudaStream_t stream) {
    OK(cudaEventRecord(inside, stream));
    return inside;
  };
  const auto ignore = [](cudaStream_t, cudaError_t, void*) {};
  ASK_DURING(Global, NonBlocking, allocate());
  ASK_DURING(ThreadLocal, NonBlocking, allocate());
  ASK_DURING(Relaxed, NonBlocking, allocate());
  ASK_DURING(Global, NonBlocking, on_other_thread(allocate));
  ASK_DURING(ThreadLocal, NonBlocking, on_other_thread(allocate));
  ASK_DURING(Global, NonBlocking, allocate_in(cudaStreamCaptureModeRelaxed));
  ASK_DURING(Global, NonBlocking, allocate_in(cudaStreamCaptureModeThreadLocal));
  ASK_DURING(Global, NonBlocking, cudaMallocHost(&memory, 4));
  ASK_DURING(Global, NonBlocking, cudaMallocManaged(&memory, 4));
  ASK_DURING(Global, NonBlocking, cudaMallocAsync(&memory, 4, idle));
  ASK_DURING(Global, NonBlocking, cudaFree(nullptr));
  ASK_DURING(Global, NonBlocking, cudaFree(spare));
  ASK_DURING(Relaxed, NonBlocking, cudaFree(spare));
  ASK_DURING(Global, NonBlocking, cudaMemGetInfo(&size, &size));
  ASK_DURING(Global, NonBlocking, cudaDeviceSynchronize());
  ASK_DURING(Relaxed, NonBlocking, cudaDeviceSynchronize());
  ASK_DURING(Global, NonBlocking, cudaStreamSynchronize(idle));
  ASK_DURING(Global, NonBlocking, cudaStreamQuery(idle));
  ASK_DURING(Relaxed, NonBlocking, cudaStreamSynchronize(idle));
  ASK_DURING(Relaxed, NonBlocking, cudaStreamSynchronize(stream));
  ASK_DURING(Relaxed, NonBlocking, cudaStreamQuery(stream));
  ASK_DURING(Global, NonBlocking, cudaEventSynchronize(done));
  ASK_DURING(Global, NonBlocking, cudaEventQuery(done));
  ASK_DURING(Global, NonBlocking, cudaEventElapsedTime(&time, done, done));
  ASK_DURING(Relaxed, NonBlocking, cudaEventQuery(recorded_in(stream)));
  ASK_DURING(Relaxed, NonBlocking, cudaEventSynchronize(recorded_in(stream)));
  ASK_DURING(Relaxed, NonBlocking, cudaEventElapsedTime(&time, done, recorded_in(stream)));
  ASK_DURING(Global, NonBlocking, cudaStreamWaitEvent(stream, done));
  ASK_DURING(Global, NonBlocking, cudaStreamWaitEvent(stream, new_event()));
  ASK_DURING(Global, NonBlocking, cudaStreamWaitEvent(nullptr, recorded_in(stream)));
  ASK_DURING(Global, NonBlocking, launch(append, digits, 1));
  ASK_DURING(Global, NonBlocking, launch(append, digits, 1, idle));
  ASK_DURING(Global, NonBlocking, cudaMemcpy(&number, digits, 4, cudaMemcpyDefault));
  ASK_DURING(Global, NonBlocking, cudaMemset(digits, 0, 4));
  ASK_DURING(Relaxed, Default, launch(append, digits, 1));
  ASK_DURING(Relaxed, Default, cudaMemcpy(&number, digits, 4, cudaMemcpyDefault));
  ASK_DURING(Relaxed, Default, cudaStreamSynchronize(nullptr));
  ASK_DURING(Relaxed, Default, cudaEventRecord(done, nullptr));
  cudaStreamCaptureStatus state{};
  ASK_DURING(Relaxed, Default, cudaStreamIsCapturing(nullptr, &state));
  ASK_DURING(Global, Default, cudaStreamAddCallback(stream, ignore, nullptr, 0));
  ASK_DURING(Global, Default, cudaStreamAttachMemAsync(stream, movable));
  ASK_DURING(Global, Default, cudaGraphLaunch(executable, stream));
  const cudaMemLocation gpu{cudaMemLocationTypeDevice, 0};
  ASK_DURING(Global, Default, cudaMemPrefetchAsync(movable, 4, gpu, 0, stream));
  ASK_DURING(Global, Default, cudaGraphUpload(executable, stream));
  ASK_DURING(Global, NonBlocking, cudaHostRegister(&number, 4, 0));
  ASK_DURING(Global, NonBlocking, cudaFreeAsync(digits, idle));
  ASK_DURING(Global, Default, cudaFreeAsync(digits, stream));
  ASK_DURING(Global, Default, cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  ASK_DURING(Global, Default,
             on_other_thread([&] { return cudaStreamEndCapture(stream, &graph); }));
  ASK_DURING(Relaxed, Default,
             on_other_thread([&] { return cudaStreamEndCapture(stream, &graph); }));
  ASK(cudaStreamBeginCapture(nullptr, cudaStreamCaptureModeGlobal));
  ASK(cudaStreamBeginCapture(idle, static_cast<cudaStreamCaptureMode>(3)));
  ASK(cudaStreamEndCapture(idle, &graph));
}

TOPIC("a capture that goes wrong") {
  int* digits = on_device();
  cudaEvent_t event = new_event();
  cudaGraph_t graph = nullptr;
  cudaStream_t side = new_stream(), stream = capturing();
  OK(cudaEventRecord(event, stream));
  OK(cudaStreamWaitEvent(side, event));
  OK(launch(append, digits, 1, side));
  ASK_FOR(graph == nullptr, cudaStreamEndCapture(stream, &graph));
  ASK(state_of(stream) * 10 + state_of(side));

  stream = capturing();
  OK(cudaEventRecord(event, stream));
  OK(cudaStreamWaitEvent(side, event));
  ASK(cudaStreamEndCapture(side, &graph));
  ASK(state_of(stream) * 10 + state_of(side));
  ASK(launch(append, digits, 1, stream));
  ASK(cudaEventRecord(event, stream));
  ASK(cudaStreamEndCapture(stream, &graph));

  stream = capturing();
  cudaStream_t rival = capturing();
  OK(cudaEventRecord(event, stream));
  ASK(cudaStreamWaitEvent(rival, event));
  ASK(cudaStreamEndCapture(stream, &graph));
  ASK(cudaStreamEndCapture(rival, &graph));

  stream = capturing();
  ASK(cudaStreamDestroy(stream));
  ASK(launch(append, digits, 1));
  ASK(cudaDeviceSynchronize());
}

TOPIC("a capture's dependencies") {
  int* digits = on_device();
  cudaGraph_t graph = new_graph(), same = nullptr;
  cudaGraphNode_t first = add_kernel(graph, {}, append, digits, 1);
  cudaStream_t stream = cudaStreamPerThread;
  cudaStreamCaptureStatus state{};
  unsigned long long id = 0;
  const cudaGraphNode_t* last = nullptr;
  std::size_t count = 9;
  ASK_FOR(int{state}, cudaStreamGetCaptureInfo(stream, &state, &id, &same, &last, nullptr, &count));
  ASK(cudaStreamUpdateCaptureDependencies(stream, &first, nullptr, 1, 0));
  OK(cudaStreamBeginCaptureToGraph(stream, graph, &first, nullptr, 1, cudaStreamCaptureModeGlobal));
  OK(append_per_thread(digits, 2));
  ASK_FOR(count, cudaStreamGetCaptureInfo(stream, &state, &id, &same, &last, nullptr, &count));
  ASK(same == graph && id != 0);
  cudaGraphNode_t third = add_kernel(graph, {*last}, append, digits, 3), loose = add_empty(graph);
  ASK(cudaGraphDestroy(graph));
  OK(cudaStreamUpdateCaptureDependencies(stream, &third, nullptr, 1,
                                         cudaStreamSetCaptureDependencies));
  OK(cudaStreamUpdateCaptureDependencies(stream, &loose, nullptr, 1,
                                         cudaStreamAddCaptureDependencies));
  OK(append_per_thread(digits, 4));

  const KernelCall call(append, digits, 5);
  cudaLaunchAttribute overlap{};
  overlap.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  overlap.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t config{1, 1, 0, stream, &overlap, 1};
  OK(cudaLaunchKernelExC(&config, call.parameters.func, call.parameters.kernelParams));
  ASK_FOR(same == graph, cudaStreamEndCapture(stream, &same));
  ASK(shape_of(graph));
  ASK(digits_after(instantiate(graph), digits));
}

TOPIC("a capture allocates") {
  int *digits = on_device(), *scratch = nullptr, *kept = nullptr;
  cudaStream_t stream = capturing();
  OK(cudaMallocAsync(&scratch, 4, stream));
  OK(cudaMallocAsync(&kept, 4, stream));
  OK(launch(publish, scratch, 3, stream));
  OK(cudaMemcpyAsync(digits, scratch, 4, cudaMemcpyDeviceToDevice, stream));
  OK(cudaMemcpyAsync(kept, scratch, 4, cudaMemcpyDefault, stream));
  OK(cudaFreeAsync(scratch, stream));
  cudaGraph_t graph = captured(stream);
  ASK(shape_of(graph));
  cudaGraphExec_t executable = instantiate(graph);
  ASK(digits_after(executable, digits));
  ASK(peek(kept));
  ASK(cudaFreeAsync(kept, stream));
  ASK(cudaStreamSynchronize(stream));
  ASK(digits_after(executable, digits));
  ASK(cudaFree(kept));
  OK(cudaGraphExecDestroy(executable));
  OK(cudaGraphDestroy(graph));
}
