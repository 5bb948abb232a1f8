// fma, sqrt, exp, exp2, log, log2, pow, sin, cos and atan2 in float and double, for host and
// device, with the same bits from every compiler, CPU and GPU.
//
// fma, sqrt and the float functions of one argument are correctly rounded; the rest are within one
// unit in the last place. Every NaN result is the positive quiet NaN without a payload. The code
// needs C++17 and the flags of samebrot::portable, and calls neither libm nor libdevice.
#pragma once

#include "samebrot/math/atan2.hpp"
#include "samebrot/math/basic.hpp"
#include "samebrot/math/exp.hpp"
#include "samebrot/math/log.hpp"
#include "samebrot/math/pow.hpp"
#include "samebrot/math/sin_cos.hpp"
