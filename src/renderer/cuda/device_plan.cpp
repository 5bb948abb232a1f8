#include "cuda/device_plan.hpp"

#include <bit>

namespace samebrot::cuda {
namespace {

/// Calls function(method), if the iterator has an orbit table.
template <class AnyIterator, class Function>
void with_table(AnyIterator& iterator, const Function& function) {
  std::visit(
      [&](auto& method) {
        if constexpr (requires { method.table; }) function(method);
      },
      iterator);
}

template <class Real>
const OrbitStorage<Real>& storage_of(const Plan& plan, const fractal::OrbitTable<Real>& /*table*/) {
  return std::get<OrbitStorage<Real>>(plan.orbit_storage);
}

/// A film's tables grow with every frame, and freeing one waits for the GPU. So small ones get
/// room to grow.
template <class T>
void reserve_table(Buffer<T>& buffer, std::size_t size) {
  constexpr std::size_t most_rounded = (std::size_t{64} << 20) / sizeof(T);
  buffer.reserve(size < most_rounded ? std::bit_ceil(size) : size);
}

template <class T>
const T* upload(Buffer<std::byte>& buffer, const std::vector<T>& values) {
  return reinterpret_cast<const T*>(buffer.upload(std::as_bytes(std::span(values))));
}

}  // namespace

void DevicePlan::reserve(const Plan& plan) {
  if (loaded_.lock().get() != &plan) loaded_.reset();
  ramp_.reserve(fractal::ramp_size);
  to_srgb_.reserve(fractal::light_levels);
  with_table(plan.iterator, [&]<class Method>(const Method& method) {
    const auto& storage = storage_of(plan, method.table);
    reserve_table(points_, std::span(storage.points).size_bytes());
    reserve_table(first_skip_, std::span(storage.first_skip).size_bytes());
    reserve_table(skips_, std::span(storage.skips).size_bytes());
    if constexpr (uses_clearances<Method>) reserve_table(clearances_, storage.points.size());
  });
}

void DevicePlan::load(const std::shared_ptr<const Plan>& plan) {
  if (loaded_.lock() == plan) return;
  coloring_ = plan->coloring;
  coloring_.ramp = ramp_.upload(plan->ramp);
  coloring_.to_srgb = to_srgb_.upload({plan->coloring.to_srgb, fractal::light_levels});
  iterator_ = plan->iterator;
  with_table(iterator_, [&]<class Method>(Method& method) {
    auto& table = method.table;
    const auto& storage = storage_of(*plan, table);
    table.points = upload(points_, storage.points);
    table.first_skip = upload(first_skip_, storage.first_skip);
    table.skips = upload(skips_, storage.skips);
    if constexpr (uses_clearances<Method>) {
      const fractal::ClearanceRule rule(method, plan->grid);
      clearances_.reserve(storage.points.size());
      check(launch(rule, table.last + 1, clearances_.data()), "preparing tables");
      clearance_table_ = {clearances_.data(), static_cast<double>(rule.least_dc())};
    }
  });
  loaded_ = plan;
}

}  // namespace samebrot::cuda
