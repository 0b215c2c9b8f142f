reprise_folder(admin USES reprise_archive reprise_cli)
