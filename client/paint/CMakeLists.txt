reprise_folder(paint USES reprise_core reprise_sys
  PACKAGES sdl2 SDL2_image SDL2_ttf fribidi libutf8proc)
if(NOT WIN32)
  reprise_link(reprise_paint PACKAGES fontconfig)
endif()
reprise_embed(reprise_paint font rp_built_in_fonts ${REPRISE_FONT})
