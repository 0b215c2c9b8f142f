reprise_folder(kit USES reprise_sdk)
