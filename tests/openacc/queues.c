/* Host threads that share queues. Each step depends on the one before, so any overtaking shows. */
#include "../programs/check.h"

#include <openacc.h>
#include <pthread.h>

enum { THREADS = 4, QUEUES = 3, ROUNDS = 40, LENGTH = 70, MODULUS = 10007 };

static int values[THREADS][LENGTH], copies[THREADS][ROUNDS];
static pthread_barrier_t all_queued;

static void *work(void *argument) {
    int self = (int)(long)argument, *own = values[self], *copy = copies[self];
#pragma acc enter data copyin(own[0 : LENGTH]) async(self % QUEUES)
    for (int round = 0; round < ROUNDS; round++) {
        int before = (self + round) % QUEUES, queue = (before + 1) % QUEUES, factors[2] = {3, round};
#pragma acc parallel loop present(own[0 : LENGTH]) firstprivate(factors) async(queue) wait(before)
        for (int i = 0; i < LENGTH; i++)
            own[i] = (own[i] * factors[0] + factors[1] + i) % MODULUS;
        CLEAR(factors);
#pragma acc kernels copyout(copy[round : 1]) async(queue)
        copy[round] = own[1];
    }
#pragma acc exit data copyout(own[0 : LENGTH]) async(self % QUEUES) wait
    pthread_barrier_wait(&all_queued);
    return NULL;
}

int main(void) {
    pthread_t threads[THREADS];
    pthread_barrier_init(&all_queued, NULL, THREADS + 1);
    for (long i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, work, (void *)i);
    pthread_barrier_wait(&all_queued);
    acc_wait_all();
    int expected[LENGTH] = {0};
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < LENGTH; i++)
            expected[i] = (expected[i] * 3 + round + i) % MODULUS;
        CHECK_EACH(THREADS, copies[at][round], expected[1]);
    }
    CHECK_EACH(THREADS * LENGTH, values[at / LENGTH][at % LENGTH], expected[at % LENGTH]);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    puts(check_failures ? "wrong" : "ok");
    return check_failures != 0;
}
