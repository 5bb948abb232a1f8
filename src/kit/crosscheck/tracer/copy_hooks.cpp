// The copies that the tracer takes first. Names end in _ptsz and _ptds as in cuda_hooks.cpp.
#include <cstdint>

#include "tracer/hook.hpp"
#include "tracer/tracer.hpp"

namespace samebrot::tracer {
namespace {

using api::cudaMemcpyKind, device::cudaSuccess;

template <class Start>
cudaError copy(const Copy& rows, bool waits, const Start& start) {
  // The emulator tells of a copy when it makes it.
  if (plan().emulated) return start();
  with_tracer([&](Tracer& tracer) { tracer.copying(rows); });
  const cudaError result = start();
  with_tracer([&](Tracer& tracer) {
    if (result == cudaSuccess) tracer.copied(rows, waits);
    if (waits || result != cudaSuccess) tracer.waited(result, {rows.stream});
  });
  return result;
}

const void* variable_at(const void* host_variable, std::size_t offset) {
  const std::byte* address = nullptr;
  with_tracer([&](Tracer& tracer) { address = tracer.variable_address(host_variable); });
  return address == nullptr ? nullptr : address + offset;
}

// cuBLAS keeps a matrix by columns, and a vector is a matrix of one row.
Copy copy_of_matrix(int rows, int columns, int size, const void* from, int from_step, void* to,
                    int to_step, Handle stream) {
  const auto bytes = [&](int count) {
    return static_cast<std::size_t>(count) * static_cast<std::size_t>(size);
  };
  const auto count = static_cast<std::size_t>(columns);
  if (from_step == rows && to_step == rows)
    return {{to}, {from}, bytes(rows) * count, 1, 1, stream};
  return {{to, bytes(to_step)}, {from, bytes(from_step)}, bytes(rows), count, 1, stream};
}

// With cuBLAS's other pointer mode the number stays on the device, like any result.
cudaError returned(cudaError status, void* number, std::size_t size) {
  if (plan().emulated) return status;
  with_tracer([&](Tracer& tracer) {
    if (status == cudaSuccess && !is_device_memory(number))
      tracer.copied({{number}, {}, size, 1, 1, Handle::none, true}, true);
  });
  return status;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, bugprone-macro-parentheses)

// A copy with and without a stream. The parameters and arguments come in brackets, and `rows` may
// name them and `queue`.
#define SAMEBROT_UNWRAP(...) __VA_ARGS__
#define SAMEBROT_HOOK_COPY(plain, async, default_stream, parameters, arguments, rows)     \
  SAMEBROT_HOOK cudaError plain parameters {                                              \
    const Handle queue = default_stream;                                                  \
    return copy(rows, true, [&] { return SAMEBROT_REAL(plain) arguments; });              \
  }                                                                                       \
  SAMEBROT_HOOK cudaError async(SAMEBROT_UNWRAP parameters, Handle stream) {              \
    const Handle queue = or_default(stream, default_stream);                              \
    return copy(rows, false,                                                              \
                [&] { return SAMEBROT_REAL(async)(SAMEBROT_UNWRAP arguments, stream); }); \
  }

#define SAMEBROT_HOOK_LINE(plain, async, default_stream)                                           \
  SAMEBROT_HOOK_COPY(plain, async, default_stream, (void* to, const void* from, std::size_t size), \
                     (to, from, size), (Copy{{to}, {from}, size, 1, 1, queue}))
#define SAMEBROT_HOOK_SHAPE(plain, async, default_stream, Shape)                       \
  SAMEBROT_HOOK_COPY(plain, async, default_stream, (const api::Shape* given), (given), \
                     copy_of(given, queue))
#define SAMEBROT_HOOK_FILLS(bits, ptds, ptsz, default_stream)                                      \
  SAMEBROT_HOOK_COPY(cuMemsetD##bits##_v2##ptds, cuMemsetD##bits##Async##ptsz, default_stream,     \
                     (void* to, std::uint##bits##_t value, std::size_t count), (to, value, count), \
                     (Copy{{to}, {}, count * sizeof value, 1, 1, queue}))                          \
  SAMEBROT_HOOK_COPY(cuMemsetD2D##bits##_v2##ptds, cuMemsetD2D##bits##Async##ptsz, default_stream, \
                     (void* to, std::size_t pitch, std::uint##bits##_t value, std::size_t count,   \
                      std::size_t height),                                                         \
                     (to, pitch, value, count, height),                                            \
                     (Copy{{to, pitch}, {}, count * sizeof value, height, 1, queue}))

#define SAMEBROT_HOOK_COPIES(ptds, ptsz, default_stream)                                           \
  SAMEBROT_HOOK_COPY(cudaMemcpy##ptds, cudaMemcpyAsync##ptsz, default_stream,                      \
                     (void* to, const void* from, std::size_t size, cudaMemcpyKind kind),          \
                     (to, from, size, kind), (Copy{{to}, {from}, size, 1, 1, queue}))              \
  SAMEBROT_HOOK_COPY(cudaMemset##ptds, cudaMemsetAsync##ptsz, default_stream,                      \
                     (void* to, int value, std::size_t size), (to, value, size),                   \
                     (Copy{{to}, {}, size, 1, 1, queue}))                                          \
  SAMEBROT_HOOK_COPY(                                                                              \
      cudaMemset2D##ptds, cudaMemset2DAsync##ptsz, default_stream,                                 \
      (void* to, std::size_t pitch, int value, std::size_t width, std::size_t height),             \
      (to, pitch, value, width, height), (Copy{{to, pitch}, {}, width, height, 1, queue}))         \
  SAMEBROT_HOOK_COPY(cudaMemset3D##ptds, cudaMemset3DAsync##ptsz, default_stream,                  \
                     (api::cudaPitchedPtr to, int value, api::cudaExtent size), (to, value, size), \
                     (Copy{{to.ptr, to.pitch, to.pitch * to.ysize},                                \
                           {},                                                                     \
                           size.width,                                                             \
                           size.height,                                                            \
                           size.depth,                                                             \
                           queue}))                                                                \
  SAMEBROT_HOOK_COPY(cudaMemcpy2D##ptds, cudaMemcpy2DAsync##ptsz, default_stream,                  \
                     (void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch,    \
                      std::size_t width, std::size_t height, cudaMemcpyKind kind),                 \
                     (to, to_pitch, from, from_pitch, width, height, kind),                        \
                     (Copy{{to, to_pitch}, {from, from_pitch}, width, height, 1, queue}))          \
  SAMEBROT_HOOK_COPY(cudaMemcpy3D##ptds, cudaMemcpy3DAsync##ptsz, default_stream,                  \
                     (const api::cudaMemcpy3DParms* given), (given), copy_of(given, queue))        \
  SAMEBROT_HOOK_COPY(cudaMemcpyToSymbol##ptds, cudaMemcpyToSymbolAsync##ptsz, default_stream,      \
                     (const void* variable, const void* from, std::size_t size,                    \
                      std::size_t offset, cudaMemcpyKind kind),                                    \
                     (variable, from, size, offset, kind),                                         \
                     (Copy{{variable_at(variable, offset)}, {from}, size, 1, 1, queue}))           \
  SAMEBROT_HOOK_COPY(                                                                              \
      cudaMemcpyFromSymbol##ptds, cudaMemcpyFromSymbolAsync##ptsz, default_stream,                 \
      (void* to, const void* variable, std::size_t size, std::size_t offset, cudaMemcpyKind kind), \
      (to, variable, size, offset, kind),                                                          \
      (Copy{{to}, {variable_at(variable, offset)}, size, 1, 1, queue}))                            \
  SAMEBROT_HOOK_COPY(cudaMemcpyFromArray##ptds, cudaMemcpyFromArrayAsync##ptsz, default_stream,    \
                     (void* to, const void* array, std::size_t x, std::size_t y, std::size_t size, \
                      cudaMemcpyKind kind),                                                        \
                     (to, array, x, y, size, kind), (Copy{{to}, {}, size, 1, 1, queue, true}))     \
  SAMEBROT_HOOK_COPY(cudaMemcpy2DFromArray##ptds, cudaMemcpy2DFromArrayAsync##ptsz,                \
                     default_stream,                                                               \
                     (void* to, std::size_t pitch, const void* array, std::size_t x,               \
                      std::size_t y, std::size_t width, std::size_t height, cudaMemcpyKind kind),  \
                     (to, pitch, array, x, y, width, height, kind),                                \
                     (Copy{{to, pitch}, {}, width, height, 1, queue, true}))                       \
  SAMEBROT_HOOK_LINE(cuMemcpy##ptds, cuMemcpyAsync##ptsz, default_stream)                          \
  SAMEBROT_HOOK_LINE(cuMemcpyDtoH_v2##ptds, cuMemcpyDtoHAsync_v2##ptsz, default_stream)            \
  SAMEBROT_HOOK_LINE(cuMemcpyHtoD_v2##ptds, cuMemcpyHtoDAsync_v2##ptsz, default_stream)            \
  SAMEBROT_HOOK_LINE(cuMemcpyDtoD_v2##ptds, cuMemcpyDtoDAsync_v2##ptsz, default_stream)            \
  SAMEBROT_HOOK_FILLS(8, ptds, ptsz, default_stream)                                               \
  SAMEBROT_HOOK_FILLS(16, ptds, ptsz, default_stream)                                              \
  SAMEBROT_HOOK_FILLS(32, ptds, ptsz, default_stream)                                              \
  SAMEBROT_HOOK_SHAPE(cuMemcpy2D_v2##ptds, cuMemcpy2DAsync_v2##ptsz, default_stream,               \
                      CUDA_MEMCPY2D)                                                               \
  SAMEBROT_HOOK_SHAPE(cuMemcpy3D_v2##ptds, cuMemcpy3DAsync_v2##ptsz, default_stream,               \
                      CUDA_MEMCPY3D)                                                               \
  SAMEBROT_HOOK_SHAPE(cuMemcpy3DPeer##ptds, cuMemcpy3DPeerAsync##ptsz, default_stream,             \
                      CUDA_MEMCPY3D)                                                               \
  SAMEBROT_HOOK cudaError cuMemcpy2DUnaligned_v2##ptds(const api::CUDA_MEMCPY2D* given) {          \
    return copy(copy_of(given, default_stream), true,                                              \
                [&] { return SAMEBROT_REAL(cuMemcpy2DUnaligned_v2##ptds)(given); });               \
  }                                                                                                \
  SAMEBROT_HOOK_COPY(cuMemcpyAtoH_v2##ptds, cuMemcpyAtoHAsync_v2##ptsz, default_stream,            \
                     (void* to, Handle array, std::size_t offset, std::size_t size),               \
                     (to, array, offset, size), (Copy{{to}, {}, size, 1, 1, queue, true}))         \
  SAMEBROT_HOOK_COPY(                                                                              \
      cuMemcpyPeer##ptds, cuMemcpyPeerAsync##ptsz, default_stream,                                 \
      (void* to, Handle to_context, const void* from, Handle from_context, std::size_t size),      \
      (to, to_context, from, from_context, size), (Copy{{to}, {from}, size, 1, 1, queue}))

SAMEBROT_HOOK_COPIES(, , Handle::none)
SAMEBROT_HOOK_COPIES(_ptds, _ptsz, Handle::per_thread_stream)
SAMEBROT_HOOK_COPY(cudaMemcpyPeer, cudaMemcpyPeerAsync, Handle::none,
                   (void* to, int to_device, const void* from, int from_device, std::size_t size),
                   (to, to_device, from, from_device, size),
                   (Copy{{to}, {from}, size, 1, 1, queue}))
SAMEBROT_HOOK_COPY(cublasGetVector, cublasGetVectorAsync, Handle::none,
                   (int count, int size, const void* from, int from_step, void* to, int to_step),
                   (count, size, from, from_step, to, to_step),
                   copy_of_matrix(1, count, size, from, from_step, to, to_step, queue))
SAMEBROT_HOOK_COPY(cublasGetMatrix, cublasGetMatrixAsync, Handle::none,
                   (int rows, int columns, int size, const void* from, int from_step, void* to,
                    int to_step),
                   (rows, columns, size, from, from_step, to, to_step),
                   copy_of_matrix(rows, columns, size, from, from_step, to, to_step, queue))

// Any integer or pointer among a function's arguments.
using Word = std::uintptr_t;

// cuBLAS's routines that return a number, from one vector or from two.
#define SAMEBROT_HOOK_NUMBER(function, size, parameters, arguments)                            \
  SAMEBROT_HOOK cudaError function(SAMEBROT_UNWRAP parameters, void* number) {                 \
    return returned(SAMEBROT_REAL(function)(SAMEBROT_UNWRAP arguments, number), number, size); \
  }
#define SAMEBROT_HOOK_OF_ONE(function, size) \
  SAMEBROT_HOOK_NUMBER(function, size, (Word a, Word b, Word c, Word d), (a, b, c, d))
#define SAMEBROT_HOOK_OF_TWO(function, size)                                             \
  SAMEBROT_HOOK_NUMBER(function, size, (Word a, Word b, Word c, Word d, Word e, Word f), \
                       (a, b, c, d, e, f))
#define SAMEBROT_HOOK_NUMBERS(Real, real, Complex, complex, size, version, index_size) \
  SAMEBROT_HOOK_OF_TWO(cublas##Real##dot##version, size)                               \
  SAMEBROT_HOOK_OF_TWO(cublas##Complex##dotu##version, 2UL * size)                     \
  SAMEBROT_HOOK_OF_TWO(cublas##Complex##dotc##version, 2UL * size)                     \
  SAMEBROT_HOOK_OF_ONE(cublas##Real##nrm2##version, size)                              \
  SAMEBROT_HOOK_OF_ONE(cublas##Real##complex##nrm2##version, size)                     \
  SAMEBROT_HOOK_OF_ONE(cublas##Real##asum##version, size)                              \
  SAMEBROT_HOOK_OF_ONE(cublas##Real##complex##asum##version, size)                     \
  SAMEBROT_HOOK_OF_ONE(cublasI##real##amax##version, index_size)                       \
  SAMEBROT_HOOK_OF_ONE(cublasI##complex##amax##version, index_size)                    \
  SAMEBROT_HOOK_OF_ONE(cublasI##real##amin##version, index_size)                       \
  SAMEBROT_HOOK_OF_ONE(cublasI##complex##amin##version, index_size)

SAMEBROT_HOOK_NUMBERS(S, s, C, c, 4, _v2, 4)
SAMEBROT_HOOK_NUMBERS(D, d, Z, z, 8, _v2, 4)
SAMEBROT_HOOK_NUMBERS(S, s, C, c, 4, _v2_64, 8)
SAMEBROT_HOOK_NUMBERS(D, d, Z, z, 8, _v2_64, 8)

// Tells the tracer of a call that takes up to eleven words, which one signature passes on whatever
// their number.
#define SAMEBROT_HOOK_BEFORE(function, news)                                                       \
  SAMEBROT_HOOK cudaError function(Word a, Word b, Word c, Word d, Word e, Word f, Word g, Word h, \
                                   Word i, Word j, Word k) {                                       \
    with_tracer([](Tracer& tracer) { tracer.news; });                                              \
    return SAMEBROT_REAL(function)(a, b, c, d, e, f, g, h, i, j, k);                               \
  }

#define SAMEBROT_HOOK_MOVE(function) SAMEBROT_HOOK_BEFORE(function, moving_pages())
#define SAMEBROT_HOOK_MOVES(ptds, ptsz)                         \
  SAMEBROT_HOOK_MOVE(cudaMemPrefetchAsync##ptsz)                \
  SAMEBROT_HOOK_MOVE(cudaMemPrefetchAsync_v2##ptsz)             \
  SAMEBROT_HOOK_MOVE(cudaMemPrefetchBatchAsync##ptsz)           \
  SAMEBROT_HOOK_MOVE(cudaMemDiscardBatchAsync##ptsz)            \
  SAMEBROT_HOOK_MOVE(cudaMemDiscardAndPrefetchBatchAsync##ptsz) \
  SAMEBROT_HOOK_MOVE(cudaMemcpy2DToArray##ptds)                 \
  SAMEBROT_HOOK_MOVE(cudaMemcpy2DToArrayAsync##ptsz)            \
  SAMEBROT_HOOK_MOVE(cuMemPrefetchAsync##ptsz)                  \
  SAMEBROT_HOOK_MOVE(cuMemPrefetchAsync_v2##ptsz)
SAMEBROT_HOOK_MOVES(, )
SAMEBROT_HOOK_MOVES(_ptds, _ptsz)

// Calls that may bring results to the host, and are not followed.
#define SAMEBROT_HOOK_UNFOLLOWED(function) SAMEBROT_HOOK_BEFORE(function, not_following(#function))
#define SAMEBROT_HOOK_UNFOLLOWED_COPIES(ptds, ptsz)      \
  SAMEBROT_HOOK_UNFOLLOWED(cudaMemcpyBatchAsync##ptsz)   \
  SAMEBROT_HOOK_UNFOLLOWED(cudaMemcpy3DBatchAsync##ptsz) \
  SAMEBROT_HOOK_UNFOLLOWED(cudaMemcpy3DPeer##ptds)       \
  SAMEBROT_HOOK_UNFOLLOWED(cudaMemcpy3DPeerAsync##ptsz)  \
  SAMEBROT_HOOK_UNFOLLOWED(cuMemcpyBatchAsync##ptsz)     \
  SAMEBROT_HOOK_UNFOLLOWED(cuMemcpyBatchAsync_v2##ptsz)  \
  SAMEBROT_HOOK_UNFOLLOWED(cuMemcpy3DBatchAsync##ptsz)   \
  SAMEBROT_HOOK_UNFOLLOWED(cuMemcpy3DBatchAsync_v2##ptsz)

SAMEBROT_HOOK_UNFOLLOWED_COPIES(, )
SAMEBROT_HOOK_UNFOLLOWED_COPIES(_ptds, _ptsz)
SAMEBROT_HOOK_UNFOLLOWED(cudaGraphExecMemcpyNodeSetParams)
SAMEBROT_HOOK_UNFOLLOWED(cudaGraphExecMemcpyNodeSetParams1D)
SAMEBROT_HOOK_UNFOLLOWED(cudaGraphExecMemcpyNodeSetParamsFromSymbol)
SAMEBROT_HOOK_UNFOLLOWED(cudaGraphExecChildGraphNodeSetParams)
SAMEBROT_HOOK_UNFOLLOWED(cudaGraphExecNodeSetParams)
SAMEBROT_HOOK_UNFOLLOWED(cuGraphExecMemcpyNodeSetParams)
SAMEBROT_HOOK_UNFOLLOWED(cuGraphExecChildGraphNodeSetParams)
SAMEBROT_HOOK_UNFOLLOWED(cuGraphExecNodeSetParams)
SAMEBROT_HOOK_UNFOLLOWED(cuGraphExecUpdate_v2)

#define SAMEBROT_HOOK_UNFOLLOWED_NUMBERS(width)  \
  SAMEBROT_HOOK_UNFOLLOWED(cublasDotEx##width)   \
  SAMEBROT_HOOK_UNFOLLOWED(cublasDotcEx##width)  \
  SAMEBROT_HOOK_UNFOLLOWED(cublasNrm2Ex##width)  \
  SAMEBROT_HOOK_UNFOLLOWED(cublasAsumEx##width)  \
  SAMEBROT_HOOK_UNFOLLOWED(cublasIamaxEx##width) \
  SAMEBROT_HOOK_UNFOLLOWED(cublasIaminEx##width)
SAMEBROT_HOOK_UNFOLLOWED_NUMBERS()
SAMEBROT_HOOK_UNFOLLOWED_NUMBERS(_64)
SAMEBROT_HOOK_UNFOLLOWED(cusparseSpVV)

#define SAMEBROT_HOOK_INSTANTIATE(function)                                           \
  SAMEBROT_HOOK cudaError function(Handle* executable, Handle graph, Word settings) { \
    const cudaError result = SAMEBROT_REAL(function)(executable, graph, settings);    \
    if (result == cudaSuccess)                                                        \
      with_tracer([&](Tracer& tracer) { tracer.add_graph(*executable, graph); });     \
    return result;                                                                    \
  }
SAMEBROT_HOOK_INSTANTIATE(cudaGraphInstantiate)
SAMEBROT_HOOK_INSTANTIATE(cudaGraphInstantiateWithFlags)
SAMEBROT_HOOK_INSTANTIATE(cudaGraphInstantiateWithParams)
SAMEBROT_HOOK_INSTANTIATE(cudaGraphInstantiateWithParams_ptsz)
SAMEBROT_HOOK_INSTANTIATE(cuGraphInstantiateWithFlags)
SAMEBROT_HOOK_INSTANTIATE(cuGraphInstantiateWithParams)
SAMEBROT_HOOK_INSTANTIATE(cuGraphInstantiateWithParams_ptsz)

SAMEBROT_HOOK cudaError cudaGraphExecUpdate(Handle executable, Handle graph, void* outcome) {
  const cudaError result = SAMEBROT_REAL(cudaGraphExecUpdate)(executable, graph, outcome);
  if (result == cudaSuccess)
    with_tracer([&](Tracer& tracer) { tracer.add_graph(executable, graph); });
  return result;
}
// NOLINTEND(readability-identifier-naming, bugprone-macro-parentheses)

}  // namespace samebrot::tracer
