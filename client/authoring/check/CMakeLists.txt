reprise_folder(check USES reprise_sys reprise_ui)
