reprise_folder(archive USES reprise_feed reprise_format reprise_guard reprise_net PACKAGES sqlite3 libsodium)

file(GLOB migrations CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/migrations/*.sql)
reprise_embed(reprise_archive migrations rp_migrations ${migrations})
