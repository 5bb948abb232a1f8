#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <cstdio>
#include <cstdlib>

#include "device.hpp"

namespace benchmark {
namespace {

const char* source = R"(
#pragma OPENCL FP_CONTRACT OFF
#define KERNEL kernel void
#define GLOBAL global
#define SHARED local
#define BARRIER barrier(CLK_LOCAL_MEM_FENCE)
#define ADD atomic_add
#define THREAD_X get_local_id(0)
#define THREAD_Y get_local_id(1)
#define BLOCK_X get_group_id(0)
#define BLOCK_Y get_group_id(1)
#define WIDTH get_local_size(0)
#define HEIGHT get_local_size(1)
#include ")" SAMEBROT_KERNELS R"("
)";

void require(cl_int status) {
  if (status == CL_SUCCESS) return;
  std::fprintf(stderr, "OpenCL has failed with %d\n", status);
  std::exit(EXIT_FAILURE);
}

struct Session {
  Session() {
    cl_platform_id platform = nullptr;
    cl_device_id device = nullptr;
    require(clGetPlatformIDs(1, &platform, nullptr));
    require(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, nullptr));
    context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    queue = clCreateCommandQueue(context, device, 0, nullptr);
    program = clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
    require(clBuildProgram(program, 1, &device, "-cl-fp32-correctly-rounded-divide-sqrt", nullptr,
                           nullptr));
  }

  cl_context context;
  cl_command_queue queue;
  cl_program program;
};

const Session& session() {
  static const Session only;
  return only;
}

}  // namespace

Buffer upload(const void* bytes, std::size_t size) {
  cl_int status = CL_SUCCESS;
  cl_mem buffer = clCreateBuffer(session().context, CL_MEM_COPY_HOST_PTR, size,
                                 const_cast<void*>(bytes), &status);
  require(status);
  return buffer;
}

void download(Buffer buffer, void* bytes, std::size_t size) {
  require(clEnqueueReadBuffer(session().queue, static_cast<cl_mem>(buffer), CL_TRUE, 0, size, bytes,
                              0, nullptr, nullptr));
}

void launch(const std::string& kernel, Extent grid, Extent block,
            const std::vector<Argument>& arguments) {
  cl_kernel made = clCreateKernel(session().program, kernel.c_str(), nullptr);
  cl_uint index = 0;
  for (const Argument& argument : arguments) {
    std::visit(
        [&](const auto& value) {
          require(clSetKernelArg(made, index++, sizeof value, static_cast<const void*>(&value)));
        },
        argument);
  }
  const std::size_t local[]{block[0], block[1]}, all[]{local[0] * grid[0], local[1] * grid[1]};
  require(
      clEnqueueNDRangeKernel(session().queue, made, 2, nullptr, all, local, 0, nullptr, nullptr));
  require(clFinish(session().queue));
  require(clReleaseKernel(made));
}

}  // namespace benchmark
