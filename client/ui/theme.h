// The application's colours and measures. Measures are in canvas units.
#pragma once

#define RP_COLOR_BACKGROUND 0x0d1017ffU
#define RP_COLOR_PANEL 0x161b26ffU
#define RP_COLOR_RAISED 0x252d3effU
#define RP_COLOR_VEIL 0x0d1017c0U ///< Over a match, behind a menu.
#define RP_COLOR_TEXT 0xe9edf5ffU
#define RP_COLOR_MUTED 0x919bb0ffU
#define RP_COLOR_FAINT 0x5a6479ffU
#define RP_COLOR_ACCENT 0xffb84dffU
#define RP_COLOR_GOOD 0x5fd49affU
#define RP_COLOR_BAD 0xff6b6bffU

enum {
    RP_FONT_SMALL = 13,
    RP_FONT_LIST = 15,
    RP_FONT_MENU = 18,
    RP_FONT_TITLE = 30,
    RP_CORNER = 7,
};
