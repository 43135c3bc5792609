/* What only AMD's GPUs have. */
static float4 first_pixel(read_only image2d_t image) {
    const sampler_t sampler = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR;
    return read_imagef(image, sampler, (float2)(0.5f));
}

kernel void copy(read_only image2d_t from, write_only image2d_t to) {
    write_imagef(to, (int2)(0), first_pixel(from));
}

kernel void drain(read_only pipe int packets, global int *out) {
    read_pipe(packets, out);
}
