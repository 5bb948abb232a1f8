if(SAMEBROT_CUDA)
  samebrot_add_layer(cuda
    SOURCES check.cpp device_plan.cpp engine.cpp engine_thread.cpp kernels.cu survey.cpp
    USES fractal plan support
    LIBRARIES fmt::fmt samebrot_cudart Threads::Threads)
else()
  samebrot_add_layer(cuda SOURCES absent.cpp USES plan)
endif()
