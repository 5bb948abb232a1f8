// Every instruction, declared once. The parser reads opcodes by this table, and nothing else does.
//
// SAMEBROT_INSTRUCTION(op, rows) gives Op::op its forms, each of which ends in a semicolon. As in
// the PTX manual, what stands in braces may be left out. In an opcode:
//   .lo|hi      one of these words. A word in capitals stands for a set, declared below
//   {.HINT}*    any number of them
//   ...         any further words. Such a sketch only tells an instruction from others
// Words may come in any order, but types and state spaces keep theirs. Among the operands:
//   d, p, q     results, of which p and q are predicates. Every other name is a source
//   [a], (a)    an address, and the list of a call
//   a:u32       its type. `a:2` has the opcode's second type, and `d:twice` one of double width.
//               Without this it has the opcode's first type, or else b32
//   a*2         a vector of two. `a*` is as long as .v2, .v4 or .v8 says, and `a*0` has any length
//   {, c if .X} an operand that is there exactly when the opcode has that word
// A row may end in `= .ordering.scope`, which hold unless the opcode names others.

SAMEBROT_WORDS(BITS, "b16|b32|b64")
SAMEBROT_WORDS(UINT, "u16|u32|u64")
SAMEBROT_WORDS(SINT, "s16|s32|s64")
SAMEBROT_WORDS(INT, "UINT|SINT")
SAMEBROT_WORDS(ANYINT, "u8|s8|INT")
SAMEBROT_WORDS(INT32, "u32|s32")
SAMEBROT_WORDS(LONG, "u32|s32|u64|s64")
SAMEBROT_WORDS(PLAIN, "BITS|INT|f32|f64")
SAMEBROT_WORDS(HALF, "f16|f16x2")
SAMEBROT_WORDS(BFLOAT, "bf16|bf16x2")
SAMEBROT_WORDS(FP8X2, "e4m3x2|e5m2x2")
SAMEBROT_WORDS(STORED, "b8|u8|s8|PLAIN|b128|HALF|BFLOAT")
SAMEBROT_WORDS(TRUTH, "u32|s32|f32|f16|bf16")
SAMEBROT_WORDS(RND, "rn|rz|rm|rp")
SAMEBROT_WORDS(IRND, "rni|rzi|rmi|rpi")
SAMEBROT_WORDS(CMP, "eq|ne|lt|le|gt|ge")
SAMEBROT_WORDS(UCMP, "CMP|lo|ls|hi|hs")
SAMEBROT_WORDS(FCMP, "CMP|equ|neu|ltu|leu|gtu|geu|num|nan")
SAMEBROT_WORDS(BOOL, "and|or|xor")
SAMEBROT_WORDS(THEN, "add|min|max")
SAMEBROT_WORDS(RULE, "add|min|max|BOOL|inc|dec")
SAMEBROT_WORDS(VEC, "v2|v4|v8")
SAMEBROT_WORDS(SEM, "relaxed|acquire|release|acq_rel")
SAMEBROT_WORDS(SCOPE, "cta|cluster|gpu|sys")
SAMEBROT_WORDS(SHARED, "shared|shared::cta|shared::cluster")
SAMEBROT_WORDS(WRITABLE, "global|SHARED|local|param|param::func")
SAMEBROT_WORDS(SPACE, "WRITABLE|const|param::entry")
SAMEBROT_WORDS(COUNTED, "mbarrier::complete_tx::bytes")
// Any word of this pattern is a SHAPE.
SAMEBROT_WORDS(SHAPE, "m16n8k16")
SAMEBROT_WORDS(LAYOUT, "row|col")
SAMEBROT_WORDS(SPARSE, "sp|sp::ordered_metadata")
SAMEBROT_WORDS(SUM, "f32|f16|f64|s32")
SAMEBROT_WORDS(FACTOR, "f16|bf16|tf32|f64|e4m3|e5m2|s8|u8|s4|u4|b1")
SAMEBROT_WORDS(AXES, "1d|2d|3d|4d|5d")
SAMEBROT_WORDS(SURFACE, "1d|2d|3d|a1d|a2d")
SAMEBROT_WORDS(HINT,
  "L1::evict_normal|L1::evict_unchanged|L1::evict_first|L1::evict_last|L1::no_allocate|"
  "L2::evict_normal|L2::evict_unchanged|L2::evict_first|L2::evict_last|L2::cache_hint|"
  "L2::64B|L2::128B|L2::256B")

// Arithmetic.
SAMEBROT_INSTRUCTION(add, R"(
  add.INT|u16x2|s16x2 d, a, b;
  add.sat.s32 d, a, b;
  add.cc.LONG d, a, b;
  add{.RND}{.ftz}{.sat}.f32 d, a, b;
  add{.RND}{.ftz}.f32x2 d, a, b;
  add{.RND}.f64 d, a, b;
  add{.rn}{.ftz}{.sat}.HALF d, a, b;
  add{.rn}.BFLOAT d, a, b;
  add{.RND}{.sat}.f32.f16|bf16 d, a:2, b;)")
SAMEBROT_INSTRUCTION(sub, R"(
  sub.INT d, a, b;
  sub.sat.s32 d, a, b;
  sub.cc.LONG d, a, b;
  sub{.RND}{.ftz}{.sat}.f32 d, a, b;
  sub{.RND}{.ftz}.f32x2 d, a, b;
  sub{.RND}.f64 d, a, b;
  sub{.rn}{.ftz}{.sat}.HALF d, a, b;
  sub{.rn}.BFLOAT d, a, b;
  sub{.RND}{.sat}.f32.f16|bf16 d, a:2, b;)")
SAMEBROT_INSTRUCTION(mul, R"(
  mul.lo|hi.INT d, a, b;
  mul.wide.u16|s16|INT32 d:twice, a, b;
  mul{.RND}{.ftz}{.sat}.f32 d, a, b;
  mul{.RND}{.ftz}.f32x2 d, a, b;
  mul{.RND}.f64 d, a, b;
  mul{.rn}{.ftz}{.sat}.HALF d, a, b;
  mul{.rn}.BFLOAT d, a, b;)")
SAMEBROT_INSTRUCTION(mad, R"(
  mad.lo|hi.INT d, a, b, c;
  mad.wide.u16|s16|INT32 d:twice, a, b, c:twice;
  mad.hi.sat.s32 d, a, b, c;
  mad.lo|hi.cc.LONG d, a, b, c;
  mad.RND{.ftz}{.sat}.f32 d, a, b, c;
  mad.RND.f64 d, a, b, c;)")
SAMEBROT_INSTRUCTION(fma, R"(
  fma.RND{.ftz}{.sat}.f32 d, a, b, c;
  fma.RND{.ftz}.f32x2 d, a, b, c;
  fma.RND.f64 d, a, b, c;
  fma.rn{.ftz}{.sat|relu}.HALF d, a, b, c;
  fma.rn{.relu}.BFLOAT d, a, b, c;
  fma.RND{.sat}.f32.f16|bf16 d, a:2, b:2, c;)")
SAMEBROT_INSTRUCTION(addc, "addc{.cc}.LONG d, a, b;")
SAMEBROT_INSTRUCTION(subc, "subc{.cc}.LONG d, a, b;")
SAMEBROT_INSTRUCTION(madc, "madc.lo|hi{.cc}.LONG d, a, b, c;")
SAMEBROT_INSTRUCTION(mul24, "mul24.lo|hi.INT32 d, a, b;")
SAMEBROT_INSTRUCTION(mad24, "mad24.lo|hi.INT32 d, a, b, c;  mad24.hi.sat.s32 d, a, b, c;")
SAMEBROT_INSTRUCTION(sad, "sad.INT d, a, b, c;")
SAMEBROT_INSTRUCTION(dp4a, "dp4a.s32.INT32 d, a, b:2, c;  dp4a.u32.INT32 d:2, a, b:2, c:2;")
SAMEBROT_INSTRUCTION(dp2a, R"(
  dp2a.lo|hi.s32.INT32 d, a, b:2, c;
  dp2a.lo|hi.u32.INT32 d:2, a, b:2, c:2;)")
SAMEBROT_INSTRUCTION(div, R"(
  div.INT d, a, b;
  div.RND|approx|full{.ftz}.f32 d, a, b;
  div.RND.f64 d, a, b;)")
SAMEBROT_INSTRUCTION(rem, "rem.INT d, a, b;")
SAMEBROT_INSTRUCTION(abs, "abs.SINT|f64|BFLOAT d, a;  abs{.ftz}.f32|HALF d, a;")
SAMEBROT_INSTRUCTION(neg, "neg.SINT|f64|BFLOAT d, a;  neg{.ftz}.f32|HALF d, a;")
SAMEBROT_INSTRUCTION(min, R"(
  min.INT|u16x2|s16x2|f64 d, a, b;
  min.relu.s32|s16x2 d, a, b;
  min{.ftz}{.NaN}.f32|HALF d, a, b;
  min{.ftz}{.NaN}.xorsign.abs.f32|HALF d, a, b;
  min{.ftz}{.NaN}{.abs}.f32 d, a, b, c;
  min{.NaN}.BFLOAT d, a, b;
  min{.NaN}.xorsign.abs.BFLOAT d, a, b;)")
SAMEBROT_INSTRUCTION(max, R"(
  max.INT|u16x2|s16x2|f64 d, a, b;
  max.relu.s32|s16x2 d, a, b;
  max{.ftz}{.NaN}.f32|HALF d, a, b;
  max{.ftz}{.NaN}.xorsign.abs.f32|HALF d, a, b;
  max{.ftz}{.NaN}{.abs}.f32 d, a, b, c;
  max{.NaN}.BFLOAT d, a, b;
  max{.NaN}.xorsign.abs.BFLOAT d, a, b;)")
SAMEBROT_INSTRUCTION(rcp, R"(
  rcp.RND|approx{.ftz}.f32 d, a;
  rcp.RND.f64 d, a;
  rcp.approx.ftz.f64 d, a;)")
SAMEBROT_INSTRUCTION(sqrt, "sqrt.RND|approx{.ftz}.f32 d, a;  sqrt.RND.f64 d, a;")
SAMEBROT_INSTRUCTION(rsqrt, "rsqrt.approx{.ftz}.f32|f64 d, a;")
SAMEBROT_INSTRUCTION(sin, "sin.approx{.ftz}.f32 d, a;")
SAMEBROT_INSTRUCTION(cos, "cos.approx{.ftz}.f32 d, a;")
SAMEBROT_INSTRUCTION(lg2, "lg2.approx{.ftz}.f32 d, a;")
SAMEBROT_INSTRUCTION(ex2, "ex2.approx.f32|HALF d, a;  ex2.approx.ftz.f32|BFLOAT d, a;")
SAMEBROT_INSTRUCTION(tanh, "tanh.approx.f32|HALF|BFLOAT d, a;")

// Logic, shifts and bit fields.
SAMEBROT_INSTRUCTION(bit_and, "and.BITS|pred d, a, b;")
SAMEBROT_INSTRUCTION(bit_or, "or.BITS|pred d, a, b;")
SAMEBROT_INSTRUCTION(bit_xor, "xor.BITS|pred d, a, b;")
SAMEBROT_INSTRUCTION(bit_not, "not.BITS|pred d, a;")
SAMEBROT_INSTRUCTION(cnot, "cnot.BITS d, a;")
SAMEBROT_INSTRUCTION(lop3, "lop3.b32 d, a, b, c, table;")
SAMEBROT_INSTRUCTION(shl, "shl.BITS d, a, b:u32;")
SAMEBROT_INSTRUCTION(shr, "shr.BITS|INT d, a, b:u32;")
SAMEBROT_INSTRUCTION(shf, "shf.l|r.clamp|wrap.b32 d, a, b, c;")
SAMEBROT_INSTRUCTION(prmt, "prmt.b32{.f4e|b4e|rc8|ecl|ecr|rc16} d, a, b, c;")
SAMEBROT_INSTRUCTION(popc, "popc.b32|b64 d:u32, a;")
SAMEBROT_INSTRUCTION(clz, "clz.b32|b64 d:u32, a;")
SAMEBROT_INSTRUCTION(bfind, "bfind{.shiftamt}.LONG d:u32, a;")
SAMEBROT_INSTRUCTION(fns, "fns.b32 d, mask, base:u32, offset:s32;")
SAMEBROT_INSTRUCTION(brev, "brev.b32|b64 d, a;")
SAMEBROT_INSTRUCTION(bfe, "bfe.LONG d, a, b:u32, c:u32;")
SAMEBROT_INSTRUCTION(bfi, "bfi.b32|b64 d, a, b, start:u32, length:u32;")
SAMEBROT_INSTRUCTION(bmsk, "bmsk.clamp|wrap.b32 d, a, b:u32;")
SAMEBROT_INSTRUCTION(szext, "szext.clamp|wrap.INT32 d, a, b:u32;")

// Comparisons and selections.
SAMEBROT_INSTRUCTION(set, R"(
  set.eq|ne{.BOOL}.TRUTH.BITS d, a:2, b:2{, c:pred if .BOOL};
  set.CMP{.BOOL}.TRUTH.SINT d, a:2, b:2{, c:pred if .BOOL};
  set.UCMP{.BOOL}.TRUTH.UINT d, a:2, b:2{, c:pred if .BOOL};
  set.FCMP{.BOOL}.TRUTH.f64 d, a:2, b:2{, c:pred if .BOOL};
  set.FCMP{.BOOL}{.ftz}.INT32|f32|f16.f32 d, a:2, b:2{, c:pred if .BOOL};
  set.FCMP{.BOOL}{.ftz}.INT32|u16|s16|f16.f16 d, a:2, b:2{, c:pred if .BOOL};
  set.FCMP{.BOOL}{.ftz}.INT32|f16x2.f16x2 d, a:2, b:2{, c:pred if .BOOL};
  set.FCMP{.BOOL}.bf16.f32|f16 d, a:2, b:2{, c:pred if .BOOL};
  set.FCMP{.BOOL}.INT32|u16|s16|bf16.bf16 d, a:2, b:2{, c:pred if .BOOL};
  set.FCMP{.BOOL}.INT32|bf16x2.bf16x2 d, a:2, b:2{, c:pred if .BOOL};)")
SAMEBROT_INSTRUCTION(setp, R"(
  setp.eq|ne{.BOOL}.BITS p{|q}, a, b{, c:pred if .BOOL};
  setp.CMP{.BOOL}.SINT p{|q}, a, b{, c:pred if .BOOL};
  setp.UCMP{.BOOL}.UINT p{|q}, a, b{, c:pred if .BOOL};
  setp.FCMP{.BOOL}{.ftz}.f32 p{|q}, a, b{, c:pred if .BOOL};
  setp.FCMP{.BOOL}.f64 p{|q}, a, b{, c:pred if .BOOL};
  setp.FCMP{.BOOL}{.ftz}.f16 p, a, b{, c:pred if .BOOL};
  setp.FCMP{.BOOL}{.ftz}.f16x2 p|q, a, b{, c:pred if .BOOL};
  setp.FCMP{.BOOL}.bf16 p, a, b{, c:pred if .BOOL};
  setp.FCMP{.BOOL}.bf16x2 p|q, a, b{, c:pred if .BOOL};)")
SAMEBROT_INSTRUCTION(selp, "selp.PLAIN d, a, b, c:pred;")
SAMEBROT_INSTRUCTION(slct, "slct.PLAIN.s32 d, a, b, c:2;  slct{.ftz}.PLAIN.f32 d, a, b, c:2;")
SAMEBROT_INSTRUCTION(copysign, "copysign.f32|f64 d, a, b;")
SAMEBROT_INSTRUCTION(testp, R"(
  testp.finite|infinite|number|notanumber|normal|subnormal.f32|f64 p, a;)")

// Moves and conversions. An operand of 128 bits counts as a vector of two b64.
SAMEBROT_INSTRUCTION(mov, R"(
  mov.PLAIN|pred|b128 d, a;
  mov.b16 d, a:b8*2;   mov.b16 d:b8*2, a;
  mov.b32 d, a:b16*2;  mov.b32 d:b16*2, a;
  mov.b32 d, a:b8*4;   mov.b32 d:b8*4, a;
  mov.b64 d, a:b32*2;  mov.b64 d:b32*2, a;
  mov.b64 d, a:b16*4;  mov.b64 d:b16*4, a;)")
SAMEBROT_INSTRUCTION(cvt, R"(
  cvt{.sat}.ANYINT.ANYINT d, a:2;
  cvt.RND{.ftz}{.sat}.f32.ANYINT|f64 d, a:2;
  cvt.RND{.sat}.f16|f64.ANYINT d, a:2;
  cvt.RND.bf16.ANYINT|f64 d, a:2;
  cvt.IRND{.ftz}{.sat}.ANYINT.f32 d, a:2;
  cvt.IRND{.sat}.ANYINT.f16|f64 d, a:2;
  cvt.IRND.ANYINT.bf16 d, a:2;
  cvt{.IRND}{.ftz}{.sat}.f32.f32 d, a;
  cvt{.IRND}{.sat}.f64.f64 d, a;
  cvt{.IRND}{.sat}.f16.f16 d, a;
  cvt{.IRND}.bf16.bf16 d, a;
  cvt{.ftz}{.sat}.f64.f32 d, a:2;
  cvt{.ftz}{.sat}.f32.f16 d, a:2;
  cvt{.sat}.f64.f16 d, a:2;
  cvt{.RND}{.ftz}.f32.bf16 d, a:2;
  cvt{.RND}.f16|f64.bf16 d, a:2;
  cvt{.RND}.bf16.f16 d, a:2;
  cvt.RND{.ftz}{.sat}.f16.f32 d, a:2;
  cvt.RND{.sat}.f16.f64 d, a:2;
  cvt.RND{.ftz}.bf16.f32 d, a:2;
  cvt.rn|rz{.relu}{.satfinite}.f16|bf16.f32 d, a:2;
  cvt.rn|rz{.relu}{.satfinite}.f16x2|bf16x2.f32 d, a:2, b:2;
  cvt.rn|rz{.relu}.tf32.f32 d, a:2;
  cvt.rna{.satfinite}.tf32.f32 d, a:2;
  cvt.rn{.relu}.satfinite.FP8X2.f32 d, a:2, b:2;
  cvt.rn{.relu}.satfinite.FP8X2.f16x2 d, a:2;
  cvt.rn{.relu}.f16x2.FP8X2 d, a:2;)")
SAMEBROT_INSTRUCTION(cvt_pack, R"(
  cvt.pack.sat.u16|s16.s32 d:u32, a:2, b:2;
  cvt.pack.sat.u2|s2|u4|s4|u8|s8.s32.b32 d:u32, a:2, b:2, c:3;)")

// Video instructions, on whole registers, on their halves, and on their bytes.
SAMEBROT_INSTRUCTION(video, R"(
  vadd|vsub|vabsdiff|vmin|vmax.INT32.INT32.INT32{.sat}{.THEN} d, a:2, b:3{, c if .THEN};
  vshl|vshr.INT32.INT32.u32{.sat}.clamp|wrap{.THEN} d, a:2, b:3{, c if .THEN};
  vmad.INT32.INT32.INT32{.po}{.sat}{.shr7|shr15} d, a:2, b:3, c;
  vset.INT32.INT32.CMP{.THEN} d:u32, a, b:2{, c:u32 if .THEN};)")
SAMEBROT_INSTRUCTION(video2, R"(
  vadd2|vsub2|vabsdiff2|vmin2|vmax2|vavrg2.INT32.INT32.INT32{.sat|add} d, a:2, b:3, c;
  vset2.INT32.INT32.CMP{.add} d:u32, a, b:2, c:u32;)")
SAMEBROT_INSTRUCTION(video4, R"(
  vadd4|vsub4|vabsdiff4|vmin4|vmax4|vavrg4.INT32.INT32.INT32{.sat|add} d, a:2, b:3, c;
  vset4.INT32.INT32.CMP{.add} d:u32, a, b:2, c:u32;)")

// Memory.
SAMEBROT_INSTRUCTION(ld, R"(
  ld{.weak}{.SPACE}{.ca|cg|cs|lu|cv}{.nc}{.HINT}*{.VEC}.STORED d*, [a]{, policy:b64};
  ld.volatile{.SPACE}{.HINT}*{.VEC}.STORED d*, [a]{, policy:b64} = .sys;
  ld{.mmio}.relaxed|acquire.SCOPE{.SPACE}{.HINT}*{.VEC}.STORED d*, [a]{, policy:b64};
  ldu{.global}{.VEC}.STORED d*, [a];)")
SAMEBROT_INSTRUCTION(st, R"(
  st{.weak}{.WRITABLE}{.wb|cg|cs|wt}{.HINT}*{.VEC}.STORED [a], b*{, policy:b64};
  st.volatile{.WRITABLE}{.HINT}*{.VEC}.STORED [a], b*{, policy:b64} = .sys;
  st{.mmio}.relaxed|release.SCOPE{.WRITABLE}{.HINT}*{.VEC}.STORED [a], b*{, policy:b64};
  st.async{.weak}{.shared::cluster}{.COUNTED}{.v2|v4}.b32|b64|LONG|f32|f64 [a], b*, [barrier];)")
SAMEBROT_INSTRUCTION(atom, R"(
  atom{.SEM}{.SCOPE}{.global|SHARED}.RULE|exch{.HINT}*.BITS|INT
    d, [a], b{, policy:b64} = .relaxed.gpu;
  atom{.SEM}{.SCOPE}{.global|SHARED}.cas{.HINT}*.BITS|INT
    d, [a], b, c{, policy:b64} = .relaxed.gpu;
  atom{.SEM}{.SCOPE}{.global|SHARED}.THEN{.noftz}{.HINT}*{.VEC}.f32|f64|HALF|BFLOAT
    d*, [a], b*{, policy:b64} = .relaxed.gpu;
  atom{.SEM}{.SCOPE}{.global|SHARED}.exch|cas{.HINT}*.b128
    d, [a], b{, c if .cas}{, policy:b64} = .relaxed.gpu;)")
SAMEBROT_INSTRUCTION(red, R"(
  red{.SEM}{.SCOPE}{.global|SHARED}.RULE{.HINT}*.BITS|INT [a], b{, policy:b64} = .relaxed.gpu;
  red{.SEM}{.SCOPE}{.global|SHARED}.THEN{.noftz}{.HINT}*{.VEC}.f32|f64|HALF|BFLOAT
    [a], b*{, policy:b64} = .relaxed.gpu;
  red.async.relaxed.cluster{.shared::cluster}{.COUNTED}.RULE.b32|LONG [a], b, [barrier];)")
SAMEBROT_INSTRUCTION(cp_async, R"(
  cp.async.ca|cg.SHARED.global{.HINT}*
    [to], [from], size{, limit}{, policy:b64 if .L2::cache_hint};)")
SAMEBROT_INSTRUCTION(bulk_load, R"(
  cp.async.bulk.shared::cta|shared::cluster.global.COUNTED{.multicast::cluster}{.L2::cache_hint}
    [to], [from], size, [barrier]{, ranks:b16 if .multicast::cluster}
    {, policy:b64 if .L2::cache_hint} = .release.cluster;
  cp.async.bulk.shared::cluster.shared::cta.COUNTED
    [to], [from], size, [barrier] = .release.cluster;
  cp.reduce.async.bulk.shared::cluster.shared::cta.COUNTED.RULE.b32|LONG
    [to], [from], size:b32, [barrier] = .release.cluster;
  cp.async.bulk.tensor.AXES.shared::cta|shared::cluster.global{.tile|im2col}.COUNTED{.multicast::cluster}{.L2::cache_hint}
    [to], [from], [barrier]{, offsets:b16*0 if .im2col}{, ranks:b16 if .multicast::cluster}
    {, policy:b64 if .L2::cache_hint} = .release.cluster;)")
SAMEBROT_INSTRUCTION(bulk_store, R"(
  cp.async.bulk.global.shared::cta.bulk_group{.L2::cache_hint}
    [to], [from], size{, policy:b64 if .L2::cache_hint};
  cp.reduce.async.bulk.global.shared::cta.bulk_group{.L2::cache_hint}.RULE{.noftz}.PLAIN|f16|bf16
    [to], [from], size:b32{, policy:b64 if .L2::cache_hint} = .relaxed.gpu;
  cp.async.bulk.tensor.AXES.global.shared::cta{.tile|im2col_no_offs}.bulk_group{.L2::cache_hint}
    [to], [from]{, policy:b64 if .L2::cache_hint};
  cp.reduce.async.bulk.tensor.AXES.global.shared::cta.RULE{.tile|im2col_no_offs}.bulk_group{.L2::cache_hint}
    [to], [from]{, policy:b64 if .L2::cache_hint} = .relaxed.gpu;)")
SAMEBROT_INSTRUCTION(map_replace, R"(
  tensormap.replace.tile.global_address{.global|SHARED}.b1024.b64 [a], b;
  tensormap.replace.tile.global_stride{.global|SHARED}.b1024.b64 [a], axis:b32, b;
  tensormap.replace.tile.box_dim|global_dim|element_stride{.global|SHARED}.b1024.b32 [a], axis, b;
  tensormap.replace.tile.rank|elemtype|interleave_layout|swizzle_mode|fill_mode{.global|SHARED}.b1024.b32
    [a], b;)")
SAMEBROT_INSTRUCTION(map_copy, R"(
  tensormap.cp_fenceproxy.global.shared::cta.tensormap::generic.release.SCOPE.sync.aligned
    [to], [from], size;)")
SAMEBROT_INSTRUCTION(cp_async_commit, "cp.async{.bulk}.commit_group;")
SAMEBROT_INSTRUCTION(cp_async_wait, R"(
  cp.async.wait_group a;
  cp.async.wait_all;
  cp.async.bulk.wait_group{.read} a;)")
SAMEBROT_INSTRUCTION(cvta, "cvta{.to}.SPACE.u32|u64 d, a;")
SAMEBROT_INSTRUCTION(isspacep, "isspacep.SPACE p, a:u64;")
SAMEBROT_INSTRUCTION(mapa, "mapa{.shared::cluster}.u32|u64 d, a, b:u32;")
SAMEBROT_INSTRUCTION(getctarank, "getctarank{.shared::cluster}.u32|u64 d:u32, a;")
SAMEBROT_INSTRUCTION(createpolicy, R"(
  createpolicy.fractional{.HINT}*.b64 d{, fraction:f32};
  createpolicy.range{.global}{.HINT}*.b64 d, [a], primary:u32, total:u32;
  createpolicy.cvt.L2.b64 d, a;)")
SAMEBROT_INSTRUCTION(cache_hint, R"(
  prefetch{.SPACE}.L1|L2|HINT|tensormap [a];
  prefetchu.L1 [a];
  cp.async.bulk.prefetch.L2.global{.L2::cache_hint} [a], size{, policy:b64 if .L2::cache_hint};
  cp.async.bulk.prefetch.tensor.AXES.L2.global{.tile|im2col}{.L2::cache_hint}
    [a]{, offsets:b16*0 if .im2col}{, policy:b64 if .L2::cache_hint};
  applypriority{.global}.HINT [a], size;
  discard{.global}.L2 [a], size;)")
SAMEBROT_INSTRUCTION(alloca, "alloca.u32|u64 d, size{, alignment};")
SAMEBROT_INSTRUCTION(stacksave, "stacksave.u32|u64 d;")
SAMEBROT_INSTRUCTION(stackrestore, "stackrestore.u32|u64 a;")

// Synchronisation.
SAMEBROT_INSTRUCTION(fence, R"(
  fence{.sc|SEM}.SCOPE = .acq_rel;
  membar.cta|sys = .sc;
  membar.gl = .sc.gpu;)")
// These order only some accesses, so they cannot stand in for a fence.
SAMEBROT_INSTRUCTION(partial_fence, R"(
  fence.mbarrier_init.release.cluster;
  fence{.proxy}{.async::generic}.release.sync_restrict::shared::cta.cluster;
  fence{.proxy}{.async::generic}.acquire.sync_restrict::shared::cluster.cluster;
  fence|membar.proxy.alias|async{.global|SHARED};
  fence.proxy.tensormap::generic.release.SCOPE;
  fence.proxy.tensormap::generic.acquire.SCOPE [a], size;)")
SAMEBROT_INSTRUCTION(bar, R"(
  bar|barrier{.cta}.sync{.aligned} a{, b} = .acq_rel.cta;
  bar|barrier{.cta}.arrive{.aligned} a, b = .release.cta;
  bar|barrier{.cta}.red.popc{.aligned}.u32 d, a{, b}, c:pred = .acq_rel.cta;
  bar|barrier{.cta}.red.and|or{.aligned}.pred p, a:u32{, b:u32}, c = .acq_rel.cta;)")
SAMEBROT_INSTRUCTION(bar_warp, "bar.warp.sync members = .acq_rel.cta;")
SAMEBROT_INSTRUCTION(cluster_barrier, R"(
  barrier.cluster.arrive{.release|relaxed}{.aligned} = .release;
  barrier.cluster.wait{.acquire}{.aligned} = .acquire;)")
SAMEBROT_INSTRUCTION(mbarrier_init, "mbarrier.init{.SHARED}.b64 [a], b:u32;")
SAMEBROT_INSTRUCTION(mbarrier_inval, "mbarrier.inval{.SHARED}.b64 [a];")
SAMEBROT_INSTRUCTION(mbarrier_arrive, R"(
  mbarrier.arrive|arrive_drop{.noComplete}{.release|relaxed}{.cta|cluster}{.SHARED}.b64
    d, [a]{, b:u32} = .release.cta;
  mbarrier.arrive|arrive_drop.expect_tx{.release|relaxed}{.cta|cluster}{.SHARED}.b64
    d, [a], bytes:u32 = .release.cta;)")
SAMEBROT_INSTRUCTION(mbarrier_transaction, R"(
  mbarrier.expect_tx|complete_tx{.relaxed}{.cta|cluster}{.SHARED}.b64
    [a], bytes:u32 = .relaxed.cta;)")
SAMEBROT_INSTRUCTION(mbarrier_wait, R"(
  mbarrier.test_wait|try_wait{.acquire|relaxed}{.cta|cluster}{.SHARED}.b64
    p, [a], b{, time:u32} = .acquire.cta;
  mbarrier.test_wait|try_wait.parity{.acquire|relaxed}{.cta|cluster}{.SHARED}.b64
    p, [a], b:u32{, time:u32} = .acquire.cta;)")
SAMEBROT_INSTRUCTION(mbarrier_count, "mbarrier.pending_count.b64 d:u32, a;")
SAMEBROT_INSTRUCTION(cp_async_arrive, R"(
  cp.async.mbarrier.arrive{.noinc}{.SHARED}.b64 [a] = .release.cta;)")

// What the lanes of a warp do together.
SAMEBROT_INSTRUCTION(shfl, "shfl{.sync}.up|down|bfly|idx.b32 d{|p}, a, b, c{, members if .sync};")
SAMEBROT_INSTRUCTION(vote, R"(
  vote{.sync}.all|any|uni.pred p, a{, members:b32 if .sync};
  vote{.sync}.ballot.b32 d, a:pred{, members if .sync};)")
SAMEBROT_INSTRUCTION(match, R"(
  match.any.sync.b32|b64 d:b32, a, members:b32;
  match.all.sync.b32|b64 d:b32{|p}, a, members:b32;)")
SAMEBROT_INSTRUCTION(redux, "redux.sync.THEN|BOOL.INT32|b32 d, a, members:b32;")
SAMEBROT_INSTRUCTION(elect, "elect.sync d|p, members;")
SAMEBROT_INSTRUCTION(activemask, "activemask.b32 d;")

// Control.
SAMEBROT_INSTRUCTION(bra, "bra{.uni} target;")
SAMEBROT_INSTRUCTION(brx, "brx.idx{.uni} index, targets;")
SAMEBROT_INSTRUCTION(call, R"(
  call{.uni} callee:b64{, (a)}{, prototype};
  call{.uni} (d), callee:b64{, (a)}{, prototype};)")
SAMEBROT_INSTRUCTION(ret, "ret{.uni};")
SAMEBROT_INSTRUCTION(exit, "exit;")
SAMEBROT_INSTRUCTION(trap, "trap;")
SAMEBROT_INSTRUCTION(brkpt, "brkpt;")
SAMEBROT_INSTRUCTION(nanosleep, "nanosleep.u32 time;")
SAMEBROT_INSTRUCTION(griddepcontrol, "griddepcontrol.launch_dependents|wait;")
SAMEBROT_INSTRUCTION(pmevent, "pmevent{.mask} a;")
SAMEBROT_INSTRUCTION(setmaxnreg, "setmaxnreg.inc|dec.sync.aligned.u32 a;")

// Tensor cores.
SAMEBROT_INSTRUCTION(mma, R"(
  mma{.SPARSE}.sync.aligned.SHAPE.LAYOUT.LAYOUT{.satfinite}{.RND}.SUM.FACTOR.FACTOR.SUM{.xor|and}{.popc}
    d*0, a*0, b*0, c*0{, metadata:b32 if .SPARSE}{, selector:b32 if .SPARSE};
  wmma.mma.sync.aligned.LAYOUT.LAYOUT.SHAPE.f16|f32.f16|f32 d*0, a*0, b*0, c*0;
  wmma.mma{.xor|and}{.popc}.sync.aligned.LAYOUT.LAYOUT.SHAPE{.RND}.SUM.FACTOR.FACTOR.SUM{.satfinite}
    d*0, a*0, b*0, c*0;)")
SAMEBROT_INSTRUCTION(matrix_load, R"(
  ldmatrix.sync.aligned.m8n8.x1|x2|x4{.trans}{.SHARED}.b16 d*0, [a];
  wmma.load.a|b|c.sync.aligned.LAYOUT.SHAPE{.global|SHARED}.SUM|FACTOR d*0, [a]{, stride:b32};)")
SAMEBROT_INSTRUCTION(matrix_store, R"(
  stmatrix.sync.aligned.m8n8.x1|x2|x4{.trans}{.SHARED}.b16 [a], b*0;
  wmma.store.d.sync.aligned.LAYOUT.SHAPE{.global|SHARED}.SUM [a], b*0{, stride:b32};)")
SAMEBROT_INSTRUCTION(movmatrix, "movmatrix.sync.aligned.m8n8.trans.b16 d:b32, c:b32;")
// Its result is a source too. `a` is a descriptor, as `b` is, or else four registers.
SAMEBROT_INSTRUCTION(wgmma, R"(
  wgmma.mma_async{.sp}.sync.aligned.SHAPE.f32|f16.f16|bf16.f16|bf16
    d*0, a*0, b:b64{, metadata:b32 if .sp}{, selector:b32 if .sp}, adds:pred, sign_a, sign_b
    {, a_across}, b_across;
  wgmma.mma_async{.sp}.sync.aligned.SHAPE.f32|f16.tf32|e4m3|e5m2.tf32|e4m3|e5m2
    d*0, a*0, b:b64{, metadata:b32 if .sp}{, selector:b32 if .sp}, adds:pred, sign_a, sign_b;
  wgmma.mma_async{.sp}.sync.aligned.SHAPE{.satfinite}.s32.s8|u8|b1.s8|u8|b1{.and}{.popc}
    d*0, a*0, b:b64{, metadata:b32 if .sp}{, selector:b32 if .sp}, adds:pred;)")
SAMEBROT_INSTRUCTION(wgmma_fence, "wgmma.fence.sync.aligned;")
SAMEBROT_INSTRUCTION(wgmma_commit, "wgmma.commit_group.sync.aligned;")
SAMEBROT_INSTRUCTION(wgmma_wait, "wgmma.wait_group.sync.aligned a = .acq_rel.cta;")

// Textures and surfaces. Their coordinates stand in the brackets, after the object.
SAMEBROT_INSTRUCTION(tex, R"(
  tex{.base|level|grad}.SURFACE|cube|acube.v4.INT32|f32.s32|f32
    d*{|p}, [a]{, level:2 if .level}{, along_x:f32*0 if .grad}{, along_y:f32*0 if .grad};)")
SAMEBROT_INSTRUCTION(tld4, "tld4.r|g|b|a.2d|a2d|cube|acube.v4.INT32|f32.f32 d*{|p}, [a];")
SAMEBROT_INSTRUCTION(txq, "txq.width|height|depth.b32 d, [a];")
SAMEBROT_INSTRUCTION(suq, "suq.width|height|depth.b32 d, [a];")
SAMEBROT_INSTRUCTION(suld, "suld.b.SURFACE{.ca|cg|cs|cv}{.v2|v4}.b8|BITS.trap|clamp|zero d*, [a];")
SAMEBROT_INSTRUCTION(sust, "sust.b.SURFACE{.wb|cg|cs|wt}{.v2|v4}.b8|BITS.trap|clamp|zero [a], b*;")
SAMEBROT_INSTRUCTION(sured, R"(
  sured.b.THEN|and|or.1d|2d|3d.b32|LONG.trap|clamp|zero [a], b = .relaxed.gpu;)")

// The emulator runs none of these. They are declared as far as the audit and its messages need.
SAMEBROT_INSTRUCTION(tcgen05_mma, "tcgen05.mma... [d], a, b;")
SAMEBROT_INSTRUCTION(tcgen05_support, "tcgen05... d*0;")
SAMEBROT_INSTRUCTION(remote_reduction, R"(
  multimem.cp.reduce... [to], [from];
  multimem.red... [a], b*;
  multimem.ld_reduce... d*, [a];)")
SAMEBROT_INSTRUCTION(remote_copy, "multimem... [a], b*;")

#undef SAMEBROT_WORDS
#undef SAMEBROT_INSTRUCTION
