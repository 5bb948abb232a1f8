gpu_app: main.o
	$(NVCC) $(NVCCFLAGS) $^ -o $@

main.o: main.cu
	$(NVCC) -O2 -arch=sm_75 --use_fast_math -Xcompiler -ffast-math $(NVCCFLAGS) -c $< -o $@
