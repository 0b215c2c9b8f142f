reprise_folder(screens USES reprise_managers)
