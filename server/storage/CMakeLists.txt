reprise_folder(storage USES reprise_model PACKAGES sqlite3)

file(GLOB migrations CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/migrations/*.sql)
reprise_embed(reprise_storage migrations rp_migrations ${migrations})
