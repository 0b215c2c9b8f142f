// The transitions that do something, or that choose where to go.
#pragma once

#include "app/machine.h"

rp_callback rp_begin_match, rp_race_last_match, rp_watch_last_match, rp_rerun_on_new_build;
rp_callback rp_browse_ghosts, rp_open_replay, rp_use_replay;
rp_callback rp_leave_games, rp_leave_options, rp_leave_replays, rp_go_back;
rp_callback rp_on_failure, rp_try_again;
