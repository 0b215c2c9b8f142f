reprise_folder(http USES reprise_archive reprise_directory reprise_links reprise_pages reprise_preview
  reprise_ratings
  PACKAGES libcurl libmicrohttpd libqrencode nettle zlib)
reprise_embed(reprise_http description rp_api_description ${CMAKE_CURRENT_SOURCE_DIR}/openapi.json)
set_source_files_properties(request.c PROPERTIES COMPILE_DEFINITIONS _GNU_SOURCE) # FNM_CASEFOLD
