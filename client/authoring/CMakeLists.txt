reprise_add_subfolders()
