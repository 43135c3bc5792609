/* The kernels of kernels.c, in OpenACC.
   The caller keeps the arrays on the device. */

void triad(int n, double *a, const double *b, const double *c, double k) {
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
        a[i] = b[i] + k * c[i];
}

double dot(int n, const double *a, const double *b) {
    double sum = 0;
#pragma acc parallel loop reduction(+ : sum)
    for (int i = 0; i < n; i++)
        sum += a[i] * b[i];
    return sum;
}

void stencil(int rows, int cols, float *out, const float *in) {
#pragma acc parallel loop collapse(2)
    for (int r = 1; r < rows - 1; r++)
        for (int c = 1; c < cols - 1; c++)
            out[r * cols + c] = 0.25f * (in[(r - 1) * cols + c] + in[(r + 1) * cols + c] +
                                         in[r * cols + c - 1] + in[r * cols + c + 1]);
}

void stats(int n, const float *x, float *result) {
    float lo = __FLT_MAX__, hi = -__FLT_MAX__, sum = 0;
#pragma acc parallel loop reduction(min : lo) reduction(max : hi) reduction(+ : sum)
    for (int i = 0; i < n; i++) {
        lo = x[i] < lo ? x[i] : lo;
        hi = x[i] > hi ? x[i] : hi;
        sum += x[i];
    }
    result[0] = lo;
    result[1] = hi;
    result[2] = sum;
}

void matvec(int rows, int cols, float *y, const float *m, const float *x) {
#pragma acc parallel loop gang
    for (int r = 0; r < rows; r++) {
        float sum = 0;
#pragma acc loop vector reduction(+ : sum)
        for (int c = 0; c < cols; c++)
            sum += m[r * cols + c] * x[c];
        y[r] = sum;
    }
}

void spmv(int rows, double *y, const int *start, const int *col, const double *val, const double *x) {
#pragma acc parallel loop
    for (int r = 0; r < rows; r++) {
        double sum = 0;
        for (int k = start[r]; k < start[r + 1]; k++)
            sum += val[k] * x[col[k]];
        y[r] = sum;
    }
}
