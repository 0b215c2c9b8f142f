// The thread that reads pieces of ended matches for the hosts' spectators.
#pragma once

#include "archive/archive.h"

#include <pthread.h>

pthread_t rp_fetcher_start(rp_archive *archive);

/// Answers what is queued, and ends the thread.
void rp_fetcher_stop(rp_archive *archive, pthread_t thread);
