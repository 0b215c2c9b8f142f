reprise_folder(webhooks USES reprise_archive PACKAGES libcurl)
