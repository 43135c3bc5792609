/* Math and printing, in what every version of the language has. */
#include "check.h"

#define CHECK_NEAR(value, expected) CHECK(fabs((value) - (expected)) <= 1e-5f * fabs(expected))

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

#ifndef __FAST_RELAXED_MATH__
constant float no_number = NAN;
#endif

/* `squares` keeps the optimizer from knowing the arguments. */
kernel void math(global struct result *result, constant int *squares) {
    float four = squares[2], whole, stored[4];
    int exponent;
    CHECK_NEAR(native_divide(3, four), 0.75f);
    CHECK_NEAR(native_recip(four), 0.25f);
    CHECK_NEAR(native_sqrt(four), 2.0f);
    CHECK_NEAR(native_rsqrt(four), 0.5f);
    CHECK_NEAR(native_sin(four), -0.7568025f);
    CHECK_NEAR(native_cos(four), -0.6536436f);
    CHECK_NEAR(native_tan(four), 1.1578213f);
    CHECK_NEAR(native_exp(four), 54.59815f);
    CHECK_NEAR(native_exp2(four), 16.0f);
    CHECK_NEAR(native_exp10(four), 10000.0f);
    CHECK_NEAR(native_log(four), 1.3862944f);
    CHECK_NEAR(native_log2(four), 2.0f);
    CHECK_NEAR(native_log10(four), 0.60206f);
    CHECK_NEAR(native_powr((float3)(1, 2, four), (float3)(1, 2, 1.5f)).z, 8.0f);
    CHECK_NEAR(native_exp2((float16)(four)).sf, 16.0f);

    CHECK_NEAR(exp(four), 54.59815f);
    CHECK_NEAR(log((float2)(1, four)).y, 1.3862944f);
    CHECK_NEAR(rootn(four + 4, 3), 2.0f);
    CHECK_NEAR(tanpi(four / 16), 1.0f);
    CHECK(frexp(four, &exponent) == 0.5f && exponent == 3);
    CHECK(fract(four + 0.25f, &whole) == 0.25f && whole == 4);
    vstore4((float4)(1, 2, 3, four), 0, stored);
    CHECK(vload2(1, stored).y == 4 && convert_uchar_sat(four * 100) == 255);
    CHECK(mad_sat((long2)(squares[0]), (long2)(-1), (long2)(5)).x == 5);
    CHECK(mad_sat((long)squares[2], LONG_MIN, 5L) == LONG_MIN);

#ifndef __FAST_RELAXED_MATH__
    float2 edge = (float2)(four, four * INFINITY), wholes;
    CHECK(isinf(edge.y) == 1 && isinf(edge).x == 0 && isinf(edge).y == -1 && isinf(convert_double2(edge)).y == -1);
    CHECK(fract(edge, &wholes).y == 0 && isnan(sin(edge).y));
    float tiny = four * 0x1p-142f;
    double huge = four * 0x1p1021, nothing = four * -0.0, cosine;
    int2 quotients;
    CHECK(ldexp(tiny, 140) == 1 && ldexp((float2)(tiny), 1).y == 2 * tiny && rootn(tiny, 1) == tiny);
    CHECK(exp2(four - 144) == tiny && exp(four - 100) > 0 && fmod(FLT_MAX, 0x1.fffffcp-127f * (four - 3)) > 0);
    CHECK(remquo((float2)(1, 100 * tiny), tiny, &quotients).y == 0 && quotients.y == 100);
    CHECK(isnan(ldexp(nothing / nothing, 1)) && ilogb(edge.y * 0) == FP_ILOGBNAN);
    CHECK(pow(3, huge) == INFINITY && powr(0.5, huge) == 0 && isnan(powr(nothing, nothing)) && cosh(huge) == INFINITY);
    CHECK(signbit(sincos(nothing, &cosine)) && cosine == 1 && signbit(asinpi(nothing)) && tgamma(nothing) < 0);
    CHECK(signbit(tanpi(four - 3)) && !signbit(tanpi(3 - four)) && !signbit(cospi(four / 8)));
    CHECK(lgamma_r(-edge.y, &exponent) == INFINITY && (lgamma_r(-2.5f, &exponent), exponent) == -1);
    CHECK(!convert_int_sat(no_number * four) && !convert_char2_sat_rte((double2)(nothing / nothing)).y);
    CHECK(isnan(normalize(no_number * four)) && normalize(-huge) == -1);
    CHECK(convert_long_sat(huge) == LONG_MAX && convert_uint_sat_rtn(-tiny) == 0 && convert_short_sat_rtp(tiny) == 1);

    /* The optimizer knows some of these arguments. */
    float zero = nothing;
    CHECK(isnan(powr(zero, 0)) && isnan(powr(-four, 2)) && pow(0, zero) == 1 && pow(fabs(zero), zero) == 1);
    CHECK(!signbit(rootn(zero, 2)) && pow(-edge.y, 0.5f) == INFINITY && pow(-four, 2) == 16);
    CHECK(expm1(-INFINITY) == -1 && pown(four, INT_MAX) == INFINITY);
#endif
}

kernel void print(global struct result *result, constant int *squares) {
    int nine = squares[3];
    CHECK(printf("plain 100%%\n") == 0);
    printf("%d|%5.2f|%s|%c|%lx|%hhu|%-3d|\n", -nine, nine / 4.0f, "text", 'c', (long)nine << 32, nine + 256, 1);
    printf("%.1v4hlf %v2hhd %#v3hx %v2lu\n", (float4)(1, 2, 3, nine), (char2)(-1, nine), (ushort3)(1, 2, 65535),
           (ulong2)(ULONG_MAX, 0));
    printf("%v16hld;%v16hld;%d.\n", (int16)(1), (int16)(2), nine);
}

kernel void wrong(global struct result *result) {
    CHECK(get_local_id(0) != 3);
}

kernel void half_triples(global struct result *result, constant int *squares) {
    float four = 4 + get_global_id(0);
    ushort4 halves = 0xffff;
    vstorea_half3((float3)(1, 2, four), 0, (half *)&halves);
    CHECK(vloada_half3(0, (half *)&halves).z == 4 && halves.w == 0xffff);
    vstorea_half3_rtp((float3)(1, -1, four) * 1e-20f, 0, (half *)&halves);
    CHECK(all(halves == (ushort4)(1, 0x8000, 1, 0xffff)));
}

kernel void halves(global struct result *result, constant int *squares) {
    half four = squares[2], whole, least = as_half((ushort)squares[1]), stored[6] = {0};
    half3 triple = (half3)(-1, 2, four);
    int exponent;
    CHECK(exp2((half2)(1)).y == 2 && sqrt(triple).z == 2 && pown(four, -2) == 0.0625h && sin(four) == -0.757h);
    CHECK(fma(1 + 0x1p-10h, 1 - 0x1p-10h, 3 - four) == -0x1p-20h && nextafter(four, 0) == 4 - 0x1p-9h);
    CHECK(fract(-least, &whole) == 0x1.ffcp-1h && whole == -1 && frexp(least, &exponent) == 0.5h && exponent == -23);
    CHECK(isnormal(least) == 0 && isless(triple, (half3)(0)).x == -1 && signbit(triple.x) == 1);
    CHECK(select(triple, -triple, (short3)(1, -1, 0)).y == -2 && clamp(triple, 0.0h, 3.0h).z == 3);
    CHECK(length((half2)(3, four) * 1000.0h) == 5000 && cross(triple, triple.zxy).x == 8);
    CHECK(shuffle2(triple.xy, triple.zx, (ushort2)(6, 1)).x == 4);
    vstore3(triple, 1, stored);
    CHECK(vload2(2, stored).y == 4 && stored[2] == 0);
    CHECK(convert_half_rtn((short)(-2045 - squares[2])) == -2050 && convert_half_rtp(32765 + squares[2]) == 32800);
    CHECK(convert_half_rtz(1e9f * four) == HALF_MAX && convert_short_sat(four * 10000) == SHRT_MAX);
#ifndef __FAST_RELAXED_MATH__
    CHECK(signbit(tanh(four * -0.0h)) && !signbit(sinpi(four - 3)) && signbit(nextafter(-least, 1)));
#endif

    local half2 pairs[2];
    global half2 *scratch = (global half2 *)result->scratch;
    scratch[2] = triple.yz;
    barrier(CLK_GLOBAL_MEM_FENCE);
    event_t copy = async_work_group_strided_copy(pairs, scratch, 2, 2, 0);
    wait_group_events(1, &copy);
    CHECK(pairs[1].y == 4);
}

/* Such statements only hold the optimizer back. */
kernel void idle_assembly(global struct result *result, constant int *squares) {
    int four = squares[2], nine = squares[3];
#ifdef __AMDGCN__
    __asm volatile("; keep %0 and %1" : "+v"(four), "+v"(nine) : "v"(squares[1]) : "v40", "memory");
    __asm volatile("" : : "v"(four));
#else
    __asm volatile("// keep %0 and %1" : "+r"(four), "+r"(nine) : "r"(squares[1]) : "memory");
#endif
    CHECK(four == 4 && nine == 9);
}
