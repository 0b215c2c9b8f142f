reprise_folder(admin USES reprise_archive)
