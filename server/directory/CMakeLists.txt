reprise_folder(directory USES reprise_net reprise_format)
