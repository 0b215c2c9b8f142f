reprise_folder(cli USES reprise_format)
