reprise_folder(feed USES reprise_sys)
