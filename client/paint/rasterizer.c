#include "paint/rasterizer.h"

enum { WORD_BITS = 64 };

/// The pixels that a polygon may touch. Coordinates below are relative to its top left.
typedef struct raster {
    rp_rasterizer *rasterizer;
    SDL_Rect area;
    size_t stride; ///< Whole words, with room for the steps just past the right edge.
} raster;

static void add_step(const raster *window, int row, int column, float step) {
    size_t pixel = row * window->stride + column;
    window->rasterizer->steps[pixel] += step;
    window->rasterizer->stepped[pixel / WORD_BITS] |= UINT64_C(1) << pixel % WORD_BITS;
}

/// An edge that falls by `height` within one pixel covers what is right of its middle there, and
/// all of the pixels beyond.
static void add_within_pixel(const raster *window, int row, int column, float middle,
                             float height) {
    float uncovered = (middle - (float)column) * height;
    add_step(window, row, column, height - uncovered);
    add_step(window, row, column + 1, uncovered);
}

static void add_within_row(const raster *window, int row, float left, float right, float height) {
    float width = (float)window->area.w;
    if (left >= width) return;
    if (right <= 0 || (left >= 0 && right < width && (int)left == (int)right)) {
        float middle = SDL_max((left + right) / 2, 0);
        add_within_pixel(window, row, (int)middle, middle, height);
        return;
    }
    float slope = height / (right - left);
    if (left < 0) add_step(window, row, 0, -left * slope);
    right = SDL_min(right, width);
    for (float x = SDL_max(left, 0); x < right;) {
        int column = (int)x;
        float next = SDL_min((float)(column + 1), right);
        add_within_pixel(window, row, column, (x + next) / 2, (next - x) * slope);
        x = next;
    }
}

static void add_edge(const raster *window, rp_vec2 from, rp_vec2 to) {
    float winding = from.y < to.y ? 1 : -1;
    rp_vec2 top = from.y < to.y ? from : to, bottom = from.y < to.y ? to : from;
    float y = SDL_max(top.y, 0), end = SDL_min(bottom.y, (float)window->area.h);
    if (!(y < end)) return;
    double run = ((double)bottom.x - top.x) / ((double)bottom.y - top.y);
    float x = (float)(top.x + ((double)y - top.y) * run);
    for (int row = (int)y; y < end; row++) {
        float next_y = SDL_min((float)(row + 1), end);
        float next_x = (float)(top.x + ((double)next_y - top.y) * run);
        add_within_row(window, row, SDL_min(x, next_x), SDL_max(x, next_x), (next_y - y) * winding);
        x = next_x;
        y = next_y;
    }
}

static rp_vec2 in_window(const raster *window, rp_vec2 point, float ratio) {
    return (rp_vec2){SDL_clamp(point.x, -1e30F, 1e30F) * ratio - (float)window->area.x,
                     SDL_clamp(point.y, -1e30F, 1e30F) * ratio - (float)window->area.y};
}

static void add_contour(const raster *window, const rp_vec2 *points, uint32_t count, float ratio) {
    if (!count) return;
    rp_vec2 from = in_window(window, points[count - 1], ratio);
    for (uint32_t i = 0; i < count; i++) {
        rp_vec2 to = in_window(window, points[i], ratio);
        add_edge(window, from, to);
        from = to;
    }
}

static void add_run(const raster *window, int level, int row, int start, int end) {
    end = SDL_min(end, window->area.w);
    if (!level || start >= end) return;
    rp_buffer *runs = &window->rasterizer->runs[level - 1];
    SDL_Rect run = {window->area.x + start, window->area.y + row, end - start, 1};
    // Straight sides repeat a run from row to row, so it joins one of the last two if it can.
    int count = RP_LENGTH(SDL_Rect, runs);
    for (int i = count - 1; i >= 0 && i >= count - 2; i--) {
        SDL_Rect *above = &RP_ITEMS(SDL_Rect, runs)[i];
        if (above->x == run.x && above->w == run.w && above->y + above->h == run.y) {
            above->h++;
            return;
        }
    }
    *(SDL_Rect *)rp_buffer_extend(runs, sizeof run) = run;
}

/// Sums a row's steps into runs, and leaves the row zeroed.
static void take_row(const raster *window, int row) {
    float *steps = window->rasterizer->steps + row * window->stride;
    uint64_t *stepped = window->rasterizer->stepped + row * window->stride / WORD_BITS;
    float cover = 0;
    int level = 0, start = 0;
    for (size_t word = 0; word < window->stride / WORD_BITS; word++) {
        for (uint64_t bits = stepped[word]; bits; bits &= bits - 1) {
            int column = (int)word * WORD_BITS + __builtin_ctzll(bits);
            cover += steps[column];
            steps[column] = 0;
            int next_level = rp_nearest_pixel(SDL_min(fabsf(cover), 1) * RP_COVER_LEVELS);
            if (next_level == level) continue;
            add_run(window, level, row, start, column);
            level = next_level;
            start = column;
        }
        stepped[word] = 0;
    }
    add_run(window, level, row, start, window->area.w);
}

static void reserve(rp_rasterizer *rasterizer, size_t pixels) {
    if (pixels <= rasterizer->capacity) return;
    free(rasterizer->steps);
    free(rasterizer->stepped);
    rasterizer->steps = rp_allocate(pixels, sizeof *rasterizer->steps);
    rasterizer->stepped = rp_allocate(pixels / WORD_BITS, sizeof *rasterizer->stepped);
    rasterizer->capacity = pixels;
}

void rp_rasterizer_fill(rp_rasterizer *rasterizer, const rp_target *target,
                        const rp_polygon_primitive *polygon) {
    SDL_Rect near = rp_snap_box(rp_points_bounds(polygon->points, (int)polygon->point_count),
                                target->pixel_ratio);
    near = (SDL_Rect){near.x - 1, near.y - 1, near.w + 2, near.h + 2};
    raster window = {rasterizer};
    if (!SDL_IntersectRect(&near, &target->clip, &window.area)) return;
    window.stride = ((size_t)window.area.w / WORD_BITS + 1) * WORD_BITS;
    reserve(rasterizer, window.stride * window.area.h);

    uint32_t second = polygon->second_contour;
    add_contour(&window, polygon->points, second, target->pixel_ratio);
    add_contour(&window, polygon->points + second, polygon->point_count - second,
                target->pixel_ratio);
    for (int row = 0; row < window.area.h; row++) take_row(&window, row);

    for (int level = 1; level <= RP_COVER_LEVELS; level++) {
        rp_buffer *runs = &rasterizer->runs[level - 1];
        if (!runs->size) continue;
        rp_target_fill(target, RP_ITEMS(SDL_Rect, runs), RP_LENGTH(SDL_Rect, runs),
                       rp_fade(polygon->head.color, (float)level / RP_COVER_LEVELS));
        runs->size = 0;
    }
}

void rp_rasterizer_free(rp_rasterizer *rasterizer) {
    free(rasterizer->steps);
    free(rasterizer->stepped);
    for (int level = 0; level < RP_COVER_LEVELS; level++) rp_buffer_free(&rasterizer->runs[level]);
    *rasterizer = (rp_rasterizer){0};
}
