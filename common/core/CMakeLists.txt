reprise_folder(core USES reprise_sdk m PACKAGES libxxhash)
