#include "win32.h"

rp_time rp_now(void) {
    LARGE_INTEGER count, rate;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&rate);
    return count.QuadPart / rate.QuadPart * RP_SECOND +
           count.QuadPart % rate.QuadPart * RP_SECOND / rate.QuadPart;
}

/// SDL and ENet each have Windows keep time to the millisecond.
void rp_sleep(rp_time duration) {
    if (duration > 0) Sleep((DWORD)((duration + RP_MILLISECOND - 1) / RP_MILLISECOND));
}

void rp_system_init_condition(pthread_cond_t *condition) {
    pthread_cond_init(condition, NULL);
}

bool rp_system_wait(pthread_cond_t *condition, pthread_mutex_t *lock, rp_time deadline) {
    const rp_time left = deadline - rp_now();
    const struct timespec wait = {left / RP_SECOND, (long)(left % RP_SECOND * 1000)};
    return left > 0 && pthread_cond_timedwait_relative_np(condition, lock, &wait) == 0;
}
