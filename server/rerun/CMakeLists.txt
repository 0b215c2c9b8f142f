reprise_folder(rerun USES reprise_guard reprise_storage)
