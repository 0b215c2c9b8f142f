#include "check/diagnosis.h"

#include "check/trial.h"
#include "sys/clock.h"

#include <string.h>
#include <time.h>

#define ONLY_READS "It may only read the state, and must write to nothing that update reads."
#define BAD_INDEX "a failed assert or an index out of range, or "
#define OUTSIDE "state outside the struct, such as a static or global variable. "

static const char *const causes[RP_DISTURBANCE_COUNT] = {
    [RP_DISTURB_NOTHING] = "0 / 0 or the root of a negative number. Processors disagree about a "
                           "NaN's bits, so keep it out of the state.",
    [RP_DISTURB_TIME] = "the rules read a clock, or something else from the system. Count ticks, "
                        "and seed from setup->seed.",
    [RP_DISTURB_RAND] = "the rules call rand() or its like. Keep an rp_random in the state.",
    [RP_DISTURB_ADDRESSES] = "the state holds a pointer, or depends on an address. Store an index.",
    [RP_DISTURB_GARBAGE] = "uninitialised bytes reach the state. Give every local variable a "
                           "value, such as `= {0}`.",
    [RP_DISTURB_BY_DRAW] = "draw changes the rules. " ONLY_READS,
    [RP_DISTURB_BY_SOUND] = "sound changes the rules. " ONLY_READS,
    [RP_DISTURB_BY_REPORT] = "report changes the rules. " ONLY_READS,
    [RP_DISTURB_BY_BOT] = "bot changes the rules. " ONLY_READS,
    [RP_DISTURB_BY_ROLLBACK] = OUTSIDE "A rollback cannot restore it: move it into the struct.",
    [RP_DISTURB_BY_NEIGHBOUR] = OUTSIDE "All matches share it: move it into the struct.",
    [RP_DISTURB_GLOBALS] = "a cache, a counter or scratch space. All matches share it, so a server "
                           "ends a match that writes to it. Move it into the struct, or make it "
                           "local or const.",
};

static const char *cause_of_crash(const char *activity) {
    if (strcmp(activity, "bot") == 0) return BAD_INDEX "bot_memory_size is less than the bot uses.";
    if (strcmp(activity, "draw") == 0 || strcmp(activity, "sound") == 0) {
        return BAD_INDEX "rp_smooth is given a copy of a field. Mind that view->follow can be -1.";
    }
    return BAD_INDEX "state_size is less than the state's struct.";
}

static void wait_until_after(time_t second) {
    while (time(NULL) <= second) rp_sleep(10 * RP_MILLISECOND);
}

static rp_lab_outcome run(rp_lab *lab, rp_experiment *experiment, const void *plan,
                          rp_diagnosis *diagnosis) {
    rp_lab_outcome outcome = rp_lab_run(lab, experiment, plan, &diagnosis->finding);
    if (outcome == RP_LAB_CRASHED) diagnosis->cause = cause_of_crash(lab->notebook->activity);
    return outcome;
}

static rp_lab_outcome try(rp_lab *lab, rp_disturbance disturbance, rp_diagnosis *diagnosis) {
    rp_lab_outcome outcome = run(lab, rp_trial_run, &disturbance, diagnosis);
    if (outcome == RP_LAB_FAILED) diagnosis->cause = causes[disturbance];
    return outcome;
}

bool rp_diagnose(rp_lab *lab, const rp_specimen *specimen, bool wait_for_clock,
                 rp_diagnosis *diagnosis) {
    *diagnosis = (rp_diagnosis){0};
    if (run(lab, rp_specimen_record, specimen, diagnosis) != RP_LAB_PASSED ||
        try(lab, RP_DISTURB_NOTHING, diagnosis) != RP_LAB_PASSED) {
        return false;
    }
    diagnosis->ticks = lab->notebook->tick;
    time_t first_played = time(NULL);

    rp_lab_outcome outcome = RP_LAB_PASSED;
    for (int i = RP_DISTURB_TIME + 1; i < RP_DISTURBANCE_COUNT && !outcome; i++) {
        outcome = try(lab, i, diagnosis);
    }
    // Time passes in every trial, so another is to blame only if time alone changes nothing.
    if (wait_for_clock || outcome == RP_LAB_FAILED) wait_until_after(first_played);
    return try(lab, RP_DISTURB_TIME, diagnosis) == RP_LAB_PASSED && !outcome;
}
