reprise_folder(search USES reprise_storage)
