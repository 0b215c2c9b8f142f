reprise_folder(ratings USES reprise_archive m)
