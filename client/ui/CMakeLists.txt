reprise_folder(ui USES reprise_paint)
cmake_path(REPLACE_FILENAME REPRISE_FONT DejaVuSerif-Bold.ttf OUTPUT_VARIABLE heading_font)
reprise_embed(reprise_ui heading_font rp_heading_fonts ${heading_font})
