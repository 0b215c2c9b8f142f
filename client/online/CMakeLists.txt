reprise_folder(online USES reprise_net reprise_format)
