reprise_folder(inspect USES reprise_format)
