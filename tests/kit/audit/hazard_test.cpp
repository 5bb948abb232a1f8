// Which instructions are reported, and as what.
#include "audit/hazard.hpp"

#include <doctest/doctest.h>

#include <initializer_list>
#include <string>

namespace samebrot::audit {
namespace {

void check_all(std::initializer_list<std::string> instructions,
               const std::vector<Hazard>& expected) {
  for (const std::string& instruction : instructions) {
    CAPTURE(instruction);
    CHECK(hazards_of(ptx::opcode_of(instruction)) == expected);
  }
}

TEST_CASE("add, sub and mul without a rounding mode may be fused") {
  check_all({"add.f32", "sub.f64", "mul.f32", "add.sat.f32", "mul.f16", "add.f16x2", "sub.bf16",
             "mul.bf16x2", "add.f32x2", "add.f32.bf16"},
            {Hazard::fusable});
}

TEST_CASE("packed floats may be fused whatever their rounding mode") {
  check_all({"mul.rn.f32x2", "add.rz.f32x2"}, {Hazard::fusable});
}

TEST_CASE("only floats fetched at floating-point coordinates may be filtered") {
  check_all({"tex.2d.v4.f32.f32", "tex.level.3d.v2.f16x2.f32"}, {Hazard::texture});
  check_all({"tex.1d.v4.f32.s32", "tex.2d.v4.u32.f32", "tld4.r.2d.v4.f32.f32"}, {});
}

TEST_CASE("approximate forms") {
  check_all({"sqrt.approx.f32", "div.full.f32", "div.approx.ftz.f32", "rcp.approx.ftz.f64",
             "ex2.approx.f16x2", "tanh.approx.f32", "lg2.approx.f32"},
            {Hazard::approximate});
}

TEST_CASE("forms that flush subnormals") {
  check_all({"fma.rn.ftz.f32", "setp.lt.ftz.f32", "cvt.ftz.f64.f32", "abs.ftz.f32"},
            {Hazard::flush_to_zero});
  check_all({"mul.ftz.f32"}, {Hazard::fusable, Hazard::flush_to_zero});
}

TEST_CASE("floating-point atomics and reductions") {
  check_all(
      {"atom.global.add.f32", "red.shared::cta.add.f64", "atom.add.noftz.f16x2",
       "red.global.add.v4.f32", "multimem.ld_reduce.add.acc::f32.v2.bf16x2", "multimem.red.add.f32",
       "multimem.cp.reduce.async.bulk.global.shared::cta.bulk_group.add.noftz.f16",
       "cp.reduce.async.bulk.global.shared::cta.bulk_group.add.f32"},
      {Hazard::atomic});
}

TEST_CASE("floating-point matrix products") {
  check_all({"mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32",
             "mma.sp.sync.aligned.m16n8k16.row.col.f32.tf32.tf32.f32",
             "mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64",
             "wmma.mma.sync.aligned.row.row.m16n16k16.f32.f32",
             "wgmma.mma_async.sync.aligned.m64n8k16.f32.bf16.bf16",
             "tcgen05.mma.cta_group::1.kind::tf32"},
            {Hazard::tensor});
}

TEST_CASE("exact instructions are not reported") {
  check_all({"add.rn.f32", "sub.rz.f64", "mul.rm.f32", "add.rp.f16", "fma.rn.f64", "div.rn.f32",
             "sqrt.rn.f32", "neg.f32", "add.s32", "mul.wide.u32", "mad.lo.s64", "add.cc.u32"},
            {});
  check_all({"atom.global.add.u64", "atom.cas.b32", "red.or.b32", "redux.sync.add.s32",
             "bar.red.popc.u32", "multimem.st.f32", "ld.global.f32"},
            {});
  check_all({"mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32", "tcgen05.mma.cta_group::1.kind::i8",
             "wmma.load.a.sync.aligned.row.m16n16k16.f16", "wgmma.fence.sync.aligned"},
            {});
}

}  // namespace
}  // namespace samebrot::audit
