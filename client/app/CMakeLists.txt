reprise_folder(app USES reprise_screens)
