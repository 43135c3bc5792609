// Launches the twins through CUDA's runtime, which shares the device's primary context with OpenMP's.
#include "twins.cu"

#include <cstdio>
#include <cstdlib>

static void check(cudaError_t error) {
    if (error == cudaSuccess) return;
    fprintf(stderr, "a twin failed: %s\n", cudaGetErrorString(error));
    exit(1);
}

struct Scratch {
    unsigned done;
    double product;
    Stats summary;
    best winner;
    unsigned bins[BINS];
    union {
        double products[MOST_TWIN_BLOCKS];
        Stats summaries[MOST_TWIN_BLOCKS];
        best winners[MOST_TWIN_BLOCKS];
    };
};

template <class T> static void fetch(T &to, const void *from) {
    check(cudaMemcpy(&to, from, sizeof to, cudaMemcpyDeviceToHost));
}

void run_twin(kernel which, const data *d, totals *result, int blocks, int threads) {
    static Scratch *s;
    if (!s) {
        check(cudaMalloc(&s, sizeof *s));
        check(cudaMemset(s, 0, sizeof *s));
    }
    switch (which) {
    case TRIAD:
        twin::triad<<<blocks, threads>>>(d->n, d->doubles_out, d->b, d->c, SCALE);
        break;
    case DOT:
        twin::dot<<<blocks, threads>>>(d->n, d->b, d->c, s->products, &s->done, &s->product);
        fetch(result->product, &s->product);
        break;
    case STENCIL:
        twin::stencil<<<blocks, threads>>>(d->side, d->side, d->floats_out, d->x);
        break;
    case STATS:
        twin::stats<<<blocks, threads>>>(d->n, d->x, s->summaries, &s->done, &s->summary);
        fetch(result->summary, &s->summary);
        break;
    case MATVEC:
        twin::matvec<<<blocks, threads>>>(d->side, d->side, d->floats_out, d->x, d->x);
        break;
    case SPMV:
        twin::spmv<<<blocks, threads>>>(d->n / ROW_LENGTH, d->doubles_out, d->start, d->col, d->b, d->c);
        break;
    case HISTOGRAM:
        check(cudaMemsetAsync(s->bins, 0, sizeof s->bins));
        twin::histogram<<<blocks, threads>>>(d->n, d->col, s->bins);
        fetch(result->bins, s->bins);
        break;
    case ARGMAX:
        twin::argmax<<<blocks, threads>>>(d->n, d->x, s->winners, &s->done, &s->winner);
        fetch(result->best, &s->winner);
        break;
    default:
        twin::stencil3<<<blocks, threads>>>(d->edge, d->floats_out, d->x);
    }
    check(cudaGetLastError());
    check(cudaDeviceSynchronize());
}
