reprise_folder(model USES reprise_format reprise_net)
