if(SAMEBROT_CUDA)
  samebrot_add_layer(cuda
    SOURCES check.cpp device_plan.cpp engine.cpp kernels.cu survey.cpp
    USES fractal plan support
    LIBRARIES fmt::fmt samebrot_cudart)
else()
  samebrot_add_layer(cuda SOURCES absent.cpp USES plan)
endif()
