reprise_folder(tiled USES reprise_format reprise_kit reprise_paint
               PACKAGES libxml-2.0 libpng zlib libzstd libsodium)
