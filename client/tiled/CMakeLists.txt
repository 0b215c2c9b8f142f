reprise_folder(tiled USES reprise_format reprise_kit reprise_paint
               PACKAGES libxml-2.0 libpng zlib libzstd libsodium)
target_link_libraries(reprise_commands PUBLIC reprise_tiled)
