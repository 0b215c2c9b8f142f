reprise_folder(render USES reprise_paint PACKAGES SDL2_mixer)
