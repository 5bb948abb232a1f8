#include "blas/operand.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "device/stop.hpp"
#include "isa/float_format.hpp"

namespace samebrot::blas {
namespace {

using ptx::Type;

/// Calls visit(the plane's element, its bytes).
template <class Values, class Byte, class Visit>
void for_each_part(Values& matrix, Byte* bytes, DataType type, const Visit& visit) {
  const std::size_t each = type.bytes();
  for (std::size_t index = 0; index < matrix.real.size(); ++index)
    visit(matrix.real[index], bytes + index * each);
  for (std::size_t index = 0; type.is_complex && index < matrix.imaginary.size(); ++index)
    visit(matrix.imaginary[index], bytes + index * each + each / 2);
}

std::uint64_t bits_of(double x, Type type) {
  if (!is_float(type))
    return static_cast<std::uint64_t>(static_cast<std::int64_t>(std::isfinite(x) ? x : 0));
  if (type == Type::f32 && !std::isnan(x))
    return std::bit_cast<std::uint32_t>(static_cast<float>(x));
  return isa::FloatFormat(type).round(x, isa::Rounding::nearest_even, false);
}

void put_in_order(const Operand& operand, std::span<std::byte> bytes) {
  if (operand.step >= 0) return;
  std::ranges::reverse(bytes);
  for (std::size_t at = 0; at < bytes.size(); at += operand.type.bytes())
    std::ranges::reverse(bytes.subspan(at, operand.type.bytes()));
}

}  // namespace

Matrix decode(std::span<const std::byte> bytes, DataType type, std::size_t rows,
              std::size_t columns) {
  Matrix matrix(rows, columns, type.is_complex);
  const std::size_t size = type.real().bytes();
  for_each_part(matrix, bytes.data(), type, [&](double& x, const std::byte* place) {
    std::uint64_t bits = 0;
    size == 4   ? std::memcpy(&bits, place, 4)
    : size == 2 ? std::memcpy(&bits, place, 2)
                : std::memcpy(&bits, place, size);
    x = type.part == Type::f32 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
        : is_float(type.part)  ? isa::FloatFormat(type.part).value(bits)
                               : static_cast<double>(isa::number(bits, type.part));
  });
  return matrix;
}

device::Address Work::start_of(const Operand& operand) {
  device::Address start =
      operand.start + static_cast<device::Address>(index_ * operand.stride) * operand.type.bytes();
  if (operand.is_listed)
    memory_.read({operand.start + static_cast<device::Address>(index_) * sizeof start},
                 {sizeof start}, reinterpret_cast<std::byte*>(&start));
  return start;
}

void Work::note(std::vector<BatchUses::Use> BatchUses::* kind, const device::Box& box,
                const device::Size& size) {
  for (std::size_t row = 0; uses_ != nullptr && row < size.height; ++row) {
    const device::Address start = box.start + row * box.pitch;
    (uses_->*kind).push_back({start, start + size.width, index_});
  }
}

template <class Move>
void Work::for_each_piece(const Operand& operand, const Move& move) {
  const std::size_t each = operand.type.bytes(),
                    pitch = static_cast<std::size_t>(std::abs(operand.step)) * each;
  const auto rows = static_cast<std::size_t>(operand.rows),
             columns = static_cast<std::size_t>(operand.columns);
  if (rows == 0 || columns == 0) return;
  const device::Address start = start_of(operand);
  if (operand.part == Operand::Part::all) {
    const bool is_dense = pitch == rows * each;
    return move({start, is_dense ? 0 : pitch},
                {rows * each * (is_dense ? columns : 1), is_dense ? 1 : columns}, 0);
  }
  const std::size_t skipped = operand.lacks_diagonal ? 1 : 0;
  for (std::size_t column = 0; column < columns; ++column) {
    const auto [top, end] = operand.part == Operand::Part::lower
                                ? std::pair(column + skipped, rows)
                                : std::pair(std::size_t{0}, column + 1 - skipped);
    if (top < end)
      move({start + column * pitch + top * each}, {(end - top) * each},
           (column * rows + top) * each);
  }
}

std::vector<std::byte> Work::read(const Operand& operand) {
  std::vector<std::byte> bytes(static_cast<std::size_t>(operand.rows * operand.columns) *
                               operand.type.bytes());
  for_each_piece(operand, [&](const device::Box& box, const device::Size& size, std::size_t first) {
    memory_.read(box, size, &bytes[first]);
    note(&BatchUses::reads, box, size);
  });
  put_in_order(operand, bytes);
  return bytes;
}

void Work::write(const Operand& operand, std::vector<std::byte> bytes) {
  put_in_order(operand, bytes);
  for_each_piece(operand, [&](const device::Box& box, const device::Size& size, std::size_t first) {
    memory_.write(box, size, &bytes[first], operand.is_hosts);
    note(&BatchUses::writes, box, size);
  });
}

Matrix Work::load(const Operand& operand) {
  Matrix matrix = decode(read(operand), operand.type, static_cast<std::size_t>(operand.rows),
                         static_cast<std::size_t>(operand.columns));
  for (std::size_t index = 0; operand.lacks_diagonal && index < matrix.rows; ++index)
    matrix.set(index, index, {1});
  return matrix;
}

Scalar Work::load(const Factor& factor) {
  return factor.value ? *factor.value : load(factor.place).at(0, 0);
}

void Work::store(const Operand& operand, const Matrix& matrix) {
  std::vector<std::byte> bytes(matrix.real.size() * operand.type.bytes());
  for_each_part(matrix, bytes.data(), operand.type, [&](double x, std::byte* place) {
    const std::uint64_t bits = bits_of(x, operand.type.part);
    std::memcpy(place, &bits, operand.type.real().bytes());
  });
  write(operand, std::move(bytes));
}

void Work::store(const Operand& operand, Scalar value) {
  Matrix one(1, 1, true);
  one.set(0, 0, value);
  store(operand, one);
}

void run_batch(device::Operands& memory, std::int64_t count,
               const std::function<void(Work&)>& work) {
  using Use = BatchUses::Use;
  BatchUses uses;
  for (std::int64_t index = 0; index < count; ++index) {
    Work member(memory, index, count > 1 ? &uses : nullptr);
    work(member);
  }
  const auto check = [](const Use& write, const Use& other) {
    if (write.member == other.member || write.end <= other.first) return;
    stop(device::Cause::fault,
         "member " + std::to_string(write.member) + " of a batch of cuBLAS's writes what member " +
             std::to_string(other.member) + " uses, which gives no defined result");
  };
  std::ranges::sort(uses.writes);
  for (std::size_t next = 1; next < uses.writes.size(); ++next)
    check(uses.writes[next - 1], uses.writes[next]);
  for (const Use& read : uses.reads) {
    auto write = std::ranges::upper_bound(uses.writes, read.first, {}, &Use::end);
    for (; write != uses.writes.end() && write->first < read.end; ++write) check(*write, read);
  }
}

}  // namespace samebrot::blas
