# The project that `reprise new` writes, embedded.

file(GLOB files CONFIGURE_DEPENDS project/*)
reprise_folder(starter USES reprise_sys)
reprise_embed(reprise_starter project rp_starter_files ${files})
