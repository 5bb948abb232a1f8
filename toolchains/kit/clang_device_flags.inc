// What each clang needs in order to round in kernels as nvcc does. SamebrotPortable.cmake and
// clang-nvcc both read this list. Each row has a purpose, the first and last clang, and the flags.

// Half and bfloat16 arithmetic is inline PTX that ptxas may fuse, and so may the driver, which
// reads its options from the fatbin. A compile that stops at PTX uses neither option.
{"unfused", 0, 999, "--start-no-unused-arguments -Xcuda-ptxas --fmad=false -Xcuda-fatbinary --cmdline=--fmad=false --end-no-unused-arguments"},

// From sm_100 on, ptxas fuses the f32x2 instructions even with --fmad=false. clang 21 is the first
// to emit them. Only 22 has a switch, which also holds for the vectors that a source spells out.
{"unfused", 22, 999, "-mllvm -nvptx-no-f32x2"},
{"unfused", 0, 21, "-Xarch_device -fno-slp-vectorize"},

// clang leaves libdevice's sqrtf approximate, and only from version 21 has a switch for that.
{"precise_sqrt", 21, 999, "-mllvm -nvvm-reflect-add=__CUDA_PREC_SQRT=1"},
{"precise_sqrt", 0, 20, "-D__nv_sqrtf=__nv_fsqrt_rn"},
