// A window, with and without a GPU's renderer, shows what is painted offscreen. Needs a display.
#include "paint/offscreen.h"
#include "support/testing.h"

enum { WIDTH = 640, HEIGHT = 480, PANEL = 160, COLUMNS = WIDTH / PANEL };

static rp_picture *draw_gallery(float width, float height) {
    rp_picture *picture = rp_picture_create();
    rp_view view = {width, height};
    test_game("gallery")->draw(NULL, &view, rp_picture_begin(picture, width, height));
    rp_picture_end(picture);
    return picture;
}

static bool far_apart(uint32_t a, uint32_t b) {
    for (int shift = 0; shift < 24; shift += 8) {
        if (abs((int)(a >> shift & 0xff) - (int)(b >> shift & 0xff)) > 8) return true;
    }
    return false;
}

static void assert_like_offscreen(const uint32_t *pixels, const rp_picture *picture) {
    rp_offscreen offscreen;
    assert_true(rp_offscreen_open(&offscreen, WIDTH, HEIGHT, &(rp_error){""}));
    rp_painter_paint(offscreen.painter, picture, 2);
    const uint32_t *expected = offscreen.surface->pixels;
    int astray[COLUMNS * HEIGHT / PANEL] = {0};
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        astray[i / WIDTH / PANEL * COLUMNS + i % WIDTH / PANEL] +=
            far_apart(pixels[i], expected[i]);
    }
    for (int panel = 0; panel < RP_COUNT(astray); panel++) {
        if (astray[panel] > 50) fail_msg("%d pixels differ in panel %d", astray[panel], panel);
    }
    rp_offscreen_close(&offscreen);
}

/// Paints in a small window, and then with two pixels to a unit after it has grown.
static void paint_in_window(const char *driver) {
    SDL_SetHint(SDL_HINT_RENDER_DRIVER, driver);
    SDL_Window *window = SDL_CreateWindow("", 0, 0, 100, 100, SDL_WINDOW_RESIZABLE);
    SDL_Renderer *renderer = SDL_CreateRenderer(window, -1, 0);
    SDL_RendererInfo info;
    if (SDL_GetRendererInfo(renderer, &info) != 0) fail_msg("%s", SDL_GetError());
    assert_string_equal(info.name, driver);
    rp_painter *painter = rp_painter_create(renderer, &(rp_error){""});
    rp_picture *picture = draw_gallery(WIDTH / 2.0F, HEIGHT / 2.0F);
    rp_painter_paint(painter, picture, 2);
    SDL_RenderPresent(renderer);

    SDL_SetWindowSize(window, WIDTH, HEIGHT);
    SDL_PumpEvents();
    SDL_RenderPresent(renderer);
    SDL_SetRenderDrawColor(renderer, 0, 0, 0, 0xff);
    SDL_RenderClear(renderer);
    rp_painter_paint(painter, picture, 2);
    uint32_t *pixels = rp_allocate((size_t)WIDTH * HEIGHT, sizeof *pixels);
    SDL_RenderReadPixels(renderer, NULL, SDL_PIXELFORMAT_XRGB8888, pixels, WIDTH * sizeof *pixels);
    assert_like_offscreen(pixels, picture);

    free(pixels);
    rp_picture_destroy(picture);
    rp_painter_destroy(painter);
    SDL_DestroyRenderer(renderer);
    SDL_DestroyWindow(window);
}

static void the_software_renderer_agrees(void **state) {
    (void)state;
    paint_in_window("software");
}

static void opengl_agrees(void **state) {
    (void)state;
    paint_in_window("opengl");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_software_renderer_agrees),
        cmocka_unit_test(opengl_agrees),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
