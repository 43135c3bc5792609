// Inline PTX. Each answer is worked out from the PTX ISA's description.
#include "check.h"

#define WORD(text, a, b, c)                                                                                  \
    ({                                                                                                       \
        unsigned result;                                                                                     \
        asm(text                                                                                             \
            : "=r"(result)                                                                                   \
            : "r"(hidden<unsigned>(a)), "r"(hidden<unsigned>(b)), "r"(hidden<unsigned>(c)));                 \
        result;                                                                                              \
    })
#define ONE(opcode, a) WORD(opcode " %0, %1;", a, 0, 0)
#define TWO(opcode, a, b) WORD(opcode " %0, %1, %2;", a, b, 0)
#define THREE(opcode, a, b, c) WORD(opcode " %0, %1, %2, %3;", a, b, c)

constexpr unsigned ONE_F = 0x3f800000, TWO_F = 0x40000000, NAN_F = 0x7fc00000, ONE_H = 0x3c00, TWO_H = 0x4000;

__global__ void integers() {
    CHECK(TWO("add.sat.s32", 0x7fffffff, 1) == 0x7fffffff && TWO("sub.u32", 1, 2) == ~0U);
    CHECK(TWO("mul.hi.s32", -2, 3) == ~0U && TWO("mul.hi.u32", -2, 3) == 2 &&
          THREE("mad.lo.s32", 3, 4, 5) == 17);
    CHECK(TWO("mul24.lo.s32", 0x7fffffff, 2) == -2U && TWO("mul24.hi.u32", 0x800000, 0x800000) == 0x40000000);
    CHECK(TWO("div.s32", -7, 2) == -3U && TWO("rem.u32", 7, 4) == 3 && ONE("abs.s32", -7) == 7 &&
          ONE("neg.s32", 7) == -7U);
    CHECK(TWO("min.u32", -1, 2) == 2 && TWO("max.s16x2", 0xffff0005, 0x00010002) == 0x00010005);
    CHECK(THREE("sad.s32", -1, 4, 10) == 15 && THREE("dp2a.hi.s32.u32", 0xffff0002, 0x03040000, 1) == 6);
    unsigned long long wide;
    asm("mad.wide.s32 %0, %1, -3, %2;" : "=l"(wide) : "r"(hidden(0x40000000)), "l"(1LL));
    CHECK(wide == 1 - (3ULL << 30));
    unsigned low = hidden(~0U), high = hidden(5U);
    asm("add.cc.u32 %0, %0, %2; addc.u32 %1, %1, 0;" : "+r"(low), "+r"(high) : "n"(2));
    CHECK(low == 1 && high == 6);
    asm("sub.cc.u32 %0, %0, 2; subc.u32 %1, %1, 1;" : "+r"(low), "+r"(high));
    CHECK(low == ~0U && high == 4);
}

__global__ void bits() {
    CHECK(TWO("shl.b32", 1, 32) == 0 && TWO("shr.s32", -8, 40) == ~0U && TWO("shr.u32", -8, 28) == 15);
    CHECK(WORD("lop3.b32 %0, %1, %2, %3, (0xf0 & 0xcc) | 0xaa;", 1, 3, 8) == 9 &&
          WORD("add.u32 %0, %1, -(1 << 4) + 7 / 2 * ~0;", 20, 0, 0) == 1);
    CHECK(THREE("shf.l.wrap.b32", 0xf0000000, 1, 36) == 0x1f && THREE("shf.r.clamp.b32", 1, 2, 99) == 2);
    CHECK(THREE("bfe.u32", 0xabcd, 4, 8) == 0xbc && THREE("bfe.s32", 0xabcd, 4, 8) == 0xffffffbc);
    CHECK(THREE("bfe.s32", 0x80000000, 28, 8) == -8U && THREE("bfe.s32", -1, 3, 0) == 0);
    CHECK(WORD("bfi.b32 %0, %1, %2, %3, 8;", 0x1ff, 0x12340000, 4) == 0x12340ff0);
    CHECK(TWO("bmsk.clamp.b32", 4, 40) == ~15U && TWO("bmsk.wrap.b32", 33, 2) == 6 &&
          TWO("szext.clamp.s32", 0x18, 4) == -8U);
    CHECK(ONE("bfind.u32", 0x50) == 6 && ONE("bfind.s32", -1) == ~0U && ONE("bfind.shiftamt.u32", 1) == 31);
    CHECK(ONE("popc.b32", 0x70) == 3 && ONE("clz.b32", 0) == 32 && ONE("brev.b32", 2) == 1U << 30 &&
          ONE("cnot.b32", 0) == 1);
    CHECK(THREE("prmt.b32", 0x44332281, 0x88776655, 0x8741) == 0xff885522);
    CHECK(WORD("lop3.b32 %0, %1, %2, %3, 0xca;", 0xff00, 0x1234, 0xabcd) == 0x12cd);
}

__global__ void reals() {
    CHECK(TWO("add.rp.f32", ONE_F, 1) == ONE_F + 1 && TWO("add.rp.ftz.f32", ONE_F, 1) == ONE_F);
    CHECK(TWO("mul.sat.f32", TWO_F, TWO_F) == ONE_F &&
          WORD("fma.rn.f32 %0, %1, 0f40000000, -1.0;", ONE_F, 0, 0) == ONE_F);
    CHECK(TWO("min.f32", NAN_F, ONE_F) == ONE_F && TWO("max.NaN.f32", NAN_F, ONE_F) > 0x7f800000);
    CHECK(ONE("ex2.approx.f32", ONE_F) == TWO_F && ONE("rcp.rn.f32", TWO_F) == 0x3f000000);
    CHECK(TWO("add.f16x2", ONE_H << 16 | TWO_H, ONE_H << 16) == (TWO_H << 16 | TWO_H));
    CHECK(THREE("fma.rn.relu.bf16x2", 0x3f80bf80, 0x40004000, 0) == 0x40000000);
    CHECK(TWO("cvt.rn.f16x2.f32", ONE_F, TWO_F) == (ONE_H << 16 | TWO_H));
    CHECK(TWO("cvt.rn.bf16x2.f32", 0x3f818000, 0x3f808000) == 0x3f823f80);
    CHECK(ONE("cvt.rmi.s32.f32", 0xbfc00000) == -2U && ONE("cvt.sat.u8.s32", 300) == 255 &&
          ONE("cvt.s32.s8", 0x80) == -128U);
    CHECK(TWO("set.lt.u32.s32", -1, 1) == ~0U && TWO("set.lt.f32.u32", -1, 1) == 0 &&
          TWO("set.neu.f32.f32", NAN_F, 0) == ONE_F);
    CHECK(TWO("set.gt.u32.f16x2", TWO_H << 16, ONE_H << 16 | ONE_H) == 0xffff0000 &&
          THREE("slct.u32.s32", 1, 2, -1) == 2);
}

__global__ void statements() {
    CHECK(WORD("{ .reg .pred p, q; setp.lt.s32 p|q, %1, %2; @p mov.u32 %0, 1; @!p selp.u32 %0, 2, 3, q; }", 5,
               4, 0) == 2);
    CHECK(WORD("{ .reg .b16 low, high; mov.b32 {low, high}, %1; /* swap */ mov.b32 %0, {high, low}; }",
               0x11112222, 0, 0) == 0x22221111);
    CHECK(WORD("{ .reg .u32 t<2>; mov.u32 t1, 1; { .reg .u32 t1; mov.u32 t1, 2; } mov.u32 %0, t1; } // inner",
               0, 0, 0) == 1);
    CHECK(WORD("{ .reg .pred more; .reg .u32 n; mov.u32 n, %1; mov.u32 %0, 0;\n"
               "AGAIN%=: add.u32 %0, %0, n; sub.u32 n, n, 1; setp.ne.u32 more, n, 0; @more bra AGAIN%=; }",
               4, 0, 0) == 10);
}

__device__ __align__(16) unsigned words[8];

__global__ void memory_and_lanes() {
    __shared__ __align__(16) unsigned tile[32];
    unsigned lane, below, a, b, near = (unsigned)__cvta_generic_to_shared(tile);
    asm("mov.u32 %0, %%laneid; mov.u32 %1, %%lanemask_lt;" : "=r"(lane), "=r"(below));
    CHECK(lane == threadIdx.x && below == (1U << lane) - 1);
    asm volatile("st.shared.u32 [%0], %1; bar.sync 0;" : : "r"(near + 4 * lane), "r"(lane * 3) : "memory");
    asm volatile("ld.shared.v2.u32 {%0, %1}, [%2+8];" : "=r"(a), "=r"(b) : "r"(near) : "memory");
    CHECK(a == 6 && b == 9);
    asm volatile("red.relaxed.gpu.global.add.u32 [%0], %1; fence.acq_rel.gpu;"
                 :
                 : "l"(words), "r"(lane)
                 : "memory");
    asm volatile("atom.add.noftz.f16x2 %0, [%1 + 4], %2;"
                 : "=r"(a)
                 : "l"(words), "r"(ONE_H << 16 | TWO_H)
                 : "memory");
    asm volatile("atom.acq_rel.cta.cas.b32 %0, [%1+8], 0, -1;" : "=r"(b) : "l"(words) : "memory");
    CHECK(__syncthreads_count(b == 0) == 1);
    asm volatile("ld.acquire.gpu.u32 %0, [%2]; ld.global.nc.s8 %1, [%2+8];"
                 : "=r"(a), "=r"(b)
                 : "l"(words)
                 : "memory");
    CHECK(a == 496 && b == ~0U && words[1] == 0x50005400);
    if (lane == 0)
        asm volatile("cp.async.ca.shared.global [%0], [%1], 16, 4; cp.async.wait_all;"
                     :
                     : "r"(near), "l"(words)
                     : "memory");
    __syncthreads();
    CHECK(tile[0] == 496 && tile[1] == 0 && tile[4] == 12);
    __syncthreads();
    if (lane < 2)
        asm volatile(
            "{ .reg .pred p; .reg .b64 policy; setp.eq.u32 p, %2, 0; "
            "createpolicy.fractional.L2::evict_last.b64 policy, 1.0;"
            "cp.async.ca.shared.global.L2::cache_hint [%0], [%1 + 2 * 4], 4, p, policy; cp.async.wait_all; }"
            :
            : "r"(near + 4 * lane), "l"(words), "r"(lane)
            : "memory");
    __syncthreads();
    CHECK(tile[0] == 0 && tile[1] == ~0U);
    if (lane >= 4)
        asm volatile("{ .reg .pred p; elect.sync %0|p, ~15; selp.u32 %1, 1, 0, p; }" : "=r"(a), "=r"(b));
    CHECK(lane < 4 || (a == 4 && b == (lane == 4)));

    a = lane;
    asm volatile(
        "{ .reg .u32 other; .reg .pred p; shfl.sync.up.b32 other|p, %0, 1, 0, -1; @p add.u32 %0, %0, other; }"
        : "+r"(a));
    CHECK(a == (lane ? 2 * lane - 1 : 0));
    asm volatile("{ .reg .pred p; setp.lt.u32 p, %2, 4; vote.sync.ballot.b32 %0, !p, -1; redux.sync.max.u32 "
                 "%1, %2, -1; }"
                 : "=r"(a), "=r"(b)
                 : "r"(lane));
    CHECK(a == ~15U && b == 31);
}

int main() {
    integers<<<1, 1>>>();
    bits<<<1, 1>>>();
    reals<<<1, 1>>>();
    statements<<<1, 1>>>();
    memory_and_lanes<<<1, 32>>>();
    return finish();
}
