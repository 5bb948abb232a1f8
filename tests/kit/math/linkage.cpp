// Takes the address of every public function, which forces a copy of each out of line. It is built
// as C++17, without optimisation and for FMA; linkage.cmake then reads its symbols.
#include "samebrot/math.hpp"

template <class Real>
struct Addresses {
  Real (*unary[8])(Real) = {samebrot::raw_sqrt, samebrot::sqrt, samebrot::exp, samebrot::exp2,
                            samebrot::log,      samebrot::log2, samebrot::sin, samebrot::cos};
  Real (*binary[2])(Real, Real) = {samebrot::pow, samebrot::atan2};
  Real (*ternary[2])(Real, Real, Real) = {samebrot::raw_fma, samebrot::fma};
};

Addresses<float> float_addresses;
Addresses<double> double_addresses;
