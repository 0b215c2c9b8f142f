// gallery_art TILES.png TONE.wav
#include <SDL_image.h>

enum { TILE = 8, MARGIN = 1, SPACING = 2, SIDE = 2 * MARGIN + 2 * TILE + SPACING };
enum { SAMPLE_RATE = 22050, SAMPLE_COUNT = SAMPLE_RATE / 4 };

/// Four tiles, each an F so that every flip looks different, in a gutter that must never be seen.
static int write_tiles(const char *path) {
    static const Uint32 grounds[] = {0x2060c0ff, 0x20a040ff, 0xc08020ff, 0x80808060};
    static const SDL_Rect strokes[] = {{1, 1, 2, 6}, {1, 1, 6, 1}, {1, 4, 4, 1}};
    SDL_Surface *sheet =
        SDL_CreateRGBSurfaceWithFormat(0, SIDE, SIDE, 32, SDL_PIXELFORMAT_RGBA8888);
    SDL_FillRect(sheet, NULL, 0xff00ffff);
    for (int tile = 0; tile < 4; tile++) {
        int x = MARGIN + tile % 2 * (TILE + SPACING), y = MARGIN + tile / 2 * (TILE + SPACING);
        SDL_FillRect(sheet, &(SDL_Rect){x, y, TILE, TILE}, grounds[tile]);
        for (const SDL_Rect *part = strokes; part < strokes + SDL_arraysize(strokes); part++) {
            SDL_FillRect(sheet, &(SDL_Rect){x + part->x, y + part->y, part->w, part->h}, ~0U);
        }
    }
    int result = IMG_SavePNG(sheet, path);
    SDL_FreeSurface(sheet);
    return result;
}

/// A quarter of a second of a square wave.
static int write_tone(const char *path) {
    SDL_RWops *file = SDL_RWFromFile(path, "wb");
    if (!file) return -1;
    SDL_RWwrite(file, "RIFF", 4, 1);
    SDL_WriteLE32(file, 36 + 2 * SAMPLE_COUNT);
    SDL_RWwrite(file, "WAVEfmt ", 8, 1);
    const Uint32 format[] = {16, 0x00010001, SAMPLE_RATE, 2 * SAMPLE_RATE, 0x00100002};
    for (size_t i = 0; i < SDL_arraysize(format); i++) SDL_WriteLE32(file, format[i]);
    SDL_RWwrite(file, "data", 4, 1);
    SDL_WriteLE32(file, 2 * SAMPLE_COUNT);
    for (int i = 0; i < SAMPLE_COUNT; i++)
        SDL_WriteLE16(file, (Uint16)(i % 50 < 25 ? 8000 : -8000));
    return SDL_RWclose(file);
}

int main(int argc, char **argv) {
    return argc != 3 || write_tiles(argv[1]) != 0 || write_tone(argv[2]) != 0;
}
