#include "scene/decimal.hpp"
