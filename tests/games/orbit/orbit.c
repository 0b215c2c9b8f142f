// Ships that pull on each other, in floats and doubles. The motion is chaotic, so a platform that
// rounds one operation otherwise soon has another hash.
#include <reprise/reprise.h>

#include <math.h>

enum { THRUST };
enum { SHIPS = 8, TICKS = 3000 };

RP_STATE_BEGIN
typedef struct ship {
    double heading;
    float x, y, dx, dy;
} ship;

typedef struct world {
    ship ships[SHIPS];
    int32_t seat_count;
    uint32_t checksum;
} world;
RP_STATE_END

static void init(void *state, const rp_setup *setup) {
    world *sky = state;
    rp_random random = {setup->seed};
    sky->seat_count = setup->seat_count;
    for (int i = 0; i < SHIPS; i++) {
        double angle = rp_random_below(&random, 6283) / 1000.0;
        sky->ships[i] = (ship){angle, (float)(100 * rp_cos(angle)), (float)(100 * rp_sin(angle))};
    }
}

static void pull(ship *self, const ship *other) {
    float x = other->x - self->x, y = other->y - self->y;
    float square = x * x + y * y + 25;
    float strength = 40 / (square * sqrtf(square));
    self->dx += x * strength;
    self->dy += y * strength;
}

static bool update(void *state, const rp_input *inputs, uint32_t tick) {
    world *sky = state;
    for (int i = 0; i < SHIPS; i++) {
        ship *self = &sky->ships[i];
        for (int other = 0; other < SHIPS; other++) pull(self, &sky->ships[other]);
        self->heading = rp_atan2(-self->y, -self->x) + 0.3;
        if (i < sky->seat_count && rp_held(&inputs[i], THRUST)) {
            self->dx += (float)(0.05 * rp_cos(self->heading));
            self->dy += (float)(0.05 * rp_sin(self->heading));
        }
        self->x += self->dx *= 0.999F;
        self->y += self->dy *= 0.999F;
        sky->checksum += (uint32_t)(char)(tick + i); // Unsigned on ARM, unless a flag says not.
    }
    return tick + 1 < TICKS;
}

static void report(const void *state, rp_report *results) {
    const world *sky = state;
    for (int i = 0; i < sky->seat_count; i++) results->seats[i].score = (int32_t)sky->ships[i].x;
}

static void bot(const void *state, int seat, void *memory, rp_input *input) {
    (void)memory;
    rp_hold(input, THRUST, ((const world *)state)->ships[seat].dy > 0);
}

static const rp_control controls[] = {[THRUST] = {"thrust", RP_BUTTON, .keys = "Space"}};
static const rp_mode modes[] = {{"drift", "Drift"}};

const rp_game reprise_game = {
    .interface_version = RP_INTERFACE_VERSION,
    .name = "orbit",
    .title = "Orbit",
    .summary = "Eight bodies in floating point.",
    .version = RP_GAME_VERSION,
    .min_seats = 1,
    .max_seats = SHIPS,
    .modes = RP_LIST(modes),
    .controls = RP_LIST(controls),
    .state_size = sizeof(world),
    .init = init,
    .update = update,
    .report = report,
    .bot = bot,
};
