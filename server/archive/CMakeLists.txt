reprise_folder(archive USES reprise_feed reprise_format PACKAGES sqlite3 libsodium)
